"""What the checkers of whole calls run on, and how.  operations.h explains a subject."""

import re

import pytest

from tests.support.cases import USUAL, case
from tests.support.given import LOOPED, ONE_MOD_4, needs_classes
from tests.support.runners import valgrind
from tools.project import BUILD, PRIMES
from tools.runners import cpu_lacks

FIELDS = [f"field {USUAL.name} {degree}" for degree in USUAL.degrees] if USUAL else []

CSIDH_512 = ["ctidh511", "ctidh512", "csidh512", "csidh512-oayt", "csidh512-dummyfree"]
ACTIONS = "--only csidh_@(public|action|shared)"
SECRET = "--only !(*_public|*_shared|*_va*)"
KEYS = "--only csidh_@(keygen*|sk_*|pk_*)"


def chains(kind):
    """Between them: each degree's own path, every layout, several blocks of points, and a team."""
    return [
        f"{kind} p434 2 2 9 3 11",
        f"{kind} p434 2 2 1 1 2",
        f"{kind} p434 2 3 4 70 5",
        f"--threads 3 {kind} p434 2 2 24 3 1",
        f"{kind} csidh512 1 5 1 2 9",
        f"--threads 2 {kind} csidh512 1 587 1 2 1",
        f"--siblings 2 {kind} csidh512 1 131 1 2 9",
    ]


# Between them: each end of an even chain over Fp, a grid among other steps, and a team.
SMOOTH = ["smooth p434 1 2*3 3", "smooth p434 1 2^5*5 1", "--threads 2 smooth p434 2 2^4*3^2*199 1"]
# An even and an odd order, with several digits and with giant steps.
TORSION = ["torsion p434 2^13*3 5", "torsion csidh512 3*131 1"]
# One item across the lanes, and a batch whose first step is also the last with torsion above it.
THETA = ["theta p434 7 3 1", "theta p434 3 1 8"]
# Uniform points over a tiny field, and Elligator's with a large cofactor.
OWN_CSIDH = ["own_csidh 419 3", "own_csidh csidh512 2"]
COMPRESSED = "sike SIKEp434_compressed"


def with_fewer_lanes(*subjects, counts=(1, 2, 4)):
    return [f"--lanes {lanes} {subject}" for subject in subjects for lanes in counts]


# Between them: each narrow table with the kernels that it lacks, the half table, padded scalar
# elements, and spare lanes.  Chains move between those for degree 2, and for a team.
FEWER_LANES = [
    *with_fewer_lanes(*FIELDS),
    *with_fewer_lanes("field ctidh1024 1", counts=[2]),
    *with_fewer_lanes("smooth p434 2 2 1", "--threads 2 smooth p434 1 2^4*3^2*199 1"),
]


def prime_of(subject):
    kind, name = re.search(
        r"(?:^| )(field|chain|wrong|smooth|torsion|theta|sqisign|sike|(?:own_)?csidh) (\S+)",
        subject,
    ).groups()
    name = name.removesuffix("_compressed")
    return "csidh512" if kind == "csidh" and name in CSIDH_512 else name.removeprefix("SIKE")


def each(subjects, *before, repeated=False):
    """As parameters, which are skipped where the build lacks their prime."""
    needs = {s: [] if prime_of(s).isdigit() else [prime_of(s)] for s in subjects}
    return [case(*before, s, needs=needs[s], repeated=repeated) for s in subjects]


def at_run_time(*before):
    """Fields made at run time: both kinds of root, a looped core, and each module's formulas."""
    small = hex(2**13 * 3**2 * 5 * 199 * (2**110 + 49) - 1)
    subjects = [
        f"field {small} 2",
        f"field {ONE_MOD_4:#x} 1",
        f"--only !(sqrt|xdifference) field {LOOPED:#x} 1",
    ]
    subjects += [
        f"wrong {small} 2 3 2 2 9",
        f"smooth {small} 1 2^5*5*199 1",
        f"torsion {small} 2^13*3 5",
        f"torsion {107:#x} 2^2*3^3 2",  # whose points are counted exactly
    ]
    subjects += [f"theta {small} 7 3 1", f"theta {small} 3 1 8"]
    return [
        pytest.param(
            *before, s, marks=needs_classes, id=" ".join([*before, re.sub(r"0x\w+", "given", s)])
        )
        for s in subjects
    ]


def every_field(fewest_bits, most_bits, options=""):
    primes = [prime for prime in PRIMES.values() if fewest_bits <= prime.bits <= most_bits]
    return [f"{options} field {p.name} {degree}".strip() for p in primes for degree in p.degrees]


def memcheck(tables, subject, program=BUILD / "tests/constant_time/secrets"):
    needs = {"adx": ["adx"], "avx2": ["adx", "avx2"], "haswell": ["avx2"]}
    for reason in filter(None, map(cpu_lacks, needs.get(tables, []))):
        pytest.skip(reason)
    return valgrind("--exit-on-first-error=yes", program, *subject.split(), SECRETS_ON=tables)
