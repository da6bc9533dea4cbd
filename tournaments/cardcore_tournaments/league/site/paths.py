"""Removes the paths of the league's machine from the messages, tracebacks and output of a bot."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote

import cardcore
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.league.records.catalogue import Version

_KNOWN = "\ufdd0"
"""Stands for a known folder while a text is scrubbed. Unicode reserves it for such uses."""
# A backslash that starts an escape is no separator. JSON may escape a slash, and a URL encodes it.
_SEPARATOR = r"""(?:\\*+/|%2[Ff]|%5[Cc]|\\++(?![ux][0-9a-f]{2}|U000|["']))"""
_START = (
    rf"(?:{_KNOWN}|(?<![\w./\\…)\]])(?:(?:file:/*)?[A-Za-z]:(?=[/\\])|(?:file://)?(?=\\*/|%2F)))"
)
_QUOTED = r"""(?:[^"'\n]|(?<=\w)'(?=\w))"""
_ABOVE = (
    rf"(?:{_START}(?=(?!//){_SEPARATOR}\S){_QUOTED}{{0,500}}?"
    rf"""|(?<![^\s"'(=])(?:[^\s"'(=]{{0,500}}?{_SEPARATOR})?)"""
)
"""Matches the folders above some name, as an absolute path or as a relative one."""
_LIBRARIES = [
    re.compile(rf"{_ABOVE}{folder}{_SEPARATOR}")
    for folder in ("(?:site|dist)-packages", r"lib(?:64)?/python3\.\d+t?")
]
_ABSOLUTE = re.compile(
    # Between quotes, a path may hold spaces.
    rf"""(?<=["']){_START}(?:{_SEPARATOR}(?![\s/]){_QUOTED}+?)?(?<=[^"'])(?=\\*["'](?!\w))"""
    rf"""|{_START}(?:{_SEPARATOR}(?![\s/\d])(?:[^\s"',;:()<>\]]|(?<=\w)'(?=\w))+)|{_KNOWN}"""
)
# A long traceback loses its start, and long output its middle. Either may cut through a path.
_CUT = re.compile(r'\A[^"\n]*[/\\](?=[^"\n]*", line \d)|(?<=\n…\n)[^\n]*[/\\]')
_LONGEST_SOURCE = 1_000_000


def _in_any_encoding(path: str) -> str:
    """Return a pattern for a path as it is, or as `repr`, `ascii`, JSON or a URL spells it."""

    def spellings(char: str) -> str:
        if char in "/\\":
            return _SEPARATOR
        if char.isascii() and char.isalnum():
            return char
        data = os.fsencode(char)
        escaped = (ascii(char)[1:-1], json.dumps(char)[1:-1], repr(data)[2:-1], quote(data))
        forms = {re.escape(form).replace(r"\\", r"\\+") for form in (char, *escaped)}
        # A shell, and `repr` for a quote, put a backslash in front.
        return rf"(?:{'|'.join(sorted(forms))}|\\+{re.escape(char)})"

    return "".join(map(spellings, path))


@cache
def _known_folders(*places: str) -> re.Pattern[str]:
    """Match these folders and those above them, apart from such top-level ones as `/home`."""
    paths = (
        Path(spell(place)) for place in places for spell in (os.path.abspath, os.path.realpath)
    )
    folders = {str(own) for path in paths for own in (path, *path.parents) if own.parts[2:]}
    patterns = map(_in_any_encoding, sorted(folders, key=len, reverse=True))
    return re.compile(rf"(?:file://)?(?:{'|'.join(patterns) or '(?!)'})(?![\w-]|\.\w)")


class PathScrubber:
    """Rewrites the texts about one version, so that they hold no path of the league's machine.

    The version's own files get their paths within the hand-in, and a library's files their paths
    within the library. Any other absolute path is cut to its file name, unless the hand-in's own
    code spells it out.
    """

    def __init__(self, league: Path, version: Version) -> None:
        self._home = league / version.copy if version.copy else None
        installed = sys.prefix, sys.base_prefix, os.path.dirname(cardcore.__file__)
        self._known = _known_folders(
            os.path.abspath(league), os.getcwd(), os.path.expanduser("~"), *installed
        )
        # The league may have been moved since it played, so its copy is recognised anywhere.
        # Outside the sandbox, a notebook works in a folder that is named after the machine.
        own = [_in_any_encoding(version.copy)] * bool(version.copy)
        own.append(r"""cardcore-notebook-[^\s/\\"']+""")
        self._own = re.compile(rf"{_ABOVE}(?:{'|'.join(own)})({_SEPARATOR})?")

    def __call__(self, text: str) -> str:
        text = self._known.sub(_KNOWN, _CUT.sub("", text))
        text = self._own.sub(lambda found: "" if found[1] else ".", text)
        for library in _LIBRARIES:
            text = library.sub("", text)
        return _ABSOLUTE.sub(self._shortened, text).replace(_KNOWN, "…")

    def _shortened(self, found: re.Match[str]) -> str:
        *folders, name = re.split(_SEPARATOR, path := found[0])
        is_word = folders == [""]
        if is_word or any(re.sub(r"\\+", r"\\", path) in source for source in self._sources):
            return path
        return f"…/{name}" if folders and re.search(r".\.\w", name) else "…"

    @cached_property
    def _sources(self) -> list[str]:
        return [re.sub(r"\\+", r"\\", source) for source in self._read_sources()]

    def _read_sources(self) -> Iterator[str]:
        for file in archives.walk(self._home) if self._home else ():
            with suppress(OSError):
                if file.suffix == ".py" and file.stat().st_size < _LONGEST_SOURCE:
                    yield file.read_text("utf-8", "replace")
