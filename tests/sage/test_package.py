"""The Python package on integers and bytes, against the vectors.  with_sage.py has the rest."""

import importlib
import json
import multiprocessing
import os
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from formats.vector_file import INFINITY
from tests.support.runners import NATIVE
from tests.support.vectors import VECTOR_FOLDER
from tools import make_vectors, replay
from tools.project import BUILD, PRIMES, ROOT

os.environ["VELU8_LIBRARY"] = str(BUILD / "libvelu8.so")
velu8 = importlib.import_module("velu8")

FILES = {file.name: file for file in make_vectors.stored(VECTOR_FOLDER)}
SMALL = min(PRIMES.values(), key=lambda prime: prime.p)
isogeny = partial(velu8.isogeny, prime=SMALL.name)


def plain(value):
    return None if value == INFINITY else value[0] if len(value) == 1 else value


def arguments(case):
    xs = [*map(plain, case["xs"])]
    return plain(case["curve"]), plain(case["kernel"]), case["ell"] ** case["e"], xs


def answer(case):
    return plain(case["codomain"]), [*map(plain, case["images"])]


def chains(file):
    """But those that take seconds: of a large degree, or with a root in the largest fields."""
    least = 3 if file.p.bit_length() > replay.ROOT_BITS else 1
    cases = (case for case in file.cases if case["kind"] == "chain")
    return [c for c in cases if c["ell"] <= replay.LARGE_ELL and c["ell"] ** c["e"] >= least]


GOOD = next(
    case
    for case in reversed(chains(FILES[f"{SMALL.name}-fp"]))
    if (case["status"], case["ell"], case["e"]) == ("ok", 3, 1)
)
A, K, _, XS = arguments(GOOD)


def python(code, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "sage")} | variables
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_the_public_surface_is_as_documented():
    public = {name for name in vars(velu8) if not name.startswith("_")}
    assert public == set(velu8.__all__) == {"CSIDH", "Error", "backend", "isogeny", "primes"}
    methods = {name for name in vars(velu8.CSIDH) if not name.startswith("_")}
    assert methods == {"keygen", "public", "shared", "validate", "action_vartime"}
    assert velu8.primes() == {name: prime.p for name, prime in PRIMES.items()}


def test_every_status_of_the_header_has_its_cause():
    header = (ROOT / "c/include/velu8/core.h").read_text()
    statuses = re.findall(r"VELU8_(?:ERR_)?(\w+) = (\d+),", header)
    assert dict(enumerate(velu8._library.CAUSES)) == {int(n): s.lower() for s, n in statuses}


@pytest.mark.parametrize("name", FILES)
def test_integers_and_bytes_give_sages_answers_in_their_own_kind(name):
    file = FILES[name]

    def raw(value):
        return bytes.fromhex(replay.Script(file).encode([value]))

    for case in chains(file):
        degree = case["ell"] ** case["e"]
        in_bytes = raw(case["curve"]), raw(case["kernel"]), degree, [*map(raw, case["xs"])]
        if case["status"] == "ok":
            assert velu8.isogeny(*arguments(case), prime=file.prime) == answer(case)
            expected = raw(case["codomain"]), [*map(raw, case["images"])]
            assert velu8.isogeny(*in_bytes, prime=file.p) == expected
            continue
        for given in (arguments(case), in_bytes):
            with pytest.raises(velu8.Error) as caught:
                velu8.isogeny(*given, prime=file.prime)
            assert (caught.value.cause, caught.value.item) == (case["status"], None)


@pytest.mark.parametrize("threads", [1, 3])
def test_lists_are_batches_and_other_arguments_serve_every_item(threads):
    codomain, images = answer(GOOD)
    assert isogeny([A] * 19, K, 3, XS, threads=threads) == [(codomain, images)] * 19
    assert isogeny(A, [K], 3, threads=threads) == [(codomain, [])]
    rows = [XS, [], XS[:1], XS[::-1]]
    expected = [(codomain, row) for row in (images, [], images[:1], images[::-1])]
    assert isogeny(A, K, 3, rows, threads=threads) == expected
    assert isogeny([], [], 3, threads=threads) == []


def test_a_batch_raises_for_its_first_bad_item_and_loses_no_other():
    with pytest.raises(velu8.Error, match=r"^item 1: the order of the kernel point") as caught:
        isogeny([A, A, 2, SMALL.p, A], [K, K + 1, K, K, K], 3, XS)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        first, *bad, last = error.results
        assert (type(error), error.cause, error.item) == (velu8.Error, "kernel_order", 1)
        assert first == last == answer(GOOD)
        assert [(e.item, e.cause) for e in bad] == [
            (1, "kernel_order"),
            (2, "singular"),
            (3, "range"),
        ]
        assert str(bad[2]).startswith("item 3: curve: ")


ALL_ONES = 256 ** ((SMALL.bits + 7) // 8) - 1
REFUSALS = {
    "negative": ({"curve": -1}, "range", "curve: .*negative"),
    "all ones": ({"points": [1, ALL_ONES]}, "range", "point 1: "),
    "short curve": ({"curve": b"\3"}, "length", "curve: it has 1 bytes"),
    "short kernel": ({"kernel": b""}, "length", "kernel: it has 0 bytes"),
    "uneven": ({"curve": [A, A], "kernel": [K]}, "length", "2 for curve, 1 for kernel"),
    **{f"degree {n}": ({"degree": n}, "degree", "power") for n in (0, -3, 6, 36, 2**24 + 43)},
    "near a power": ({"degree": 2**216 + 2}, "degree", "power"),
    "hasse": ({"degree": 3**100_000}, "hasse", "Hasse"),
    "two": ({"degree": 4}, "two_over_fp", "needs Fp2"),
    "name": ({"prime": f"{SMALL.name}\0"}, "name", f"it has .*{SMALL.name}.*PRIMES="),
    "value": ({"prime": 431}, "name", "9 bits"),
    **{f"threads {n}": ({"threads": n}, "argument", "threads") for n in (0, 2**32 + 1)},
    "no prime": ({"prime": None}, None, "name the prime"),
    "text": ({"curve": "6"}, None, "curve: .*not str"),
    "float": ({"kernel": [K, 1.0]}, None, "item 1: kernel: .*not float"),
    "float degree": ({"degree": 3.0}, None, "degree: "),
    "pair over Fp": ({"kernel": (K, 0)}, None, r"write the curve as \(A, 0\)"),
    "bare point": ({"points": 5}, None, "points: expected a list"),
    "bare pair": ({"points": (5, 6)}, None, "points: expected a list"),
}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_bad_argument_is_named(refusal):
    change, cause, text = REFUSALS[refusal]
    with pytest.raises(velu8.Error if cause else TypeError, match=text) as caught:
        isogeny(**{"curve": A, "kernel": K, "degree": 3} | change)
    assert getattr(caught.value, "cause", None) == cause


def test_another_thread_runs_during_a_call():
    """With so long an interval, the interpreter never takes the GIL away by itself."""
    start, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(start.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        start.set()
        during = any(isogeny([A] * 8, K, 3) and ran for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert during


def test_threads_share_the_package():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: isogeny(A, K, 3, XS * n, threads=2), range(80))
    codomain, images = answer(GOOD)
    assert list(results) == [(codomain, images * n) for n in range(80)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_and_errors_pass_between_processes(method):
    work = partial(isogeny, A, degree=3, points=XS, threads=2)
    assert work(K) == answer(GOOD)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(work, [K] * 4).get(120) == [answer(GOOD)] * 4
        with pytest.raises(velu8.Error, match="item 1") as caught:
            pool.apply_async(work, [[K, K + 1]]).get(120)
    assert (caught.value.cause, caught.value.results[0]) == ("kernel_order", answer(GOOD))


@pytest.mark.parametrize("runner", NATIVE)
def test_the_environment_picks_the_back_end_and_sage_stays_unloaded(runner):
    code = (
        f"import sys, velu8; print(velu8.isogeny({A:#x}, {K:#x}, 3, prime={SMALL.name!r})[0], "
        "velu8.backend(), 'sage' in sys.modules)"
    )
    printed = python(code, VELU8_BACKEND=runner.backend).stdout
    assert printed == f"{answer(GOOD)[0]} {runner.backend} False\n"


@pytest.mark.needs("p434", "csidh512")
def test_the_manuals_example_without_sage_runs():
    manual = (ROOT / "docs/python.md").read_text()
    result = python(re.findall("## Without Sage\n\n```python\n(.*?)```", manual, re.S)[0])
    assert result.returncode == 0, result.stderr


def test_a_bad_back_end_or_library_is_named():
    refusal = python("import velu8; velu8.backend()", VELU8_BACKEND="avx").stderr
    assert "velu8.Error: VELU8_BACKEND is unknown" in refusal
    refusal = python("import velu8", VELU8_LIBRARY="").stderr
    assert re.search("ImportError: .*libvelu8.so.*Install the package with pip", refusal)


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
