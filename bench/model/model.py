"""Model the cycles of the vector kernels with llvm-mca, beside their floor.

A kernel is its body with every call and loop flattened, repeated back to back.  llvm-mca takes
every load for a cache hit that depends on no store, and has no front end.  The floor is the time
that the busiest execution ports need, in any order of the instructions.

avx2 is compared with the floor of the same eight items on adx.  Modelled cycles would be too high
there, since llvm-mca takes adcx and adox for one chain of carries.
"""

import argparse
import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bench.model.listing import ModelError, disassemble, run

# For ifma, llvm-mca's Sapphire Rapids is much nearer to Ice Lake hardware than its Ice Lake.
CPUS = {
    "ifma": "sapphirerapids",
    "fma": "skylake-avx512",
    "avx2": "znver3,znver2,skylake,alderlake",
}
ITEMS = 8
OLDEST_LLVM = 19
BODY = re.compile(r"velu8_(\w+)_(ifma|fma|avx2)_([^_]+)_(\w+)\.body")
WARM_UP = 2000  # instructions, several times the reorder buffer
LONG = 20000  # instructions; filling the pipeline once adds under 1% to such a kernel


@dataclass(frozen=True)
class Kernel:
    prime: str
    backend: str
    field: str
    kernel: str
    cpu: str


@dataclass(frozen=True)
class Estimate:
    instructions: int
    cycles: float
    floor: float


def find_mca() -> str:
    """The oldest usable llvm-mca, since the models change from release to release."""
    for name in [*(f"llvm-mca-{n}" for n in range(OLDEST_LLVM, OLDEST_LLVM + 30)), "llvm-mca"]:
        path = shutil.which(name)
        version = re.search(r"version (\d+)", run([path, "--version"])) if path else None
        if path and version and int(version[1]) >= OLDEST_LLVM:
            return path
    raise ModelError(f"no llvm-mca {OLDEST_LLVM} or later: install llvm-{OLDEST_LLVM}")


def analyse(mca: str, cpu: str, lines: list[str], *options: str) -> Any:  # noqa: ANN401
    command = [mca, "-mtriple=x86_64", f"-mcpu={cpu}", "-json", "-instruction-info=0", *options]
    return json.loads(run(command, "\n".join(lines) + "\n"))


def vector_port_floor(mca: str, cpu: str, lines: list[str]) -> float:
    """The lower bound from the few ports that share all vector arithmetic.  llvm-mca's own bound
    is weaker: it does not add the work for one given port to the work for any of them."""
    counts = Counter(lines)
    shared = {0, 1, 2, 3} if cpu.startswith("zn") else {0, 1, 5}
    if any("%zmm" in line for line in counts):
        shared = {0, 5}
    tables = analyse(mca, cpu, list(counts), "-instruction-tables")
    ports = [re.search(r"(?:Port|FPU?)(\d+)$", name) for name in tables["TargetInfo"]["Resources"]]
    usage = [Counter[int]() for _ in range(len(counts) + 1)]  # the last row is the total
    for cell in tables["CodeRegions"][0]["ResourcePressureView"]["ResourcePressureInfo"]:
        if port := ports[cell["ResourceIndex"]]:
            usage[cell["InstructionIndex"]][int(port[1])] += cell["ResourceUsage"]
    return sum(
        count * sum(used[port] for port in shared) / len(shared)
        for count, used in zip(counts.values(), usage, strict=False)
        if not any(used[port] for port in {1, 6} - shared)  # that work can go elsewhere
    )


def estimate(mca: str, cpu: str, lines: list[str]) -> Estimate:
    def simulate(iterations: int) -> dict[str, float]:
        report = analyse(mca, cpu, lines, f"-iterations={iterations}", "-resource-pressure=0")
        return dict(report["CodeRegions"][0]["SummaryView"])

    if not lines:
        return Estimate(0, 0, 0)
    iterations = -(-WARM_UP // len(lines))
    first = simulate(iterations)
    cycles = first["TotalCycles"]
    if len(lines) < LONG:
        cycles = (simulate(2 * iterations)["TotalCycles"] - cycles) / iterations
    floor = max(first["BlockRThroughput"], vector_port_floor(mca, cpu, lines))
    return Estimate(len(lines), round(cycles, 1), round(floor, 1))


def choose(variable: str, text: str, known: list[str]) -> set[str]:
    """The names in a comma list; all of them if it is empty."""
    names = text.split(",") if text else known
    for name in names:
        if name not in known:
            choices = ", ".join(dict.fromkeys(known))
            raise ModelError(f"{variable}: {name!r} is not one of {choices}")
    return set(names)


def select(options: argparse.Namespace) -> Iterator[tuple[Kernel, list[str] | None]]:
    objects = {tuple(path.stem.rsplit("_", 1)): path for path in options.objects}
    primes = choose("PRIME", options.prime, [name[0] for name in objects])
    backends = choose("BACKEND", options.backend, list(CPUS))
    codes = [
        disassemble(path)
        for name, path in objects.items()
        if name[0] in primes and name[-1] in backends
    ]
    found = [
        (Kernel(match[1], match[2], match[3], match[4], cpu), code, address)
        for code in codes
        for name, address in code.symbols.items()
        if (match := BODY.fullmatch(name))
        for cpu in CPUS[match[2]].split(",")
    ]
    fields = choose("FIELD", options.field, [kernel.field for kernel, *_ in found])
    names = choose("KERNEL", options.kernel, [kernel.kernel for kernel, *_ in found])
    for kernel, code, address in found:
        if kernel.field in fields and kernel.kernel in names:
            yield kernel, code.flatten(address, ITEMS)


def scalar_floor(mca: str, kernel: Kernel, objects: list[Path]) -> float | None:
    """The floor for an avx2 kernel's eight items on adx, or None if adx lacks the kernel."""
    for path in objects:
        if kernel.backend == "avx2" and path.stem == f"{kernel.prime}_adx":
            code = disassemble(path)
            address = code.symbols.get(f"velu8_{path.stem}_{kernel.field}_{kernel.kernel}.body")
            if address is not None and (lines := code.flatten(address, 1)):
                return round(ITEMS * estimate(mca, kernel.cpu, lines).floor, 1)
    return None


def report(options: argparse.Namespace) -> None:
    mca = find_mca()
    selected = dict(select(options))
    straight = {kernel: lines for kernel, lines in selected.items() if lines is not None}
    looping = list(dict.fromkeys(k.kernel for k in selected if k not in straight))
    if not straight:
        raise ModelError("the filters leave only kernels that are too long, or loop by an argument")

    def row_of(kernel: Kernel) -> dict[str, Any]:
        found = estimate(mca, kernel.cpu, straight[kernel])
        scalar = scalar_floor(mca, kernel, options.objects)
        return asdict(kernel) | asdict(found) | {"adx_floor": scalar}

    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        rows = pool.map(row_of, straight)
        tool = Path(mca).name
        if options.json:
            whole = {"method": "modelled", "tool": tool, "cpus": CPUS, "not_modelled": looping}
            print(json.dumps(whole | {"rows": list(rows)}, indent=1))
            return
        print(f"Cycles per call, modelled by {tool} and not measured.\n")
        print(
            "prime     backend field  kernel           instructions   modelled      floor  ratio"
            "  cpu             adx floor"
        )
        for row in rows:
            ratio = row["cycles"] / row["floor"] if row["floor"] else 1
            adx = f"{row['adx_floor']:.0f}" if row["adx_floor"] else "-"
            print(
                "{prime:9} {backend:7} {field:6} {kernel:17} {instructions:11} {cycles:10.0f}"
                " {floor:10.0f} {ratio:6.2f}  {cpu:14} {adx:>10}".format(
                    **row, ratio=ratio, adx=adx
                ),
                flush=True,
            )
        if looping:
            print(f"\nToo long to model, or looping by an argument: {', '.join(looping)}.")
    finally:
        pool.shutdown(cancel_futures=True)


def command_line(description: str | None, *filters: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    for name in filters:
        parser.add_argument(f"--{name}", default="", help="a comma list; by default, all")
    return parser


def run_command(
    name: str, parser: argparse.ArgumentParser, action: Callable[[argparse.Namespace], None]
) -> None:
    try:
        action(parser.parse_args())
    except (ModelError, OSError) as error:
        sys.exit(f"{name}: {error}")


def main() -> None:
    parser = command_line(__doc__, "prime", "backend", "field", "kernel")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("objects", type=Path, nargs="+", metavar="PRIME_BACKEND.so")
    run_command("model", parser, report)


if __name__ == "__main__":
    main()
