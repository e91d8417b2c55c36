"""Checks that the pinned install needs no compiler, on each system and Python that we claim: `make wheels`.

pip reads a requirement's marker by the machine that it runs on, whatever `--platform` says. So this walks the
requirements itself, as each target would, and has pip fetch every one as a wheel.
"""

import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# Each system's `sys_platform`, `platform_system`, `platform_machine`, and wheel tags.
SYSTEMS = {
    "Linux, x86-64": ("linux", "Linux", "x86_64", "manylinux_2_28_x86_64 manylinux2014_x86_64"),
    "Linux, Arm": ("linux", "Linux", "aarch64", "manylinux_2_28_aarch64 manylinux2014_aarch64"),
    "macOS, Intel": ("darwin", "Darwin", "x86_64", "macosx_13_0_x86_64"),
    "macOS, Apple silicon": ("darwin", "Darwin", "arm64", "macosx_14_0_arm64"),
    "Windows, x86-64": ("win32", "Windows", "AMD64", "win_amd64"),
}


class Target:
    def __init__(self, python: str, system: str, folder: Path) -> None:
        platform, name, machine, tags = SYSTEMS[system]
        self._folder = folder
        self._options = [f"--python-version={python}", *(f"--platform={tag}" for tag in tags.split())]
        self._environment = {
            "python_version": python,
            "python_full_version": f"{python}.0",
            "os_name": "nt" if name == "Windows" else "posix",
            "sys_platform": platform,
            "platform_system": name,
            "platform_machine": machine,
        }
        lines = (
            line.partition("#")[0] for line in (ROOT / "deploy/requirements.txt").read_text().splitlines()
        )
        self._pins = {_name(each): each for each in self._applying(filter(str.strip, lines), set())}

    def fault(self, wanted: list[str]) -> str | None:
        """Why these cannot be installed from pinned wheels, if they cannot."""
        level, seen = self._applying(wanted, set()), set()
        while level := [each for each in level if str(each) not in seen]:
            seen |= set(map(str, level))
            if unpinned := [each.name for each in level if _name(each) not in self._pins]:
                return f"{unpinned[0]} is not pinned"
            asked = [f"{each.name}{each.specifier & self._pins[_name(each)].specifier}" for each in level]
            command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            done = subprocess.run(
                [*command, f"--dest={self._folder}", *self._options, *asked], capture_output=True, text=True
            )
            if done.returncode:
                return [line for line in done.stderr.splitlines() if line.startswith("ERROR")][-1]
            level = [needed for each in level for needed in self._applying(self._needs(each), each.extras)]
        return None

    def _needs(self, requirement: Requirement) -> list[str]:
        [wheel] = [
            each
            for each in self._folder.iterdir()
            if canonicalize_name(each.name.split("-")[0]) == _name(requirement)
        ]
        [metadata] = [
            each / "METADATA" for each in zipfile.Path(wheel).iterdir() if each.name.endswith(".dist-info")
        ]
        return message_from_bytes(metadata.read_bytes()).get_all("Requires-Dist", [])

    def _applying(self, lines: Iterable[str], extras: set[str]) -> list[Requirement]:
        return [
            each
            for each in map(Requirement, lines)
            if not each.marker
            or any(each.marker.evaluate(self._environment | {"extra": extra}) for extra in {"", *extras})
        ]


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def main() -> int:
    project, failures = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"], 0
    for system in SYSTEMS:
        for python in PYTHONS:
            with tempfile.TemporaryDirectory() as folder:
                target = Target(python, system, Path(folder))
                fault = target.fault(project["dependencies"])
                timelock = "no" if target.fault(project["optional-dependencies"]["timelock"]) else "yes"
            print(f"{system}, Python {python}: {fault or 'ok'}; timelock: {timelock}", flush=True)
            failures += bool(fault)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
