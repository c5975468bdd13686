"""Run a single-threaded x86-64 Linux program on an emulated CPU with AVX-512, in Bochs.

Standard input is read whole beforehand; the output and the exit status are passed on at the end.
The program sees only the given variables and files.  A CPU fault ends it, whatever handlers it
has, with status 128 plus the signal that Linux would send.  A timeout gives 124, and a failure of
the emulator 125.  `make bochs` builds the firmware, which is sought in $VELU8_BUILD (build).

fixes.c corrects two errors in the arithmetic of Bochs 2.7.
"""

import argparse
import os
import resource
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.emulator.image import MEMORY, MIB, SECTOR, JobError, make_job

TIMED_OUT, BROKEN = 124, 125
LOG_STDOUT, LOG_STDERR, LOG_EXIT, LOG_SIGNAL, LOG_FAULT = range(1, 6)
CYLINDERS, HEADS, TRACK = 2048, 16, 63  # a sparse file of about 1 GB
XCR0 = {"xmm": 0x03, "ymm": 0x07, "zmm": 0xE7}
PAGE_FAULT = 14
FAULTS = {
    0: ("#DE, division error", signal.SIGFPE),
    3: ("#BP, breakpoint", signal.SIGTRAP),
    6: ("#UD, illegal instruction", signal.SIGILL),
    12: ("#SS, stack fault", signal.SIGBUS),
    13: ("#GP, general protection", signal.SIGSEGV),
    PAGE_FAULT: ("#PF, page fault", signal.SIGSEGV),
    16: ("#MF, x87 exception", signal.SIGFPE),
    19: ("#XM, SIMD floating-point exception", signal.SIGFPE),
}

# Bochs insists on a display and a video ROM.  `term` is the one display in Debian's build that
# needs neither a screen nor a socket.  A low `ips` shortens the disk's delays, which the kernel
# spends polling.
CONFIGURATION = f"""
display_library: term
romimage: file=rom.bin
vgaromimage: file=video.bin
memory: guest={MEMORY // MIB}, host={MEMORY // MIB}
cpu: model={{cpu}}, ips=1000000, reset_on_triple_fault=0
clock: sync=none
plugin_ctrl: speaker=0, serial=0, parallel=0
vga: extension=none, update_freq=1
ata0-master: type=disk, path=disk.img, mode=flat, cylinders={CYLINDERS}, heads={HEADS}, spt={TRACK}
boot: disk
log: bochs.log
panic: action=fatal
info: action=ignore
"""
EMPTY_VIDEO_ROM = b"\x55\xaa\x01".ljust(SECTOR, b"\0")


def complain(message: str) -> None:
    print(f"bochs: {message}", file=sys.stderr)


def emulate(folder: Path, cpu: str, job: bytes, timeout: int) -> bool:
    """Run the job on a disk in the folder.  False if the time ran out."""
    bochs = shutil.which("bochs-bin") or shutil.which("bochs")
    if not bochs:
        raise JobError("not installed: install the packages bochs and bochs-term")
    rom = Path(os.environ.get("VELU8_BUILD", "build")) / "bochs" / "rom.bin"
    if not rom.is_file():
        raise JobError(f"{rom} is missing: run `make bochs`, or set VELU8_BUILD")
    shutil.copy(rom, folder)
    shutil.copy(rom.with_name("fixes.so"), folder)
    (folder / "video.bin").write_bytes(EMPTY_VIDEO_ROM)
    (folder / "bochsrc").write_text(CONFIGURATION.format(cpu=cpu))
    with (folder / "disk.img").open("wb") as disk:
        disk.write(job)
        disk.truncate(CYLINDERS * HEADS * TRACK * SECTOR)

    def limit_cpu_time() -> None:  # so that Bochs ends even if this process is killed
        if resource.getrlimit(resource.RLIMIT_CPU)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_CPU, (timeout + 5, timeout + 5))

    with (folder / "console.log").open("wb") as console:
        try:
            subprocess.run(
                [bochs, "-q", "-f", "bochsrc"],
                input=b"continue\nquit\n",  # for builds that start in their debugger
                stdout=console,
                stderr=console,
                cwd=folder,
                env={**os.environ, "TERM": "vt100", "LD_PRELOAD": "./fixes.so"},
                timeout=timeout,
                preexec_fn=limit_cpu_time,
                check=False,  # its status is 1 even after an orderly shutdown
            )
        except subprocess.TimeoutExpired:
            return False
    return True


def ending(kind: int, data: bytes) -> int:
    """Explain the log's last record and return the status for it."""
    value = int.from_bytes(data[:8], "little")
    if kind == LOG_EXIT:
        return value & 255
    if kind == LOG_SIGNAL:
        complain(f"the program raised signal {value}")
        return 128 + value
    vector, rip, address = struct.unpack("<3Q", data)
    name, number = FAULTS.get(vector, ("exception", signal.SIGSEGV))
    access = f", address {address:#x}" if vector == PAGE_FAULT else ""
    complain(f"{name} (vector {vector}) at RIP {rip:#x}{access}")
    return 128 + number


def replay(disk: Path, start: int) -> int | None:
    """Pass on the program's output.  Returns its status, or None if it never ended."""
    with disk.open("rb") as log:
        log.seek(start)
        while any(head := log.read(8)):
            kind, size = struct.unpack("<II", head)
            data = log.read(size)
            log.seek(-log.tell() % SECTOR, os.SEEK_CUR)
            if kind not in (LOG_STDOUT, LOG_STDERR):
                return ending(kind, data)
            stream = sys.stdout.buffer if kind == LOG_STDOUT else sys.stderr.buffer
            stream.write(data)
            stream.flush()
    return None


def run(options: argparse.Namespace) -> int:
    stdin = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    argv, xcr0 = [options.program, *options.args], XCR0[options.registers]
    job = make_job(argv, dict(options.env), options.file, stdin, xcr0)
    with tempfile.TemporaryDirectory(prefix="velu8-bochs-") as name:
        folder = Path(name)
        in_time = emulate(folder, options.cpu, job, options.timeout)
        status = replay(folder / "disk.img", len(job))
        if status is not None:
            return status
        if not in_time:
            complain(f"timeout: the program did not exit within {options.timeout} s")
            return TIMED_OUT
        complain("the emulator stopped before the program exited; its last words:")
        for log in sorted(folder.glob("*.log")):
            print(*log.read_text(errors="replace").splitlines()[-12:], sep="\n", file=sys.stderr)
        return BROKEN


def variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def seconds(text: str) -> int:
    if not 0 < int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"{text} is not between 1 and 1000000")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--cpu", choices=["tigerlake", "corei7_skylake_x"], default="tigerlake")
    parser.add_argument("--registers", choices=XCR0, default="zmm", help="that the OS enables")
    parser.add_argument("--env", type=variable, action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--file", action="append", default=[], metavar="PATH")
    parser.add_argument("--timeout", type=seconds, default=3600, help="default: %(default)s s")
    parser.add_argument("program")
    parser.add_argument("args", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, and tidies
    try:
        return run(options)
    except (JobError, OSError) as error:
        complain(str(error))
        return BROKEN


if __name__ == "__main__":
    sys.exit(main())
