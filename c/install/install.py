"""Installs the libraries, the headers and the files for pkg-config and CMake, or removes them.

Usage: install.py install|uninstall BUILD SONAME VERSION

The folders come from VELU8_DESTDIR, VELU8_PREFIX, VELU8_LIBDIR and VELU8_INCLUDEDIR.
"""

import contextlib
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent / "include"


def folder(variable: str) -> Path:
    """Where the files will be once they are in use.  An empty PREFIX is the root."""
    return Path(os.path.abspath(os.path.expanduser(os.environ[f"VELU8_{variable}"] or "/")))


def for_pkg_config(path: Path, prefix: Path | None = None) -> str:
    """From ${prefix} where it can be, so that a moved tree works with --define-prefix."""
    if prefix and path.is_relative_to(prefix):
        return "${prefix}/" + for_pkg_config(path.relative_to(prefix))
    return re.sub(r"""([\s"'\\#])""", r"\\\1", str(path))


def for_cmake(path: str) -> str:
    return re.sub(r'(["\\$])', r"\\\1", path)


@dataclass(frozen=True)
class Link:
    target: str


def contents(build: Path, soname: str, version: str) -> dict[Path, Path | Link]:
    """The source of each installed file.  A source named *.in is a template."""
    lib, shared = folder("LIBDIR"), f"libvelu8.so.{version}"
    return {
        **{folder("INCLUDEDIR") / h.relative_to(HEADERS): h for h in HEADERS.rglob("*.h")},
        lib / "libvelu8.a": build / "libvelu8.a",
        lib / shared: build / "libvelu8.so",
        lib / soname: Link(shared),
        lib / "libvelu8.so": Link(soname),
        lib / "pkgconfig/velu8.pc": HERE / "velu8.pc.in",
        **{lib / "cmake/velu8" / template.stem: template for template in HERE.glob("*.cmake.in")},
    }


def filled(template: Path, soname: str, version: str) -> bytes:
    prefix, lib, include = map(folder, ("PREFIX", "LIBDIR", "INCLUDEDIR"))
    values = {
        "SONAME": soname,
        "VERSION": version,
        "PREFIX": for_pkg_config(prefix),
        "LIBDIR": for_pkg_config(lib, prefix),
        "INCLUDEDIR": for_pkg_config(include, prefix),
        "CMAKE_LIBDIR": for_cmake(str(lib)),
        "CMAKE_INCLUDEDIR": for_cmake(str(include)),
        "LIBDIR_TO_INCLUDEDIR": for_cmake(os.path.relpath(include, lib)),
    }
    return os.fsencode(re.sub(r"@(\w+)@", lambda name: values[name[1]], template.read_text()))


def staged(path: Path) -> Path:
    return Path(os.path.expanduser(os.environ["VELU8_DESTDIR"]) + str(path))


def install(build: Path, soname: str, version: str) -> None:
    os.umask(0o022)
    for path, source in contents(build, soname, version).items():
        target = staged(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # a running program keeps the library that it has mapped
        if isinstance(source, Link):
            target.symlink_to(source.target)
        elif source.suffix == ".in":
            target.write_bytes(filled(source, soname, version))
        else:
            target.write_bytes(source.read_bytes())
            target.chmod(0o755 if source.suffix == ".so" else 0o644)
        print(f"Installed {target}")


def uninstall(build: Path, soname: str, version: str) -> None:
    for target in map(staged, contents(build, soname, version)):
        if os.path.lexists(target):
            target.unlink()
            print(f"Removed {target}")
    for own in (folder("INCLUDEDIR") / "velu8", folder("LIBDIR") / "cmake/velu8"):
        with contextlib.suppress(OSError):  # absent, or holding another's files
            staged(own).rmdir()


if __name__ == "__main__":
    action = {"install": install, "uninstall": uninstall}[sys.argv[1]]
    try:
        action(Path(sys.argv[2]), *sys.argv[3:])
    except OSError as error:
        sys.exit(f"cannot {sys.argv[1]} {error.filename}: {error.strerror}; see PREFIX and DESTDIR")
