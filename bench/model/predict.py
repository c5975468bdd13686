"""Predict whole operations: each kernel's calls, times its cycles by llvm-mca.

The C glue, SHAKE256, caches and the front end are left out.  For adx and avx2 the same method can
be compared with `make bench`.
"""

import argparse
import functools
import re
from pathlib import Path

from bench.model.listing import ITEM_COUNT, POINTERS, VECTOR, ModelError, disassemble, run
from bench.model.model import CPUS, ITEMS, choose, command_line, estimate, find_mca, run_command

ASM = Path(__file__).resolve().parents[2] / "asm"
SAMPLE = 6000  # instructions; a longer routine is a loop, and goes on at the same rate
GLUE = 12  # instructions; a piece this short only sets up a call
MODELS = CPUS | {"avx2": "znver3", "adx": "znver3"}
OPERATIONS = [
    *((f"SIKE{prime}", prime, (8, 1)) for prime in ("p434", "p503", "p610", "p751")),
    *((f"SIKE{prime}_compressed", prime, (8,)) for prime in ("p434", "p610")),
    *((f"SQIsign_{prime}", prime, (8, 1)) for prime in ("p324", "p500", "p664")),
    ("ctidh512", "csidh512", (8, 1)),
    ("ctidh1024", "ctidh1024", (8, 1)),
    ("ctidh2048", "ctidh2048", (8, 1)),
    ("100057", "p_test", (1,)),
    ("321193", "p_test", (1,)),
]


class Predictor:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.mca = find_mca()
        self.cycles_of_lines = functools.cache(self.model_lines)
        self.cycles_of_kernel = functools.cache(self.model_kernel)
        lists = "".join(path.read_text(encoding="utf-8") for path in ASM.glob("*/kernels.def"))
        rows = re.findall(r"^ROW\(\w+, (\w+), (.*?)\(value, size_t", lists, re.M)
        self.size_register = {name: POINTERS[before.count("(")] for name, before in rows}

    def model_lines(self, cpu: str, lines: tuple[str, ...]) -> float:
        if len(lines) <= SAMPLE:
            # llvm-mca takes adcx and adox for one chain of carries, so scalar code gets its floor.
            found = estimate(self.mca, cpu, list(lines))
            return found.cycles if any(map(VECTOR.search, lines)) else found.floor
        middle = (len(lines) - SAMPLE) // 2
        return self.cycles_of_lines(cpu, lines[middle : middle + SAMPLE]) * len(lines) / SAMPLE

    def model_kernel(self, cpu: str, table: str, kernel: str, size: int) -> float:
        """Each routine is modelled on its own and cached, since formulas share a few routines.
        The pointer moves between calls are left out: they use ports that the routines do not."""
        name, _, layout = table.rpartition("_")
        code = disassemble(self.build / "linked" / f"{name}.so")
        body = table.removesuffix("x4") if name.endswith("_avx2") else table
        known = {ITEM_COUNT: ITEMS // 2 if "x" in layout else ITEMS}
        known |= {self.size_register[kernel]: size} if kernel in self.size_register else {}
        pieces = code.pieces(code.symbols[f"velu8_{body}_{kernel}.body"], known, 10**7)
        if pieces is None:
            raise ModelError(f"cannot follow {kernel} of {table}")
        return sum(self.cycles_of_lines(cpu, tuple(piece)) for piece in pieces if len(piece) > GLUE)

    def predict(self, backend: str, operation: str, items: int) -> tuple[float, float]:
        """Cycles for one item, in vector code and in scalar code."""
        cpu, cycles = MODELS[backend], [0.0, 0.0]
        counts = run([str(self.build / "bench/model/count"), backend, operation, str(items)])
        for table, kernel, calls, sizes in map(str.split, counts.splitlines()):
            total = float(calls) * self.cycles_of_kernel(cpu, table, kernel, 1)
            if float(sizes):
                one, two = (self.cycles_of_kernel(cpu, table, kernel, size) for size in (1, 2))
                total += (float(sizes) - float(calls)) * (two - one)
            cycles["_adx_" in table] += total
        return cycles[0], cycles[1]


def report(options: argparse.Namespace) -> None:
    predictor = Predictor(options.build)
    built = [prime for _, prime, _ in OPERATIONS if prime in options.built]
    primes = choose("PRIME", options.prime, built)
    backends = choose("BACKEND", options.backend, list(MODELS))
    models = ", ".join(f"{backend} on {cpu}" for backend, cpu in MODELS.items())
    print(f"Millions of cycles per item, modelled and not measured: {models}.\n")
    print("prime     backend operation           items   vector   scalar    total")
    for backend in (name for name in MODELS if name in backends):
        for operation, prime, counts in OPERATIONS:
            for items in counts if prime in primes else ():
                vector, scalar = (x / 1e6 for x in predictor.predict(backend, operation, items))
                label = f"{prime:9} {backend:7} {operation:19} {items:5}"
                print(f"{label} {vector:8.2f} {scalar:8.2f} {vector + scalar:8.2f}", flush=True)


def main() -> None:
    parser = command_line(__doc__, "prime", "backend")
    parser.add_argument("build", type=Path)
    parser.add_argument("built", nargs="+", metavar="PRIME")
    run_command("predict", parser, report)


if __name__ == "__main__":
    main()
