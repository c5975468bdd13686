"""The Python package on integers and bytes, against the vectors.  with_sage/ has the rest."""

import multiprocessing
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from formats.vector_file import INFINITY
from tests.support.given import needs_classes
from tests.support.package import python, velu8
from tests.support.runners import NATIVE
from tests.support.vectors import VECTOR_FOLDER
from tools import make_vectors, replay
from tools.project import PRIMES, ROOT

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
    cases = (case for case in cases if case["status"] != "two_over_fp")  # the package takes those
    return [c for c in cases if c["ell"] <= replay.LARGE_ELL and c["ell"] ** c["e"] >= least]


GOOD = next(
    case
    for case in reversed(chains(FILES[f"{SMALL.name}-fp"]))
    if (case["status"], case["ell"], case["e"]) == ("ok", 3, 1)
)
A, K, _, XS = arguments(GOOD)


def test_the_public_surface_is_as_documented():
    public = {name for name in vars(velu8) if not name.startswith("_")}
    assert public == set(velu8.__all__)
    public |= {name for kind in (velu8.CSIDH, velu8.SQIsign) for name in vars(kind)}
    reference = (ROOT / "docs/python.md").read_text().split("## Reference")[1]
    documented = set(re.findall(r"(?m)^\| `\.?(\w+)[(`]", reference.split("###")[0]))
    assert {name for name in public if not name.startswith("_")} == documented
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
    assert isogeny([A] * 499, K, 3, XS, threads=threads) == [(codomain, images)] * 499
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
    **{
        f"degree {n}": ({"degree": n}, "degree", "power")
        for n in (0, -3, 2**24 + 43, 6 * (2**24 + 43))
    },
    "near a power": ({"degree": 2**216 + 2}, "degree", "power"),
    "hasse": ({"degree": 3**100_000}, "hasse", "Hasse"),
    "name": ({"prime": f"{SMALL.name}\0"}, "name", f"it has .*{SMALL.name}.*PRIMES="),
    "even": ({"prime": 432}, "prime_even", "even"),
    "negative prime": ({"prime": -431}, "prime_size", "5"),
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


def test_a_degree_past_the_hasse_bound_is_no_items_fault():
    with pytest.raises(velu8.Error) as caught:
        isogeny([A, A], K, 3**100_000)
    assert (caught.value.cause, caught.value.item) == ("hasse", None)


@needs_classes
def test_any_prime_works_and_outlasts_the_caches():
    primes = [p for p in range(23, 1500, 4) if all(p % d for d in range(2, 20) if d < p)]
    primes = [p for p in primes if pow(2, p - 1, p) == 1 == pow(3, p - 1, p)]
    assert len(primes) > velu8._fields.field_of.cache_info().maxsize
    for p in primes * 2:
        assert velu8.isogeny((3, 0), (1, 0), 4, prime=p) == ((18, 0), [])
    with pytest.raises(velu8.Error) as caught:
        velu8.isogeny(3, 1, 4, prime=429)
    assert caught.value.cause == "prime_composite"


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
