"""Whole calls: secrets under Valgrind, leftovers, buffers, failing resources and a small stack."""

import re
import signal

import pytest

from tests.constant_time import timing
from tests.constant_time.subjects import (
    ACTIONS,
    COMPRESSED,
    CSIDH_512,
    FEWER_LANES,
    FIELDS,
    KEYS,
    OWN_CSIDH,
    SECRET,
    SMOOTH,
    THETA,
    TORSION,
    at_run_time,
    chains,
    each,
    every_field,
    memcheck,
    with_fewer_lanes,
)
from tests.support.cases import USUAL, glob, up_to
from tests.support.runners import BASE, FAST, SLOW, assert_passes, run
from tools.project import BUILD, PRIMES, ROOT

PROTOCOLS = ["sike SIKEp434 3", "--threads 2 sike SIKEp434 1", "csidh ctidh511 2"]
PROTOCOLS += [f"--threads 2 {ACTIONS} csidh ctidh511 1"]
TOOLS = [*SMOOTH, *TORSION, *THETA, f"{COMPRESSED} 3", *OWN_CSIDH]

# ---- Constant time


@pytest.mark.parametrize(
    ("tables", "subject"),
    [
        *each([FIELDS[-1], *chains("wrong")[:2]], "base"),
        *each([*FIELDS[:-1], *chains("wrong")[2:], "sike SIKEp434 1"], "base", repeated=True),
        *each([FIELDS[-1]], "adx", repeated=True),
        *each(["--threads 2 sike SIKEp434 1"], "adx"),
        *each([FIELDS[-1], *chains("wrong"), "--only *_decaps sike SIKEp434 2"], "model"),
        *each([*FIELDS[:-1], "sike SIKEp434 2"], "model", repeated=True),
        *each([f"{SECRET} csidh {name} 1" for name in ("ctidh511", "csidh512-dummyfree")], "adx"),
        *each([f"{KEYS} csidh {name} 1" for name in CSIDH_512[1:4]], "adx", repeated=True),
        *each(["--threads 2 --only csidh_shared csidh ctidh511 1"], "base"),
        *each(["--only csidh_action csidh ctidh511 2"], "model"),
        *each([f"{SECRET} {subject}" for subject in OWN_CSIDH], "avx2"),
        *each([*FIELDS, *chains("wrong")[::2], *SMOOTH, TORSION[0], *THETA], "avx2"),
        *each(
            [*chains("wrong")[1::2], "sike SIKEp434 4", f"{COMPRESSED} 4"], "avx2", repeated=True
        ),
        *each([*SMOOTH[:2], THETA[0]], "model"),
        *at_run_time("avx2"),
        *at_run_time("adx")[:3],
        *each([TORSION[1], THETA[0], f"{COMPRESSED} 1"], "adx"),
        *each(["--siblings 2 wrong csidh512 2 131 1 1 1", "field ctidh1024 1"], "avx2"),
        *each(["--only csidh_action csidh ctidh511 1"], "haswell"),
        *each([f"--lanes 1 {FIELDS[0]}", f"--lanes 2 {FIELDS[0]}"], "model"),
        *each([f"--lanes 4 {FIELDS[-1]}", f"--lanes 2 {SMOOTH[0]}"], "model"),
        *each([f"--lanes 2 {FIELDS[0]}", f"--lanes 4 {FIELDS[-1]}"], "avx2"),
        *each(["--lanes 2 --only @(ladder*|permute) field ctidh1024 1"], "haswell"),
        *each(["--only csidh_action csidh ctidh511 7"], "haswell", repeated=True),
        *each(
            [f"{KEYS} csidh {name} 2" for name in ("ctidh1024", "ctidh2048", "sqale4096")], "base"
        ),
    ],
)
def test_only_declassified_values_steer_a_call(tables, subject):
    assert_passes(memcheck(tables, subject))


@pytest.mark.parametrize(
    ("tables", "subject"),
    [
        *each([f"--only load {FIELDS[0]}", "--only csidh_sk_to_nibbles csidh csidh512 1"], "base"),
        *each(["wrong p434 2 3 2 0 8"], "model"),
        *each(["wrong p434 2 3 2 0 8"], "avx2"),
    ],
)
def test_a_branch_on_a_secret_is_caught(tables, subject):
    assert b"on uninitialised value" in memcheck(tables, f"--plant {subject}").stderr


def test_each_declassification_has_its_reason():
    calls = 0
    for path in sorted({*ROOT.glob("c/**/*.[ch]")} - {*ROOT.glob("c/base/declassify.*")}):
        for paragraph in re.split(r"\n}?\n", path.read_text()):
            before, call, _ = paragraph.partition("velu8_declassify(")
            assert not call or "Public" in before, f"{path}:\n{paragraph}"
            calls += bool(call)
    assert calls > 0


# ---- Wiping, and the stack


def check(runner, program, subject):
    return runner.run(f"constant_time/{program}", subject.split())


ALL_FIELDS = each([*every_field(0, 1100), *every_field(1101, 2048, "--only !(sqrt|xdifference)")])
ALL_FIELDS += each(every_field(2049, 4096, "--only !(sqrt|xdifference)"), repeated=True)
ALL_FIELDS += each(every_field(4097, 9999, "--only @(mul|ladder3|point_store)"))
SHORT = "--only @(load|mul|permute|curve_store|xdbladd|ladder3|sqrt)"


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize(
    "subject",
    ALL_FIELDS
    + at_run_time()
    + each(
        [
            *chains("wrong"),
            *PROTOCOLS,
            *TOOLS,
            *FEWER_LANES,
            *with_fewer_lanes("field p751 1", "field p751 2", counts=[4]),
            "sike SIKEp751 1",
            f"{ACTIONS} csidh csidh512-dummyfree 1",
            "csidh ctidh1024 1",
            *(f"{KEYS} csidh {name} 1" for name in ("ctidh2048", "sqale4096", "sqale9216")),
        ]
    ),
)
def test_a_call_leaves_nothing_and_keeps_to_its_stack(runner, subject):
    assert_passes(check(runner, "leftovers", subject))


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize(
    "subject", each([f"{SHORT} {FIELDS[-1]}", "--threads 2 wrong p434 2 2 7 2 10"])
)
@pytest.mark.repeated("fma-bochs")
def test_a_call_leaves_nothing_in_zmm_registers(runner, subject):
    assert_passes(check(runner, "leftovers", subject))


@pytest.mark.repeated("fma-bochs")
def test_leftovers_are_caught(runner):
    errors = check(runner, "leftovers", f"--plant --only xdbl {FIELDS[-1]}").stderr.decode()
    assert set(re.findall(r"are left in the (\w+)", errors)) == {"registers", "stack", "heap"}


FITTING = [(p.name, d) for p in PRIMES.values() for d in p.degrees if p.bits * d <= 2048]


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize(
    "subject",
    each(
        [
            *(f"field {name} {d}" for name, d in FITTING if PRIMES[name].bits > 700),
            *(f"wrong {name} {d} 401 1 2 9" for name, d in FITTING if PRIMES[name].bits > 700),
            FIELDS[-1],
            "--lanes 4 field p751 2",
            "sike SIKEp751 9",
            "sike SIKEp751_compressed 3",
            "theta p751 9 2 8",
            "sqisign p664 1",
            "--only csidh_@(keygen|public|*vartime) csidh ctidh2048 1",
        ]
    ),
)
def test_a_job_runs_on_a_stack_of_128_kib(runner, subject):
    assert_passes(check(runner, "small_stack", subject))


@pytest.mark.needs("p751")
def test_a_stack_that_is_too_small_is_caught():
    result = check(BASE, "small_stack", "--plant field p751 2")
    assert result.returncode == -signal.SIGSEGV or b"Segmentation fault" in result.stderr


# ---- Buffers


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize(
    "subject",
    ALL_FIELDS
    + at_run_time()[:3]
    + each(
        [
            *chains("chain"),
            *PROTOCOLS[:2],
            *TOOLS,
            *FEWER_LANES,
            "sqisign p324 2",
            "csidh ctidh511 1",
            "own_csidh 11 2",
            *(f"{KEYS} csidh {name} 3" for name in ("csidh512", "ctidh1024", "sqale9216")),
        ]
    ),
)
def test_results_do_not_depend_on_where_buffers_lie(runner, subject):
    assert_passes(check(runner, "buffers", subject))


@pytest.mark.parametrize("runner", SLOW)
def test_vector_kernels_keep_to_their_buffers(runner):
    quick = "--only !(inv|sqrt|is_square|*_store|j_invariant|on_curve|xdifference)"
    assert_passes(check(runner, "buffers", f"{quick} {FIELDS[-1]}"))


@pytest.mark.parametrize(
    ("fault", "name", "complaint"),
    [
        ("before", "mul", "Segmentation fault"),
        ("after", "mul", "Segmentation fault"),
        ("input", "mul", "Segmentation fault"),
        ("dirty", "mul", "when buffers are dirty"),
        ("alias", "mul", "when buffers are aliased"),
        ("alignment", "load", "when buffers are misaligned"),
        ("rounding", "mul", "but rounding is not"),
        ("null", "load", "a null handle is not refused"),
        ("overflow", "load", "the greatest count is not refused"),
    ],
)
def test_a_fault_with_a_buffer_is_caught(fault, name, complaint):
    subject = ["--plant", "--only", name, "field", USUAL.name, 1]
    result = run(BASE.path("constant_time/buffers"), *subject, PLANT=fault)
    assert result.returncode != 0
    assert complaint in result.stderr.decode()


# ---- Failing allocations and randomness


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.repeated("base", "adx")
@pytest.mark.parametrize(
    "subject",
    [
        *each([*FIELDS, *chains("wrong"), "--threads 2 chain p434 2 3 2 2 19", *TOOLS]),
        *each([*PROTOCOLS[:3], PROTOCOLS[-1], "--only *_action csidh csidh512-dummyfree 1"]),
        *each(["sqisign p324 9", f"--lanes 1 {SMOOTH[2]}"]),
        *each([f"csidh {name} 9" for name in CSIDH_512], repeated=True),
    ],
)
def test_a_call_keeps_to_its_heap_and_reports_each_failure(runner, subject):
    assert_passes(check(runner, "resources", subject))


@pytest.mark.needs("p434")
@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("waste", "over 1 MiB a thread"),
        ("memory", "the failure of allocation 1 is not reported"),
        ("leak", "it leaks when allocation 1 fails"),
        ("write", "buffer 0 is written when allocation 1 fails"),
        ("random", "the failure of the random source is not reported"),
        ("stutter", "differs when the random source stutters"),
    ],
)
def test_a_fault_with_a_resource_is_caught(fault, complaint):
    subject = ["--plant", "--only", "sike_keygen", "sike", "SIKEp434", 1]
    result = run(BASE.path("constant_time/resources"), *subject, PLANT=fault)
    assert result.returncode != 0
    assert complaint in result.stderr.decode()


# ---- The list of operations

# They take no buffer of the caller's data, or wrap a call of the list.
WITHOUT_DATA = re.compile(
    r"velu8_(.*_(bytes|size|find|create(_smooth)?|destroy)|.*_find_.*|field_(bits|prime)|prime_name"
    r"|field_(with_)?lanes"
    r"|strerror|version|backend|wipe|csidh_ell|point_[xz]|curve_[ac]24|crypto_.*|.*_name)"
)


def test_every_public_function_that_takes_data_is_an_operation():
    listing = run("nm", "--format=posix", "--dynamic", "--defined-only", BUILD / "libvelu8.so")
    exported = {line.split()[0].partition("@")[0] for line in listing.stdout.decode().splitlines()}
    objects = sorted(BUILD.glob("tests/constant_time/*_calls.o"))
    offered = re.findall(r" t call_(\w+)", run("nm", *objects).stdout.decode())
    wanted = {name for name in exported if name.startswith("velu8_")}
    assert {name for name in wanted if not WITHOUT_DATA.fullmatch(name)} == {
        f"velu8_{name}" for name in offered
    }


def test_the_timing_program_measures():
    """Its verdicts are for `make timing`, on a quiet machine."""
    subject = ["--only", "mul", "field", USUAL.name, 1]
    result = run(BASE.path("constant_time/timing"), *subject, SECONDS_EACH="0")
    assert re.search(rb"mul +256 samples +median +[1-9]\d* ticks", result.stdout)


def test_flipping_any_one_bit_makes_an_equality_fail(runner):
    assert_passes(
        runner.run("test_equality", [] if runner.slow else ["--prime", glob(up_to(1100))])
    )


@pytest.mark.parametrize(
    ("t", "ticks", "control", "cpu_varies", "expected"),
    [
        (3, 50, 1, True, ""),
        (40, -2, 1, True, "cpu"),
        (40, -2, 1, False, "LEAKS"),
        (40, -30, 1, True, "LEAKS"),
        (40, -2, 15, True, "NOISE"),
    ],
)
def test_only_a_small_difference_is_put_down_to_the_cpu(t, ticks, control, cpu_varies, expected):
    assert timing.verdict(f"|t| {t}  by {ticks}  control {control}", cpu_varies) == expected
