"""For `make timing`: timing.c on the back end in use.  SUBJECT and ONLY replace the list below."""

import os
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


def run(program: str, subject: str, only: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = [program, *options, "--only", only, *subject.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def main(program: str) -> int:
    subject, only = os.environ.get("SUBJECT"), os.environ.get("ONLY", "*")
    jobs, failed = [(subject, only)] if subject else DEFAULT, False
    primes: list[str] = []
    for subject, only in jobs:
        result = run(program, subject, only)
        lines = [line for line in result.stdout.splitlines() if "|t|" in line]
        print(subject, *(lines or [f"not run:\n{result.stderr}"]), sep="\n  ", flush=True)
        failed |= result.returncode != 0
        primes += [line.split()[1] for line in lines]

    if not primes:
        print("Nothing was timed.  SUBJECT must name a prime or set that the build has.")
        return 1
    caught = "LEAKS" in run(program, f"field {primes[0]} 1", "mul", "--plant").stdout
    print(f"A planted branch on a secret was {'caught' if caught else 'NOT caught'}.")
    return int(failed or not caught)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
