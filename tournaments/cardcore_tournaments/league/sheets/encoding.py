"""Decodes a sheet, and refuses one whose code page would have to be guessed.

Statistics cannot tell code pages apart in a few names: the bytes of `Kovač` are also `Kovaè`.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from warnings import warn

from cardcore import InputError
from cardcore_tournaments.league.sheets.headings import SPELLINGS

MAX_BYTES = 5_000_000
_PAGES = [f"cp{page}" for page in (1252, 1250, 1251, *range(1253, 1258), 932, 936, 949, 950)]
_ADVICE = "Save it as 'CSV UTF-8'."
_VOWEL, _CONSONANT = "[aeiouáéíóúý]", "[bcdfghj-np-tv-z]"
# This matches the letters that the Latin code pages share, and other accented letters in the
# positions where Western European languages use them.
_WESTERN = re.compile(
    rf"[àáâäåçéëíîóôöúüß’´–]|ã[oe]|õe|ñ(?={_VOWEL})|(?<=[aeo])[ïû]|(?<!{_CONSONANT})[šž]|œu"
    rf"|(?<![aeou])[èê](?={_CONSONANT}{{1,3}}e|[as]\b|qu)|(?<={_CONSONANT})ò\b"
    rf"|(?<!{_VOWEL})[æèòø](?={_CONSONANT})"
)


class Decoded(NamedTuple):
    """Holds a file's text, with any byte order mark, so that encoding it restores the file."""

    text: str
    encoding: str
    is_assumed: bool = False
    """Whether the encoding is a guess. If so, names must pass `require_western` before use."""


def read_text(path: Path, known_names: Iterable[str]) -> Decoded:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // 10**6} MB for a roster.")
    if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook. Save it as CSV.")
    encoding = json.detect_encoding(raw).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if raw[0] == 0xFF else "-be"
    with suppress(UnicodeDecodeError):
        return Decoded(raw.decode(encoding), encoding)
    return _in_code_page(raw, path, _words(" ".join([SPELLINGS, *known_names])))


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{2,}", unicodedata.normalize("NFC", text).lower())
    return {word for word in words if not word.isascii()}


def _in_code_page(raw: bytes, path: Path, known: set[str]) -> Decoded:
    """Decode a file in the code page in which it spells the most known words."""
    pages: dict[str, str] = {}
    for page in _PAGES:
        with suppress(UnicodeDecodeError):
            pages.setdefault(raw.decode(page), page)
    hits = {text: len(known & _words(text)) for text in pages}
    best = [text for text in pages if hits[text] == max(hits.values())]
    is_proven = len(best) == 1 and hits[best[0]] > 0
    if not best or b"\0" in raw or not (is_proven or pages[best[0]] == "cp1252"):
        raise InputError(f"{path} is not in UTF-8, and its encoding is unclear. {_ADVICE}")
    page = pages[best[0]]
    advice = "If any letters look wrong, save it as UTF-8."
    name = page.replace("cp", "Windows-")
    warn(f"{path} is not in Unicode, and was read as {name}. {advice}", UnicodeWarning, 1)
    return Decoded(best[0], page, not is_proven)


def require_western(text: str, where: str) -> None:
    """Refuse a name that was read as Windows-1252, unless it is spelt as Western names are."""
    rest = _WESTERN.sub("", text.lower())
    # Other scripts come out as runs of accented letters, and a Mac's é as a capital.
    if not rest.isascii() or re.search("[À-ÿ]{4}|[a-z][À-ÞŠŽ]|(?<!\\S)[À-ÿ]{2,}(?!\\S)", text):
        raise InputError(
            f"{where}: The file is not in UTF-8, and its encoding is unclear: in Windows-1252 this "
            f"line has '{text}'. {_ADVICE}"
        )
