"""Every back end reproduces Sage's committed vectors."""

from dataclasses import replace
from re import findall

import pytest

from formats import vector_file
from tests.support.cases import DISTINCT
from tests.support.runners import BASE, BEST, FAST, NATIVE, SLOW
from tests.support.vectors import VECTOR_FOLDER
from tools import make_vectors, project, replay
from tools.project import PRIMES, ROOT
from tools.request import Request

FILES = {file.name: file for file in make_vectors.stored(VECTOR_FOLDER)}
SMALL = min(FILES.values(), key=lambda file: (file.p, -file.degree))


def assert_agrees(runner, files, slow_roots=False):
    """The planted fault rides in the same run, so the run that passes is one that can fail."""
    fault = replay.planted(min(files, key=lambda file: file.p))
    requests = replay.requests_for(files, quick=runner.slow)
    if not slow_roots:
        requests = replay.without_slow_roots(requests, files)
    wrong = replay.check(runner, [*requests, fault])
    assert wrong.pop(fault, None), "the planted fault was not caught"
    assert not wrong, "\n".join([f"{len(wrong)} wrong replies", *list(wrong.values())[:20]])


def scalar_repeats(file):
    """Past 2,048 bits a scalar core only loops for longer, and base has the formulas of adx."""
    if file.p.bit_length() > 2048:
        return [pytest.mark.repeated("base", "adx")]
    return [] if file.prime in DISTINCT else [pytest.mark.repeated("base")]


@pytest.mark.parametrize("name", [pytest.param(n, marks=scalar_repeats(FILES[n])) for n in FILES])
@pytest.mark.parametrize("runner", FAST)
def test_back_end_agrees_with_sage(runner, name):
    assert_agrees(runner, [FILES[name]], slow_roots=runner == BEST)


@pytest.mark.parametrize("runner", SLOW)
def test_back_end_in_bochs_agrees_with_sage_on_a_subset(runner):
    assert_agrees(runner, FILES.values())


def spoiled(value):
    if isinstance(value, list):
        return [spoiled(value[0]), *value[1:]]
    return (value[0] ^ 1, *value[1:]) if isinstance(value, tuple) else (1, 0)[: SMALL.degree]


@pytest.mark.parametrize(
    ("kind", "member"),
    [
        *((kind, m) for kind, _, outputs in replay.LANEWISE.values() for m in outputs.split()),
        ("field", "root"),
        *((kind, m) for kind in ("step", "chain") for m in ("codomain", "images")),
    ],
)
def test_a_wrong_result_in_a_file_is_caught(tmp_path, kind, member):
    file = SMALL
    case = next(c for c in file.cases if c["kind"] == kind and c[member] and c.get("e") != 0)
    for value, caught in ((case[member], False), (spoiled(case[member]), True)):
        vector_file.write(tmp_path, replace(file, cases=[case | {member: value}]))
        requests = replay.requests_for(vector_file.read_folder(tmp_path), quick=False)
        assert bool(replay.check(BASE, requests)) == caught


@pytest.mark.parametrize(
    ("kind", "member"), [("chain", "status"), ("plan", "status"), ("decode", "as_curve")]
)
def test_a_wrong_status_is_caught(kind, member):
    file = SMALL
    case = next(c for c in file.cases if c["kind"] == kind and c[member] not in ("ok", "range"))
    requests = replay.requests_for([replace(file, cases=[case | {member: "range"}])], quick=False)
    assert replay.check(BASE, requests)


@pytest.mark.parametrize(
    ("operation", "operands", "complaint"),
    [
        ("cube", (), "unknown operation"),
        ("add", ("-",), "wrong number of operands"),
        ("neg", ("0",), "not whole bytes"),
        ("neg", ("00",), "not whole elements"),
        ("neg@1", ("-",), "cannot overwrite"),
    ],
)
def test_a_malformed_request_is_an_error(operation, operands, complaint):
    with pytest.raises(RuntimeError, match=complaint):
        replay.check(BASE, [Request(operation, f"{SMALL.prime} 1", operands, ("0",))])


@pytest.mark.parametrize("runner", NATIVE)
def test_sizes_are_as_the_headers_state(runner):
    requests = "".join(f"sizes {file.prime} {file.degree}\n" for file in FILES.values())
    replies = runner.run("driver", stdin=requests.encode()).stdout.decode().splitlines()
    for file, reply in zip(FILES.values(), replies, strict=True):
        numbers = (int.from_bytes(bytes.fromhex(word), "little") for word in reply.split()[1:])
        element, vector, point, curve, isogeny_map, stack, bits, p = numbers
        assert (bits, p) == (file.p.bit_length(), file.p)
        assert element == file.coordinate_bytes * file.degree
        assert vector % 64 == isogeny_map % 64 == 0 and vector >= 8 * element
        assert point == curve == 2 * vector
        assert stack > 0 and (stack <= 64 * 1024 or file.p > 2**1024)


def test_the_driver_calls_every_function_of_the_five_headers():
    names = ("field", "curve", "isogeny", "torsion", "theta")
    headers = (ROOT / f"c/include/velu8/{name}.h" for name in names)
    text = "".join(header.read_text() for header in headers)
    declared = set(findall(r"VELU8_API [^(;]*(velu8_\w+)\(", text))
    declared -= {"velu8_prime_name", "velu8_wipe"}  # which no vector concerns
    # bench/model/given.c finds or makes the driver's fields, and each has eight lanes.
    declared -= {f"velu8_field_{n}" for n in ("find", "create", "destroy", "with_lanes", "lanes")}
    objects = BASE.path("driver").parent.glob("*.o")
    linked = findall(rb"velu8_\w+", b" ".join(path.read_bytes() for path in objects))
    assert len(declared) > 40 and not declared - {name.decode() for name in linked}


def operations(file, quick):
    return {r.operation.partition("@")[0] for r in replay.requests_for([file], quick)}


@pytest.mark.needs("p434")
@pytest.mark.parametrize("quick", [False, True])
def test_the_vectors_of_p434_reach_every_operation_of_the_driver(quick):
    text = "".join(
        (ROOT / f"sage/tools/filters/{name}.c").read_text()
        for name in ("driver", "isogenies", "torsion", "theta")
    )
    offered = {*findall(r"""X\((\w+), ["']""", text), *findall(r'q->operation, "(\w+)"', text)}
    assert operations(FILES["p434-fp2"], quick) == offered - {"backend"}


@pytest.mark.parametrize("quick", [False, True])
def test_every_field_reaches_every_operation_of_version_1(quick):
    wanted = operations(vector_file.read(VECTOR_FOLDER / "p434-fp2.json"), quick=False)
    assert len(wanted) > 25
    for file in FILES.values():
        if not (quick and file.p.bit_length() > replay.LARGE_BITS):
            assert operations(file, quick) >= wanted


def test_every_field_of_the_build_has_vectors():
    fields = {(name, prime.p, d) for name, prime in PRIMES.items() for d in prime.degrees}
    assert {(file.prime, file.p, file.degree) for file in FILES.values()} == fields


def test_the_longest_chains_of_every_built_in_prime_are_committed():
    files = vector_file.read_folder(VECTOR_FOLDER)
    assert all(project.BUILT_IN[file.prime] == file.p for file in files)
    for p in (p for p in project.BUILT_IN.values() if p.bit_length() <= replay.LARGE_BITS):
        for degree, ell in ((1, 3), (2, 3), (2, 2)):
            cases = (
                c for file in files if (file.p, file.degree) == (p, degree) for c in file.cases
            )
            valid = (c for c in cases if c["kind"] == "chain" and c["status"] == "ok")
            longest = max((case["e"] for case in valid if case["ell"] == ell), default=0)
            assert (p + 1) % ell ** (longest + 1)


@pytest.mark.parametrize("name", FILES)
def test_every_field_has_squares_and_others(name):
    roots = [case["root"] for case in FILES[name].cases if case["kind"] == "field"]
    assert None in roots and any(root and any(root) for root in roots)
