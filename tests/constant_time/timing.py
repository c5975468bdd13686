"""For `make timing`: timing.c on the back end in use.  SUBJECT and ONLY replace the list below."""

import os
import re
import subprocess
import sys

KERNELS = "@(load|store|add|mul|sqr|inv|sqrt|is_zero|equal|select|cswap|permute|xdbl|ladder*)"
DEFAULT = [
    ("field p434 2", KERNELS),
    ("field csidh512 1", KERNELS),
    ("chain p434 2 2 9 1 1", "*"),
    ("chain p434 2 3 5 1 8", "*"),
    ("sike SIKEp434 1", "*"),
    ("csidh ctidh511 1", "csidh_@(keygen|public)"),
]

CERTAIN = 10.0  # dudect's threshold for |t|
FIGURES = re.compile(r"\|t\| +(\S+) +by +(\S+) +control +(\S+)")

# The most that is put down to a CPU which shows the effect of reload.asm: in ticks.
CPU_TICKS = 10


def verdict(line: str, cpu_varies: bool) -> str:
    (figures,) = FIGURES.findall(line)
    t, ticks, control = map(float, figures)
    if control > CERTAIN:
        return "NOISE"
    if t <= CERTAIN:
        return ""
    return "cpu" if cpu_varies and abs(ticks) <= CPU_TICKS else "LEAKS"


def timed(program: str, subject: str, only: str = "*", *options: str) -> list[str]:
    command = [program, *options, "--only", only, *subject.split()]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        print(f"{subject}: not run:\n{result.stderr}")
    return [] if result.returncode else list(filter(FIGURES.search, result.stdout.splitlines()))


def main(program: str) -> int:
    alone = timed(program, "cpu")
    cpu_varies = any(verdict(line, False) == "LEAKS" for line in alone[:2])
    print("The CPU alone, in copies with no code of the library", *alone, sep="\n  ", flush=True)

    subject, only = os.environ.get("SUBJECT"), os.environ.get("VELU8_ONLY") or "*"
    jobs, failed = [(subject, only)] if subject else DEFAULT, False
    primes: list[str] = []
    for subject, only in jobs:
        lines = {line: verdict(line, cpu_varies) for line in timed(program, subject, only)}
        print(subject, *(f"{line}  {word}" for line, word in lines.items()), sep="\n  ", flush=True)
        failed |= not lines or bool({"LEAKS", "NOISE"} & set(lines.values()))
        primes += [line.split()[1] for line in lines]

    if not primes:
        print("Nothing was timed.  SUBJECT must name a prime or set that the build has.")
        return 1
    planted = timed(program, f"field {primes[0]} 1", "mul", "--plant")
    caught = [verdict(line, cpu_varies) for line in planted] == ["LEAKS"]
    print(f"A planted branch on a secret was {'caught' if caught else 'NOT caught'}.")
    print(f"cpu: up to {CPU_TICKS} ticks on a CPU that varies by itself.")
    print("NOISE: two classes of random inputs differ too, so the run shows nothing.")
    print("docs/internals/constant-time.md explains each verdict.")
    return int(failed or not caught)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
