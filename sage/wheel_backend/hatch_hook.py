"""hatchling's build hook: compiles the library for a wheel, and lists the files of the sdist."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY = "libvelu8.so"
# An unpacked sdist has no repository to ask, so it carries the list of its files.
MANIFEST = "MANIFEST"

# Each tool: the variable that names it, its default, and its Debian package.
TOOLS = (("MAKE", "make", "make"), ("CC", "cc", "gcc"), ("NASM", "nasm", "nasm"))
# Through these, a make that runs pip would pass its own variables to ours.
OUTER_MAKE = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "MAKEOVERRIDES")


def command_of(variable: str, default: str) -> list[str]:
    return shlex.split(os.environ.get(variable, "").strip() or default)


def require_tools() -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64" or sys.maxsize < 2**32:
        raise SystemExit("velu8 needs Linux on x86-64, and a 64-bit Python")
    for variable, default, package in TOOLS:
        if not shutil.which(command := command_of(variable, default)[0]):
            raise SystemExit(
                f"velu8 needs {default} to build, and '{command}' was not found.  Install it "
                f"(on Debian and Ubuntu: apt install {package}), or set {variable} to its path."
            )


def build_library(root: Path, folder: Path) -> Path:
    """Builds outside the source tree, which may be read-only or hold another build.  make runs
    among links to the sources, so it never sees the folder's name, which may hold a space."""
    require_tools()
    for source in root.iterdir():
        if source.name != "build":
            (folder / source.name).symlink_to(source)
    environment = {name: value for name, value in os.environ.items() if name not in OUTER_MAKE}
    environment["PYTHON"] = shlex.quote(sys.executable)
    command = [*command_of("MAKE", "make"), "-s", "BUILD=build", f"build/{LIBRARY}"]
    if subprocess.run(command, cwd=folder, env=environment, check=False).returncode:
        raise SystemExit("velu8: make failed, for the reason above")
    return folder / "build" / LIBRARY


def platform_tag(library: bytes) -> str:
    """From the newest version of glibc that the library's string table names (PEP 600)."""
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", library)]
    if b"\0GLIBC_ABI_DT_RELR\0" in library:  # from ld -z pack-relative-relocs
        minors.append(36)
    return f"manylinux_2_{max(minors)}_x86_64" if minors else "linux_x86_64"


def source_names(root: Path) -> list[str]:
    if (root / MANIFEST).exists():
        return (root / MANIFEST).read_text().splitlines()
    if not (root / ".git").exists():
        raise SystemExit("velu8: a source archive is made from a git checkout, or from another")
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True)
    return [name for name in listing.split("\0") if (root / name).is_file()]


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.temporary = TemporaryDirectory(prefix="velu8-")
        root, folder = Path(self.root), Path(self.temporary.name)
        if self.target_name == "sdist":
            names = source_names(root)
            (folder / MANIFEST).write_text("".join(f"{name}\n" for name in names))
            build_data["force_include"] |= {str(root / name): name for name in names}
            build_data["force_include"][str(folder / MANIFEST)] = MANIFEST
            return
        library = build_library(root, folder)
        if version == "editable":
            installed = root / "sage/velu8" / LIBRARY
            installed.unlink(missing_ok=True)  # a running program keeps the one that it has mapped
            shutil.copy(library, installed)
        else:
            build_data["force_include"][str(library)] = f"velu8/{LIBRARY}"
            # ctypes ties the package to no one Python.
            build_data["tag"] = f"py3-none-{platform_tag(library.read_bytes())}"
            build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.temporary.cleanup()
