"""CSIDH and SQIsign in the Python package."""

import hashlib
import io
import json
import pickle
import random

import pytest

from formats.sqisign_sets import SETS
from tests.support.given import needs_classes
from tests.support.package import velu8
from tests.support.signed import stored
from tools.project import PRIMES, ROOT


@pytest.mark.needs("csidh512")
class TestCsidh:
    @pytest.fixture
    def csidh(self):
        return velu8.CSIDH("csidh512")

    @pytest.fixture
    def actions(self):
        document = json.loads((ROOT / "tests/vectors/csidh/csidh512.json").read_text())
        return {
            action["note"]: (
                int(action["curve"], 16),
                action["exponents"],
                int(action["result"], 16),
            )
            for action in document["actions"]
        }

    def test_actions_are_sages_on_integers_and_on_public_keys(self, csidh, actions):
        def key(a):
            return ((a << 512) % csidh.p).to_bytes(64, "little")

        _, alice, public = actions["Alice"]
        bob, _, secret = actions["Alice on Bob's curve"]
        signed = bytes(e % 256 for e in alice)
        assert csidh.public(alice) == key(public)
        assert csidh.shared([bob, key(bob)], [tuple(alice), signed]) == [secret, key(secret)]
        curve, exponents, result = actions["beyond a byte"]
        assert csidh.action_vartime(curve, exponents) == result

    def test_a_pickled_set_exchanges_keys(self):
        ctidh = pickle.loads(pickle.dumps(velu8.CSIDH("ctidh511")))
        assert (repr(ctidh), ctidh.p) == ("velu8.CSIDH('ctidh511')", PRIMES["csidh512"].p)
        secrets = ctidh.keygen(2)
        assert len(ctidh.keygen()) == len(ctidh.ells) == 74 and secrets[0] != secrets[1]
        first, second = ctidh.shared(ctidh.public(secrets)[::-1], secrets, threads=2)
        assert first == second and ctidh.validate(first) is True
        assert ctidh.keygen(0) == ctidh.public([]) == ctidh.validate([]) == []

    def test_bad_keys_fail_alone(self, csidh):
        curves = [1, 2, csidh.p, b"\xff" * 64, b"short", (0, 0), 0]
        assert csidh.validate(curves) == [False] * 6 + [True]
        zero = [0] * 74
        keys = [zero] * 6 + [[6, *zero[1:]], [256, *zero[1:]], zero[1:], zero]
        with pytest.raises(velu8.Error, match="item 0: the curve is not supersingular") as caught:
            csidh.shared([*curves, 0, 0, 0], keys)
        *errors, last = caught.value.results
        causes = "ordinary singular range range length field key_space key_space length"
        assert (" ".join(error.cause for error in errors), last) == (causes, 0)

    def test_bad_arguments_are_named(self, csidh):
        with pytest.raises(velu8.Error, match="'csidh513': "):
            velu8.CSIDH("csidh513")
        with pytest.raises(velu8.Error, match="32 signed bits"):
            csidh.action_vartime(0, [2**32] * 74)
        for key in (dict.fromkeys(csidh.ells, 1), (0.5,) * 74, None, iter([0] * 74)):
            with pytest.raises(TypeError, match="exponents: "):
                csidh.action_vartime(0, key)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.needs(name))
        for name in ("ctidh1024", "ctidh2048", "sqale4096", "sqale9216")
    ],
)
def test_a_large_set_knows_its_prime(name):
    csidh = velu8.CSIDH(name)
    assert csidh.p == PRIMES[name].p and len(csidh.keygen()) == len(csidh.ells)


@pytest.mark.needs("csidh512")
class TestKeys:
    @pytest.fixture
    def csidh(self):
        return velu8.CSIDH("ctidh512")

    @pytest.mark.parametrize("highctidh", [False, True])
    def test_a_seed_is_its_shake256_stream_however_many_keys_it_gives(self, csidh, highctidh):
        stream = io.BytesIO(hashlib.shake_256(b"seed").digest(2**22))
        keys = csidh.keygen(300, seed=b"seed", highctidh=highctidh)
        assert keys == [csidh.keygen(rng=stream.read, highctidh=highctidh) for _ in keys]
        assert len(set(keys)) == 300 and csidh.keygen(seed=b"other") not in keys
        assert csidh.keygen(rng=random.Random(1)) == csidh.keygen(rng=random.Random(1).randbytes)
        assert csidh.keygen(highctidh=highctidh) != csidh.keygen(highctidh=highctidh)

    def test_seeded_keys_are_highctidhs(self):
        path = ROOT.parent / "shared/vectors/csidh/highctidh_seeded.json"
        if not path.exists():
            pytest.skip("no highctidh_seeded.json in ../shared/vectors/csidh")
        for vector in json.loads(path.read_text())["vectors"]:
            if vector["set"] in ("ctidh511", "ctidh512"):
                csidh = velu8.CSIDH(vector["set"])
                key = csidh.keygen(seed=bytes.fromhex(vector["seed"]), highctidh=True)
                assert csidh.secret_to_bytes(key).hex() == vector["secret"]

    def test_a_bad_source_gives_no_key(self, csidh):
        def broken(_):
            raise ZeroDivisionError

        for options, kind, text in (
            ({"rng": broken}, ZeroDivisionError, None),
            ({"rng": lambda n: bytes(n - 1)}, velu8.Error, "rng: it returned"),
            ({"rng": lambda n: n}, TypeError, "rng: expected bytes"),
            ({"rng": 5}, TypeError, "rng: "),
            ({"seed": "text"}, TypeError, "seed: "),
            ({"seed": b"", "rng": bytes}, TypeError, "not both"),
            ({"rng": bytes, "highctidh": True}, OSError, "random"),
        ):
            with pytest.raises(kind, match=text):
                csidh.keygen(**options)
        with pytest.raises(velu8.Error) as caught:
            velu8.CSIDH("csidh512").keygen(highctidh=True)
        assert caught.value.cause == "not_ctidh"

    def test_keys_go_to_bytes_and_back(self):
        csidh, key = velu8.CSIDH("csidh512"), (1, -2, *[0] * 71, -5)
        assert csidh.secret_to_bytes(key) == b"\x01\xfe" + bytes(71) + b"\xfb"
        assert csidh.secret_to_bytes(key, packed=True) == b"\x1e" + bytes(35) + b"\x0b"
        for packed in (False, True):
            data = csidh.secret_to_bytes([key, key], packed=packed)
            assert csidh.secret_from_bytes(data, packed=packed) == [key, key]
            with pytest.raises(velu8.Error, match="item 1: it has 1 bytes"):
                csidh.secret_from_bytes([data[0], b"0"], packed=packed)
        a = csidh.public_from_bytes(public := csidh.public(key))
        assert a == csidh.shared(0, key) and csidh.public_to_bytes([a]) == [public]
        with pytest.raises(TypeError, match="expected bytes"):
            csidh.public_from_bytes(a)


@needs_classes
class TestOwnSets:
    def test_the_toy_set_has_its_27_curves(self):
        csidh = velu8.CSIDH(ells=[3, 5, 7], bounds=[(2, 4), 2])
        orbit = csidh.action_vartime(0, [[e, 0, 0] for e in range(27)])
        valid = [a for a, verdict in enumerate(csidh.validate([*range(419)])) if verdict]
        assert csidh.p == 419 and sorted(orbit) == valid and len(valid) == 27
        assert csidh.action_vartime(0, [-27 * 1000 + 5, 0, 0]) == orbit[5]
        assert all(abs(a) + abs(b) <= 4 and abs(c) <= 2 for a, b, c in csidh.keygen(200))
        copy = pickle.loads(pickle.dumps(csidh))
        assert copy.keygen(9, seed=b"") == csidh.keygen(9, seed=b"")
        assert repr(copy) == "velu8.CSIDH(p=419, ells=(3, 5, 7), bounds=((2, 4), (1, 2)))"

    @pytest.mark.parametrize(
        ("change", "cause"),
        [
            ({"p": 429}, "prime_composite"),
            ({"p": 433}, "csidh_field"),
            ({"ells": [3, 11]}, "csidh_ells"),
            ({"ells": [3, 2**32 + 5]}, "ell_composite"),
            ({"bounds": [1]}, "csidh_bounds"),
            ({"bounds": -1}, "csidh_bounds"),
            ({"bounds": None}, None),
            ({"bounds": "12"}, None),
            ({"name": "csidh512"}, None),
        ],
    )
    def test_a_bad_set_is_refused(self, change, cause):
        with pytest.raises(velu8.Error if cause else TypeError) as caught:
            velu8.CSIDH(**{"p": 419, "ells": [3, 5], "bounds": 1} | change)
        assert getattr(caught.value, "cause", None) == cause


@pytest.mark.parametrize(
    "s", [pytest.param(s, id=s.prime, marks=pytest.mark.needs(s.prime)) for s in SETS.values()]
)
def test_sqisign_gives_a_verdict_for_each_signature(s):
    scheme, items = pickle.loads(pickle.dumps(velu8.SQIsign(s.name))), stored(s.name)
    rows = [(i.pk, i.message, i.signature) for i in items]
    assert scheme.verify(*map(list, zip(*rows, strict=True)), threads=2) == [i.valid for i in items]
    pk, message, signature = next(row for row, i in zip(rows, items, strict=True) if i.valid)
    assert scheme.verify(bytearray(pk), memoryview(message), signature) is True
    assert scheme.verify(pk, [message + b"\0", message] * 9, signature) == [False, True] * 9
    assert scheme.verify([pk[1:], pk], message, [signature, signature + b"\0"]) == [False, False]
    with pytest.raises(TypeError, match="item 1: message: expected bytes, not str"):
        scheme.verify(pk, [message, "text"], signature)


def test_an_unknown_sqisign_set_is_named():
    with pytest.raises(velu8.Error, match="'lvl1': "):
        velu8.SQIsign("lvl1")
