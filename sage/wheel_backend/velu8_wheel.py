"""The build backend that pip calls (PEP 517): it runs make, and packs the library with the package.

It needs only the standard library, so an install fetches nothing.  Each of SETTINGS comes from
pip's --config-settings, or else from the environment."""

import base64
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent.parent
PACKAGE = ROOT / "sage" / "velu8"
SOURCES = "Makefile README.md pyproject.toml .ci asm bench c docs examples sage sched tests"
SETTINGS = ("PRIMES", "CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "NASM")

# ctypes ties the package to no one Python, and the library ties it to this platform.
TAG = "py3-none-linux_x86_64"

# Each tool: the variable that names it, its default, and its Debian package.
TOOLS = (("MAKE", "make", "make"), ("CC", "cc", "gcc"), ("NASM", "nasm", "nasm"))

Settings = dict[str, str | list[str]] | None


def _version() -> str:
    header = (ROOT / "c/include/velu8/core.h").read_text(encoding="utf-8")
    (version,) = re.findall(r'^#define VELU8_VERSION "(.+)"', header, re.MULTILINE)
    return str(version)


def _stem() -> str:
    return f"velu8-{_version()}"


def _metadata() -> bytes:
    fields = {
        "Metadata-Version": "2.2",
        "Name": "velu8",
        "Version": _version(),
        "Summary": "Isogenies and the CSIDH group action on x86-64, for Python and SageMath",
        "Requires-Python": ">=3.10",
        "Classifier": "Typing :: Typed",
        "Description-Content-Type": "text/markdown",
    }
    head = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"{head}\n".encode() + (ROOT / "docs/python.md").read_bytes()


def _environment(settings: Settings) -> dict[str, str]:
    """Those of a make that runs pip would reach ours through MAKEFLAGS, and override PRIMES."""
    inherited = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "MAKEOVERRIDES")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    for name, value in (settings or {}).items():
        if name not in SETTINGS:
            raise SystemExit(f"velu8: no setting is called {name}; use {', '.join(SETTINGS)}")
        environment[name] = value if isinstance(value, str) else " ".join(value)
    return environment


def _require_tools(environment: dict[str, str]) -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64" or sys.maxsize < 2**32:
        raise SystemExit("velu8 needs Linux on x86-64, and a 64-bit Python")
    for variable, default, package in TOOLS:
        command = shlex.split(environment.get(variable, "").strip() or default)[0]
        if not shutil.which(command, path=environment.get("PATH")):
            raise SystemExit(
                f"velu8 needs {default} to build, and '{command}' was not found.  Install it "
                f"(on Debian and Ubuntu: apt install {package}), or set {variable} to its path."
            )


def _library(settings: Settings) -> bytes:
    """Builds outside the source tree, which may be read-only or hold another build.  make runs
    among links to the sources, so it never sees the folder's name, which may hold a space."""
    environment = _environment(settings)
    _require_tools(environment)
    with TemporaryDirectory(prefix="velu8-") as folder:
        for source in SOURCES.split():
            Path(folder, source).symlink_to(ROOT / source)
        make = shlex.split(environment.get("MAKE", "").strip() or "make")
        command = [*make, "-s", "BUILD=build", "build/libvelu8.so"]
        environment["PYTHON"] = shlex.quote(sys.executable)
        if subprocess.run(command, cwd=folder, env=environment, check=False).returncode:
            raise SystemExit("velu8: make failed, for the reason above")
        return Path(folder, "build/libvelu8.so").read_bytes()


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def _dist_info() -> dict[str, bytes]:
    wheel = f"Wheel-Version: 1.0\nGenerator: velu8\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    info = f"{_stem()}.dist-info"
    return {f"{info}/METADATA": _metadata(), f"{info}/WHEEL": wheel.encode()}


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    for name, data in _dist_info().items():
        path = Path(metadata_directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return f"{_stem()}.dist-info"


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    sources = [*sorted(PACKAGE.glob("*.py")), PACKAGE / "py.typed"]
    files = {f"velu8/{path.name}": path.read_bytes() for path in sources}
    files |= {"velu8/libvelu8.so": _library(config_settings)} | _dist_info()
    record = f"{_stem()}.dist-info/RECORD"
    files[record] = "".join([*map(_record, files, files.values()), f"{record},,\n"]).encode()

    name = f"{_stem()}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for member, data in files.items():
            entry = zipfile.ZipInfo(member)  # with a fixed date
            entry.external_attr = (0o100755 if member.endswith(".so") else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    def wanted(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return None if re.search(r"/(__pycache__|\.\w+_cache)$", entry.name) else entry

    name = f"{_stem()}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as sdist, TemporaryDirectory() as folder:
        (info := Path(folder, "PKG-INFO")).write_bytes(_metadata())
        for path in (info, *(ROOT / source for source in SOURCES.split())):
            sdist.add(path, f"{_stem()}/{path.name}", filter=wanted)
    return name
