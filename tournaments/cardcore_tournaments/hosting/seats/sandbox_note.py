"""Decides whether the sandbox may have caused a fault, and words the note that says so."""

import re

from cardcore import Fault

_REFUSALS = re.compile(
    "No such file|No module|Permission denied|Operation not permitted|Read-only file system"
    "|(?:[Nn]etwork|[Hh]ost) (?:is )?unreachable|name resolution|No space left|File too large"
    "|temporarily unavailable|start new thread|No such process|getpw(?:uid|nam)"
    r"|\b(?:ENOENT|EACCES|EPERM|EROFS|ENETUNREACH|EAI_AGAIN|ENOSPC|EAGAIN|MODULE_NOT_FOUND)\b"
)
# Of all KeyErrors, only that of `os.environ` points to the sandbox.
_NO_VARIABLE = re.compile(r'(?:<frozen os>|[/\\]os\.py)", line \d+, in __getitem__')
_NOTE = (
    "Note: this bot ran in a sandbox. It can read its own files and the installed packages, and "
    "write in its own folder and in /tmp, up to a limit. It has no network, no other files or "
    "environment variables, and a limit on processes and threads.\n"
)


def sandbox_note(complaint: str, traceback: str) -> str:
    """Return a note on the sandbox if an error looks like one of its refusals, or else nothing."""
    is_refusal = _REFUSALS.search(complaint) or _NO_VARIABLE.search(complaint + traceback)
    return _NOTE if is_refusal else ""


def without_needless_note(fault: Fault) -> str:
    """Return a fault's traceback, without a stored note that blames the sandbox wrongly."""
    complaint = fault.message + fault.output * (fault.kind == "crash")
    is_due = sandbox_note(complaint, fault.traceback)
    return fault.traceback if is_due else fault.traceback.replace(_NOTE, "")
