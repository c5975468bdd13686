"""What PRIMES accepts, and that it refuses the rest with the cause."""

import primality
import primes
import pytest
from expression import parse

from tests.packaging.tools import make, make_command, run
from tools.project import PRIMES

P128 = 2**127 + 29


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("007", 7),
        ("0xfF + 0X10", 271),
        ("2+3*4^2", 50),
        ("10-3-2", 5),
        ("2^3^2", 512),
        ("2**3**2", 512),
        ("(2^3)^2", 64),
        ("-2^2", -4),
        ("(-2)^3", -8),
        ("2^-(-3)", 8),
        ("5--3*+2", 11),
        (" 3 *\t2 ** ( 300\n+ 24 ) - 1 ", 3 * 2**324 - 1),
        ("+".join(["1"] * 5000), 5000),
    ],
    ids=lambda x: str(x)[:20],
)
def test_an_expression_has_its_usual_value(text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "p434 a=2^127+29 b_2=2^255-19",
        "  p434  a = 2 ^ 127 + 29\tb_2 =(2**255) -19 ",
        f"p434,a={P128}, b_2= {2**255 - 19:#x},",
        f"p434 = 2^216*3^137-1\na={P128:#X}\nb_2=-19+2^255",
    ],
)
def test_spaces_and_commas_separate_entries_but_not_expressions(text):
    expected = [("p434", 2**216 * 3**137 - 1), ("a", P128), ("b_2", 2**255 - 19)]
    assert list(primes.choose(text).items()) == expected


def test_all_and_nothing_stand_for_the_built_in_primes():
    assert primes.choose("") == primes.choose(" all ") == primes.built_in()
    assert list(primes.choose("a=2^127+29 all")) == ["a", *primes.built_in()]


def test_the_sizes_at_both_ends_are_accepted():
    assert primes.value_of("a", "2^127").bit_length() == 128
    assert primes.value_of("a", "2^9216-1").bit_length() == 9216


REFUSALS = {
    "a=3*2^324+1": r"a=3\*2\^324\+1 is composite",
    "a=2^200": "composite",
    "a=(2^127-1)^2": "composite",
    "a=2^257-1": "composite",  # a strong pseudoprime to base 2, without a small factor
    "a=2^127-1": "has 127 bits: the size must be 128 to 9216",
    "a=2^9216+1": "has 9217 bits",
    "a=0": "has 0 bits",
    "a=19-2^255": "is negative",
    "a=2^99999999999999": "exponent is too large",
    "a=9^9^9^9": "exponent is too large",
    "a=1^(2^30000)": "exponent is too large",
    "a=2^-1": "exponent is negative",
    "a=" + "2^30000*" * 1000 + "1": "value is too large",
    "a=" + "9" * 5000: "number is too large",
    "a=" + "(" * 5000: "nested more than",
    "a=" + "-" * 5000 + "1": "nested more than",
    "a=" + "1^" * 5000 + "1": "nested more than",
    "a=(2^255-19": "brackets do not match",
    "a=2^255-19)": "brackets do not match",
    "a=": "ends where a number should",
    "a=2^255-": "ends where a number should",
    "a=2^255 19": "'19' stands where one of",
    "a=2^256/2": "'/' stands where one of",
    "a=2^255\u221219": "'\u2212' stands where one of",
    "a=ff": "in hex after 0x",
    "a=1e50": "'1e50' stands where a number should",
    "a=\u0663": "stands where a number should",
    "a=__import__('os')": "'__import__' stands where a number should",
    "2^255-19": "no built-in prime: write NAME=VALUE",
    "p435": "'p435' is no built-in prime.* p434 ",
    "=2^255-19": "'' is a bad name",
    "Mine=2^255-19": "'Mine' is a bad name",
    "p434 25519=2^255-19": "'25519' is a bad name",
    "my-prime=2^255-19": "'my-prime' is a bad name",
    "../a=2^255-19": "'../a' is a bad name",
    "a" * 33 + "=2^255-19": "bad name",
    "all=2^255-19": "bad name",
    "p434_adx=2^255-19": "clash with the back end adx",
    "p434=2^255-19": "name of a built-in prime",
    "p434 p434": "'p434' is given twice",
    "all p434": "'p434' is given twice",
    "a=2^255-19 a=2^521-1": "'a' is given twice",
}


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: ascii(text[:24]))
def test_a_refusal_gives_its_cause_in_one_short_line(text):
    with pytest.raises(primes.PrimeError, match=REFUSALS[text]) as refusal:
        primes.choose(text)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 300


# ---- Primality ----


def test_primality_agrees_with_a_sieve_and_each_half_errs_where_it_is_known_to():
    """The pseudoprimes are the first of sequences A001262 and A217255 of the OEIS."""
    limit = 20000
    composites = {n for d in range(2, 142) for n in range(d * d, limit, d)}
    true = set(range(2, limit)) - composites
    assert set(filter(primality.is_prime, range(-3, limit))) == true
    odd = range(3, limit, 2)
    for test, errors in [
        (primality.passes_miller_rabin, {2047, 3277, 4033, 4681, 8321, 15841}),
        (primality.passes_lucas, {5459, 5777, 10877, 16109, 18971}),
    ]:
        assert set(filter(test, odd)) == true - {2} | errors


def test_a_strong_pseudoprime_to_the_first_13_prime_bases_is_composite():
    n = 1287836182261 * 2575672364521
    assert primality.passes_miller_rabin(n)
    assert not primality.is_prime(n)


@pytest.mark.parametrize("name", primes.built_in())
def test_a_built_in_prime_is_one(name):
    """Builds take these on trust.  Past 4,096 bits, Lucas's half would take many seconds."""
    p = primes.built_in()[name]
    assert primality.is_prime(p) if p.bit_length() <= 4096 else primality.passes_miller_rabin(p)
    assert name not in PRIMES or PRIMES[name].p == p


# ---- Through make ----


@pytest.mark.parametrize("goal", ["all", "inner"])
@pytest.mark.parametrize("through", ["arguments", "environment"])
@pytest.mark.parametrize(
    "text", ["$(shell >{})", "${{shell >{}}}", "$$(>{})", "`>{}`", '";>{};"', "';>{};'", "*", "%:#"]
)
def test_neither_make_nor_a_shell_reads_the_text(text, through, goal, tmp_path):
    request = {"PRIMES": "a=" + text.format(tmp_path / "ran")}
    arguments, env = (request, {}) if through == "arguments" else ({}, request)
    (tmp_path / "outer.mk").write_text("test: ; @$(MAKE) all\ninclude asm/asm.mk\n")
    goals = ["-f", tmp_path / "outer.mk", "test"] if goal == "inner" else []
    result = run(*make_command(*goals, BUILD=tmp_path / "out", **arguments), **env)
    assert result.returncode != 0
    assert f"PRIMES: a={text[0]}" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["outer.mk"]


def test_a_build_folder_keeps_its_primes_until_it_is_given_others(tmp_path):
    def names(**variables):
        make(tmp_path / "gen/primes.mk", BUILD=tmp_path, **variables)
        return list(primes.read(tmp_path / "gen/primes.txt"))

    assert names(PRIMES="p434 a=2^127+29") == ["p434", "a"]
    assert names() == ["p434", "a"]
    assert names(PRIMES="p377") == ["p377"]


def test_a_build_folder_keeps_its_size_classes_likewise_and_refuses_another_value(tmp_path):
    def has_classes(**variables):
        make(tmp_path / "gen/primes.mk", BUILD=tmp_path, PRIMES="p434", **variables)
        return "Class374" in (tmp_path / "gen/primes.mk").read_text()

    assert [has_classes(), has_classes(RUNTIME_PRIMES=0), has_classes()] == [True, False, False]
    result = run(*make_command(BUILD=tmp_path, RUNTIME_PRIMES="no"))
    assert result.returncode != 0
    assert "RUNTIME_PRIMES: it must be 0 or 1" in result.stderr
    assert [has_classes(), has_classes(RUNTIME_PRIMES=1)] == [False, True]
