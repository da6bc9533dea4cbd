"""Escapes users' text for terminals, spreadsheets and shells."""

import os
import re
import shlex
import subprocess

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029]")


def printable(text: str, lines: bool = False) -> str:
    """Escape control characters, so that text cannot drive a terminal.

    `lines` keeps line breaks.
    """

    def spell(found: re.Match[str]) -> str:
        return found[0] if lines and found[0] in "\n\t" else ascii(found[0])[1:-1]

    return _CONTROL.sub(spell, text)


def cell(text: str) -> str:
    """Escape text for a CSV cell, so that a spreadsheet does not run it as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def command(*words: object) -> str:
    """Return a command line, quoted so that it can be pasted into a shell."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
