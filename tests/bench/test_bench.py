"""The benchmark prints the rows that are asked for.  No test here judges a time."""

import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.given import needs_classes
from tests.support.runners import require_module
from tools.project import BUILD, PRIMES, ROOT
from tools.runners import NATIVE

THREADS = [1, 2] if len(os.sched_getaffinity(0)) > 1 else [1]
BEST = "--backend=" + next(r.backend for r in reversed(NATIVE) if not r.skip_reason)

# A stand-in for the peer, which writes nothing.
FALSE_PEER = """
int fp2mul434_mont(void) { return 0; }
int crypto_kem_keypair_SIKEp434(void) { return 0; }
int crypto_kem_enc_SIKEp434(void) { return 0; }
int crypto_kem_dec_SIKEp434(void) { return 0; }
"""


def bench(*options):
    command = [BUILD / "bench" / "bench", "--rounds=1", "--prime=p434", "--backend=base", *options]
    environment = {k: v for k, v in os.environ.items() if k != "VELU8_BACKEND"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def rows(*options):
    result = bench("--json", *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["rows"]


def columns(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def shared_library(path, source):
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.fixture
def false_peer(tmp_path):
    shared_library(tmp_path / "libsike_p434.so", FALSE_PEER)
    return f"--peers={tmp_path}"


@pytest.mark.needs("p503", "csidh512")
def test_filters_keep_only_their_rows():
    table = rows("--prime=p503,csidh512", "--field=fp", "--kernel=mul,xdbl")
    assert columns(table, "prime", "backend", "field", "name") == [
        (prime, "base", "fp", name) for prime in ("p503", "csidh512") for name in ("mul", "xdbl")
    ]
    assert all(0 < row["minimum"] <= row["median"] and row["cycles"] > 0 for row in table)


@pytest.mark.needs("p434")
def test_every_back_end_is_measured_or_reported_as_skipped():
    result = bench("--json", "--backend=", "--kernel=mul")
    measured = {row["backend"] for row in json.loads(result.stdout)["rows"]}
    for backend in ("ifma", "fma", "avx2", "adx", "base"):
        assert (backend in measured) != (f"skipping {backend}" in result.stderr)


@pytest.mark.needs("p377")
def test_every_kernel_of_the_library_has_a_row():
    definitions = "".join(path.read_text() for path in ROOT.glob("asm/*/kernels.def"))
    names = set(re.findall(r"^ROW\(\w+, (\w+)", definitions, re.M))
    assert {"mul", "xdbl", "elligator"} < names
    table = rows("--backend=", "--prime=p377", f"--kernel={','.join(names)}")
    assert {row["name"] for row in table} >= names - {"shuffle"}  # scalar tables lack it


@pytest.mark.needs("p434")
def test_a_public_call_stands_beside_its_kernel_for_each_number_of_lanes():
    table = rows("--kernel=lanes", "--field=fp2")
    assert columns(table, "name", "variant", "items") == [
        (f"{call}, {lanes} lane{'s' * (lanes > 1)}", *row)
        for lanes in (1, 2, 4, 8)
        for call in ("mul", "ladder")
        for row in (("scalar kernel", 1), ("public call", lanes))
    ]
    assert all(("gain" in row) == (row["variant"] == "public call") for row in table)


@needs_classes
@pytest.mark.needs("p434")
def test_a_prime_of_the_build_stands_beside_the_same_prime_at_run_time():
    *races, create = rows("--kernel=runtime", "--field=fp2")
    assert columns(races, "name", "items", "variant") == [
        (*work, side)
        for work in (("mul", 1), ("3^64", 8), ("3^64", 1))
        for side in ("built", "run time")
    ]
    assert all(("gain" in row) == (row["variant"] == "run time") for row in races)
    assert create["name"] == "field_create"


@pytest.mark.needs("p434")
def test_the_table_says_what_it_shows():
    text = bench("--kernel=mul", "--field=fp2").stdout
    assert "measured on" in text
    assert text.splitlines()[-1].split()[:4] == ["p434", "base", "fp2", "mul"]


@pytest.mark.parametrize("name", ["isogeny2", "isogeny3", "keygen+encaps"])
@pytest.mark.needs("p377")
def test_every_scaling_figure_has_its_control(name):
    table = rows("--prime=p377", f"--kernel={name}")
    shapes = [(1, 1), (1, 2), (8, 1), (9, 1), (16, 1), (16, 2)]
    assert columns(table, "items", "threads") == [s for s in shapes if s[1] in THREADS]
    for row in table:
        assert ("gain" in row) == ("control" in row) == (row["threads"] == 2)
        assert row["per_item"] == pytest.approx(row["minimum"] / row["items"], abs=0.2)


@pytest.mark.needs("p434")
def test_pcp_stands_beside_pcs():
    if THREADS == [1]:
        pytest.skip("this needs two CPUs")
    table = [row for row in rows("--kernel=methods") if row["threads"] == 2]
    assert {"2^216 PCP", "2^216 PCS Hu", "3^137 PCS CG"} <= {row["variant"] for row in table}
    assert all("gain" in row and "control" in row for row in table)


@pytest.mark.needs("p434", "p610")
def test_the_odd_power_method_is_shown_only_for_odd_powers():
    assert columns(rows("--prime=p434,p610", "--kernel=odd_power"), "prime", "variant") == [
        ("p610", f"{work} {state}")
        for work in ("2^305", "keygen", "encaps", "decaps")
        for state in ("off", "on")
    ]


@pytest.mark.needs("p434")
def test_measured_costs_stand_beside_the_defaults_and_make_a_plan():
    table = rows("--kernel=costs,plan")
    entries = ["multiply", "generate", "ladder", "evaluate 1"]
    entries += ["barrier", "transfer"] if 2 in THREADS else []
    assert [row["variant"] for row in table if "default" in row] == [
        f"{ell}^e {entry}" for ell in (2, 3) for entry in entries
    ]
    assert {"2^216 measured", "3^137 for 16"} <= {row["variant"] for row in table}


@pytest.mark.needs("p434")
def test_the_vector_cost_is_a_percentage_beside_that_of_the_build():
    if BEST.endswith(("adx", "base")):
        pytest.skip("this CPU runs no vector back end")
    scalar, wide = rows(BEST, "--kernel=vector_cost")
    assert (scalar["variant"], scalar["items"], wide["items"]) == ("scalar", 1, 8)
    assert re.fullmatch(r"\d+ percent", wide["variant"]) and wide["default"] > 0


@pytest.mark.needs("csidh512")
def test_csidh_has_rows_and_the_batching_methods_stand_side_by_side():
    table = rows("--prime=csidh512", BEST, "--kernel=ctidh511,validate")
    shapes = [(1, threads) for threads in THREADS] + [(8, 1)]
    assert columns(table, "name", "items", "threads") == [
        (name, *shape) for name in ("ctidh511", "validate") for shape in shapes
    ]
    methods = ["lockstep", "extra-dummy", "extra-infinity", "combined"]
    table = rows("--prime=csidh512", BEST, "--kernel=batching,csidh512-oayt")
    assert [row["variant"] for row in table if row["variant"]] == methods


@pytest.mark.parametrize("text", ["419/3,5,7/2:4,1:2", "0x1A3/3,5,7/1:2*3", "p434/3/1:1"])
@pytest.mark.needs("p434")
def test_a_csidh_set_of_ones_own_has_its_rows(text):
    table = [row for row in rows(f"--csidh={text}") if row["items"] == 8]
    prime = "p434" if text.startswith("p434") else "own"
    assert columns(table, "prime", "name") == [
        (prime, n) for n in ("shared", "validate", "vartime")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4*105-1/3/1:1", "expected '/' at '*105-1"),
        ("$(echo 419)/3/1:1", "expected a number"),
        ("p0/3/1:1", "no prime or parameter set has that name"),
        ("9" * 2800 + "/3/1:1", "expected a smaller number"),
        ("415/3/1:1", "p is composite"),
        ("419/3,4294967301/2:1", "expected a smaller number"),
        ("419/3,11/2:1", "must be odd, divide p + 1"),
        ("419/3", "expected ',' or '/'"),
        ("419/3/1", "expected ':'"),
        ("419/3/1:1*1001", "expected fewer bounds"),
        ("419/3/1:1/", "expected ',' or the end"),
        ("419/3,5/1:1", "cover each ell once"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.needs("p434")
def test_a_bad_csidh_set_gets_a_clear_error(text, message):
    result = bench(f"--csidh={text}")
    assert result.returncode == 1
    assert message in result.stderr


@pytest.mark.parametrize("name", ["ctidh511", "validate"])
@pytest.mark.needs("csidh512")
def test_a_csidh_peer_that_disagrees_is_not_timed(tmp_path, name):
    functions = ("511_action", "512_validate")
    source = "".join(f"int highctidh_{name}(void) {{ return 0; }}" for name in functions)
    for number in (511, 512):
        shared_library(tmp_path / f"libhighctidh_{number}.so", source)
    result = bench("--prime=csidh512", f"--peers={tmp_path}", f"--kernel={name}")
    assert (result.returncode, result.stdout) == (1, "")
    assert "disagree" in result.stderr


@pytest.mark.needs("p434")
def test_a_speed_up_is_the_peers_time_over_ours(false_peer):
    peer, ours = rows(false_peer, "--field=fp2", "--kernel=mul")
    assert peer["variant"] == "PQCrypto-SIDH"
    expected = peer["minimum"] / ours["minimum"]
    assert ours["vs_peer"]["minimum"] == pytest.approx(expected, rel=0.1, abs=0.001)


@pytest.mark.needs("p434")
def test_a_peer_that_disagrees_is_not_timed(false_peer):
    result = bench(false_peer, "--kernel=decaps")
    assert (result.returncode, result.stdout) == (1, "")
    assert "disagree" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prime=p434,p43"], "PRIME: 'p43' is not one of"),
        (["--backend=neon"], "BACKEND: 'neon' is not one of"),
        (["--field=fp3"], "FIELD: 'fp3' is not one of"),
        (["--kernel=mul,"], "KERNEL: '' is not one of"),
        (["--rounds=0"], "not a number from 1"),
        ([f"--peers={__file__}"], "is not a folder"),
        (["--prime=csidh512", "--kernel=keygen"], "nothing to measure"),
        (["mul"], "usage"),
    ],
)
@pytest.mark.needs("p434", "csidh512")
def test_bad_input_gets_a_clear_error(options, message):
    result = bench(*options)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_every_prime_of_the_build_has_its_multiplications():
    table = rows("--prime=", "--kernel=mul")
    assert columns(table, "prime", "field") == [
        (name, field)
        for name, prime in PRIMES.items()
        for field in ("fp", "fp2")[: len(prime.degrees)]
    ]


@pytest.mark.needs("p_test")
def test_the_papers_degrees_have_rows_on_one_and_two_threads():
    table = rows("--prime=p_test", "--kernel=sqrt_velu")
    assert columns(table, "variant", "threads") == [
        (f"{ell}^1 best", threads) for ell in (3119, 12203, 100057, 321193) for threads in THREADS
    ]


@pytest.mark.needs("csidh512")
def test_each_phase_is_timed_within_the_total():
    table = rows("--prime=csidh512", "--kernel=phases")
    phases = ["KPS", "xISOG", "xEVAL", "total"]
    assert columns(table, "threads", "variant") == [(t, name) for t in THREADS for name in phases]
    kps, isog, evaluation, total = (row["minimum"] for row in table[:4])
    assert min(kps, isog, evaluation) > 1 and kps + isog + 2 * evaluation <= total


@pytest.mark.parametrize("prime", [name for name in PRIMES if PRIMES[name].bits < 520])
def test_chains_are_timed_over_any_prime(prime):
    table = rows(f"--prime={prime}", "--kernel=isogeny2,isogeny3")
    expected = {"isogeny2", "isogeny3"} if 2 in PRIMES[prime].degrees else {"isogeny3"}
    assert {row["name"] for row in table} == expected


@pytest.mark.needs("csidh512")
def test_the_variable_time_action_is_timed():
    table = rows("--prime=csidh512", "--kernel=vartime")
    assert {("vartime", 1), ("vartime", 8)} == set(columns(table, "name", "items"))


def plot(text):
    require_module("matplotlib")
    command = [sys.executable, "-m", "bench.report.plot"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.needs("csidh512")
def test_the_crossover_shows_the_plans_choice_and_makes_a_plot():
    report = bench("--json", "--prime=csidh512", "--kernel=crossover").stdout
    starred = [row["variant"] for row in json.loads(report)["rows"] if "*" in row["variant"]]
    assert (starred[0], starred[-1]) == ("13^1 Velu*", "587^1 sqrt*")
    assert "√Vélu, 1 thread" in ElementTree.fromstring(plot(report).stdout).itertext()
    script = require_module("bench.report.plot")
    (axes,) = script.charts.crossover(script.panels_of(json.loads(report))).axes
    assert [len(line.get_xdata()) for line in axes.lines] == [len(starred)] * 2 * len(THREADS)


@pytest.mark.parametrize("text", ["", "[]", '{"rows": []}', '{"rows": [{}]}'])
def test_the_plot_refuses_other_input(text):
    result = plot(text)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("plot: the input is not")


@pytest.mark.needs("p_test")
def test_a_peer_of_square_root_velu_that_disagrees_is_not_timed(tmp_path):
    shared_library(tmp_path / "libsqrt_velu.so", "int peer_isogeny(void) { return 0; }")
    result = bench("--prime=p_test", f"--peers={tmp_path}", "--kernel=sqrt_velu")
    assert (result.returncode, result.stdout) == (1, "")
    assert "disagree" in result.stderr


@pytest.mark.needs("p434")
def test_the_record_is_the_report_in_json(tmp_path):
    result = bench("--json", "--backend=", "--kernel=mul", f"--record={tmp_path / 'record'}")
    assert (tmp_path / "record").read_text() == result.stdout
    for row in json.loads(result.stdout)["rows"]:
        assert row["minimum"] <= row["quartiles"][0] <= row["median"] <= row["quartiles"][1]
