"""Runs the examples of a page of the docs."""

import re
import shlex

from runs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each code block: its language, the file last named before it, and its text."""
    text, start = (ROOT / page).read_text(encoding="utf-8"), 0
    for block in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.S | re.M):
        names = re.findall(r"`([\w/-]+\.(?:py|yaml))`", text[start : block.start()])
        yield block[1], names[-1] if names else None, block[2]
        start = block.end()


def save_files(page, write):
    for language, name, text in blocks(page):
        if name and language in ("python", "yaml"):
            write(name, text)


def commands(page):
    """The arguments of each `cardcore` command in a block marked `sh`."""
    for language, _, text in blocks(page):
        for line in text.replace("\\\n", " ").splitlines() if language == "sh" else ():
            if line.startswith("cardcore "):
                yield shlex.split(line, comments=True)[1:]
