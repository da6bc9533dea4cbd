"""Reads the names in a zip, which Windows writes in a code page without saying which."""

import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress

STANDARD_PAGE = "cp437"
_PAGES = (
    *(STANDARD_PAGE, "cp850", "cp852", "cp857", "cp866", "cp737", "cp775", "cp862", "cp720"),
    *("gbk", "cp950", "cp932", "cp949", "cp874", *(f"cp{page}" for page in range(1250, 1259))),
)
_UTF_8, _UNICODE_PATH = 0x800, 0x7075


def stated_name(member: zipfile.ZipInfo) -> str | None:
    """Return a member's name, or None if it is in a code page."""
    if member.flag_bits & _UTF_8:
        return member.filename
    raw, extra = _raw_name(member), member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        # Info-ZIP's field holds a version, the checksum of the plain name, and the name in UTF-8.
        if kind == _UNICODE_PATH and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(raw)):
            raw = extra[9 : 4 + size] or raw
        extra = extra[4 + size :]
    # macOS writes UTF-8 without saying so.
    with suppress(UnicodeError):
        return raw.decode()
    return None


def _raw_name(member: zipfile.ZipInfo) -> bytes:
    return member.orig_filename.encode(STANDARD_PAGE)


def name_in(member: zipfile.ZipInfo, page: str) -> str:
    return _raw_name(member).decode(page, "replace")


def words_in(texts: Iterable[bytes]) -> set[str]:
    """Return the words of some code that are not ASCII."""
    escape = re.compile(r"\\u([0-9a-fA-F]{4})")
    decoded = (text.decode(errors="replace") for text in texts)
    return _words(escape.sub(lambda found: chr(int(found[1], 16)), text) for text in decoded)


def _words(texts: Iterable[str]) -> set[str]:
    own = (unicodedata.normalize("NFC", text) for text in texts if not text.isascii())
    return {word for text in own for word in re.findall(r"[^\W\d_]+", text) if not word.isascii()}


def code_page(members: Collection[zipfile.ZipInfo], words: set[str]) -> str | None:
    """Return the code page in which the members have the names that the bot's code uses, if any."""

    def fit(page: str) -> int:
        return sum(map(len, words & _words(name_in(member, page) for member in members)))

    return best if fit(best := max(_PAGES, key=fit)) else None
