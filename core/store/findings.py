"""What `playhall doctor` finds, in words for an operator."""

import os
import shlex
import stat
from enum import Enum
from pathlib import Path

from core.frozen import frozen


class Verdict(Enum):
    OK = "ok"
    SKIPPED = "skip"
    WARNING = "warn"
    FAILED = "FAIL"


@frozen
class Finding:
    verdict: Verdict
    subject: str
    text: str
    fix: str = ""  # Empty if there is nothing to do, or if `text` says what.


def exposure(subject: str, path: Path) -> Finding | None:
    """A failure if others can open this file of secrets. Windows has no such modes."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if os.name == "nt" or not mode & (stat.S_IRWXG | stat.S_IRWXO):
        return None
    text = f"{path} is open to other users (mode {mode:o})."
    return Finding(Verdict.FAILED, subject, text, f"chmod 600 {shlex.quote(str(path))}")
