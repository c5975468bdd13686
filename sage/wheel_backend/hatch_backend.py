"""hatchling's backend, but pip's --config-settings reach make, as environment variables."""

import os

import hatchling.build
from hatchling.build import *  # noqa: F403

SETTINGS = ("PRIMES", "RUNTIME_PRIMES", "BACKENDS", "CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "NASM")

Settings = dict[str, str | list[str]] | None


def _export(settings: Settings) -> None:
    for name, value in (settings or {}).items():
        if name not in SETTINGS:
            raise SystemExit(f"velu8: no setting is called {name}; use {', '.join(SETTINGS)}")
        os.environ[name] = value if isinstance(value, str) else " ".join(value)


def build_wheel(  # type: ignore[no-redef]
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _export(config_settings)
    return hatchling.build.build_wheel(wheel_directory, None, metadata_directory)


def build_editable(  # type: ignore[no-redef]
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _export(config_settings)
    return hatchling.build.build_editable(wheel_directory, None, metadata_directory)
