"""Lists the files of a folder or a zip in the same form, checks their limits, and writes them."""

import hashlib
import io
import os
import re
import stat
import time
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardcore import InputError
from cardcore.model.atomic import drafting
from cardcore_tournaments.entries.files import platforms, zip_names

MAX_FILES, MAX_MEGABYTES, MAX_NESTING = 2000, 200, 4
"""The limits for one hand-in: its file count, its unpacked size, and the nesting of its zips."""
MAX_CLASS_MEGABYTES = 4000
EMPTY_FOLDER = ".keep"
"""The name of the file that stands for an empty folder, such as one for a bot's logs."""
_LONGEST_NAME, _DEEPEST = 200, 30
_CLUTTER = {"__macosx", "__pycache__", "site-packages", "thumbs.db", "desktop.ini"}
_ENCRYPTED = 0x1
_NO_YEAR = 1980
"""The earliest year that a zip can store. Programs write it when they have no time to record."""
_TEXTS, _LONGEST_TEXT = (".py", ".ipynb", ".json", ".yaml", ".yml", ".toml"), 5_000_000


class Unusable(InputError):
    """Raised with the reason why a hand-in cannot be entered, and what to do about it.

    A league hashes this text into the digest of a refused hand-in. If the wording changes, adding
    the same hand-in to a stored league again makes a new version.
    """


class File(NamedTuple):
    """Holds a file's size and metadata, and reads its contents on demand."""

    size: int
    read: Callable[[], bytes]
    mode: int = 0o644
    modified: float = 0
    """The modification time in seconds since the epoch, or 0 if it is unknown."""
    is_garbled: bool = False
    """Whether its path was in a zip's unknown code page, and so may have been misread."""


Files = dict[PurePosixPath, File]


def is_clutter(name: str) -> bool:
    """Return whether a file or folder was made by a system or a tool, and not by a person."""
    return name.startswith(".") or name.lower() in _CLUTTER


def is_environment(names: Collection[str]) -> bool:
    """Return whether a folder with these entries is a Python environment, and nothing more."""
    # `python -m venv .` makes one around the project's own files.
    has_code = any(name.lower().endswith((".py", ".ipynb")) for name in names)
    return "conda-meta" in names or ("pyvenv.cfg" in names and not has_code)


def is_zip(path: PurePosixPath | Path) -> bool:
    return path.suffix.lower() == ".zip"


def on_disk(file: Path) -> File:
    if file.name == EMPTY_FOLDER:
        return File(0, bytes)

    def read() -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            raise Unusable(f"{file.name} cannot be read: {error.strerror}.") from None

    found = file.stat()
    return File(found.st_size, read, 0o755 if found.st_mode & 0o100 else 0o644, found.st_mtime)


def holding(data: bytes) -> File:
    return File(len(data), data.__bytes__)


def is_text(path: PurePosixPath | Path) -> bool:
    """Return whether a path is valid UTF-8. What another program has unzipped may not be."""
    return not re.search("[\ud800-\udfff]", str(path))


def with_text_names(files: Files) -> Files:
    """Decode each name that is not valid UTF-8 as code page 437, as for a name in a zip."""

    def renamed(path: PurePosixPath) -> PurePosixPath:
        return PurePosixPath(os.fsencode(path).decode(zip_names.STANDARD_PAGE))

    odd = {renamed(p): f._replace(is_garbled=True) for p, f in files.items() if not is_text(p)}
    return odd | {path: file for path, file in files.items() if is_text(path)}


def date_of(files: Iterable[File]) -> str:
    """Return the local time of the newest file, or an empty string if it is unknown."""
    with suppress(OSError, OverflowError, ValueError):
        newest = time.localtime(max(file.modified for file in files))
        if newest.tm_year > _NO_YEAR:
            return time.strftime("%Y-%m-%dT%H:%M:%S", newest)
    return ""


def walk(folder: Path) -> Iterator[Path]:
    """List a folder's files, except clutter and links. A link could lead to anybody's files."""
    for parent, folders, names in os.walk(folder):
        if parent != str(folder) and is_environment([*folders, *names]):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        files = (Path(parent, name) for name in sorted(names) if not is_clutter(name))
        kept = [file for file in files if file.is_file() and not file.is_symlink()]
        yield from kept if kept or folders else [Path(parent, EMPTY_FOLDER)]


def _without_stray_folders(files: Files) -> Files:
    """Keep an empty folder only where it lies beside or below some code."""
    homes = {path.parent for path in files if path.suffix.lower() in (".py", ".ipynb")}
    return {p: f for p, f in files.items() if p.name != EMPTY_FOLDER or homes & {*p.parents}}


def listed(files: Iterable[Path], folder: Path) -> Files:
    """Describe files that lie below a folder, by their paths within it."""
    return {PurePosixPath(*file.relative_to(folder).parts): on_disk(file) for file in files}


def in_folder(folder: Path) -> Files:
    """List a folder's files, stopping once there are too many for a hand-in."""
    files = listed(islice(walk(folder), MAX_FILES + 1), folder)
    return files if len(files) > MAX_FILES else _without_stray_folders(files)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise Unusable(
            f"{name} is packed by an unusual method. Zip it with another tool."
        ) from None
    except RuntimeError as error:
        # This is how zipfile says that Python was built without a method's module.
        raise Unusable(
            f"{name} is packed by a method that this Python lacks ({error}). "
            "Zip it again with the usual method, Deflate."
        ) from None
    except Exception as error:
        # Each compression method raises its own kinds of exception.
        raise Unusable(f"{name} is damaged, or is no zip ({error}). Zip it again.") from None


def in_zip(source: Path | File, name: str, words: Collection[str] = ()) -> Files:
    """List a zip's files, except clutter and links. No resulting path leads outside the zip.

    `words` come from any code beside the zip, and help to detect the encoding of its file names.
    """
    packed = source if isinstance(source, Path) else io.BytesIO(source.read())
    with _reading(name):
        archive = zipfile.ZipFile(packed)

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED:
            raise Unusable(f"{name} has a password. Zip it again without one.")
        # Passing a size stops a zip from inflating to more than it declares.
        with _reading(name), archive.open(member) as file:
            return file.read(member.file_size)

    def texts() -> Iterator[bytes]:
        for member in archive.infolist():
            if member.filename.lower().endswith(_TEXTS) and member.file_size < _LONGEST_TEXT:
                with suppress(Unusable):
                    yield read(member)

    stated = {member: zip_names.stated_name(member) for member in archive.infolist()}
    page = None
    if unread := [member for member, text in stated.items() if text is None]:
        page = zip_names.code_page(
            unread, {*words, *zip_names.words_in(islice(texts(), MAX_FILES))}
        )
    names = {
        member: text or zip_names.name_in(member, page or zip_names.STANDARD_PAGE)
        for member, text in stated.items()
    }
    members = {
        PurePosixPath(*parts): member
        for member, text in names.items()
        if (parts := _safe_parts(text)) and not stat.S_ISLNK(member.external_attr >> 16)
    }
    folders = defaultdict(set)
    for path in members:
        for depth in range(1, min(len(path.parts), _DEEPEST)):
            folders[path.parts[:depth]].add(path.parts[depth])
    environments = {folder for folder, own in folders.items() if is_environment(own)}

    def is_kept(parts: tuple[str, ...]) -> bool:
        in_environment = any(parts[:depth] in environments for depth in range(len(parts) + 1))
        hidden = (part for part in parts if is_clutter(part))
        return not in_environment and all(map(platforms.is_from_moodle, hidden))

    def file_of(member: zipfile.ZipInfo) -> File:
        is_dated = member.date_time[0] > _NO_YEAR
        modified = time.mktime((*member.date_time, 0, 0, -1)) if is_dated else 0
        is_garbled = stated[member] is None and not page
        return File(member.file_size, partial(read, member), 0o644, modified, is_garbled)

    files = {path: file_of(member) for path, member in members.items() if is_kept(path.parts)}
    named = {tuple(_safe_parts(text, is_folder=True)) for text in names.values()}
    filled = {path.parts[:depth] for path in files for depth in range(_DEEPEST)}
    empty = (p for p in (named | folders.keys()) - filled if len(p) < _DEEPEST and is_kept(p))
    markers = {PurePosixPath(*parts, EMPTY_FOLDER): File(0, bytes) for parts in sorted(empty)}
    return _without_stray_folders(files | markers)


def _safe_parts(name: str, is_folder: bool = False) -> list[str]:
    """Split a zip member's path into names that are safe on this system.

    Returns an empty list for a folder's path or, with `is_folder`, for a file's.
    """
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    if bool(parts[-1]) == is_folder:
        return []
    forbidden = r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else "\x00"
    return [_shortened(re.sub(forbidden, "_", part)) for part in parts if part.strip(". ")]


def _shortened(name: str) -> str:
    """Shorten a long name from the middle, since its ends hold the person and the suffix."""
    if len(data := name.encode()) <= _LONGEST_NAME:
        return name
    return (data[: _LONGEST_NAME // 2] + data[-_LONGEST_NAME // 2 :]).decode(errors="ignore")


def megabytes(files: Iterable[File]) -> float:
    return sum(file.size for file in files) / 1e6


def check_size(files: Collection[File]) -> None:
    advice = "Leave out what the bot does not need to play."
    if len(files) > MAX_FILES:
        raise Unusable(f"It is past the limit of {MAX_FILES:,} files. {advice}")
    if (size := megabytes(files)) > MAX_MEGABYTES:
        raise Unusable(
            f"At {size:,.0f} MB unpacked, it is past the limit of {MAX_MEGABYTES} MB. {advice}"
        )


def check_limits(files: Files) -> None:
    check_size(files.values())
    for path in files:
        if len(path.parts) > _DEEPEST or len(os.fsencode(path)) > 10 * _LONGEST_NAME:
            raise Unusable(f"{path.name} lies too deep in folders. Move it up.")
        if clash := next((parent for parent in path.parents if parent in files), None):
            raise Unusable(f"'{clash.name}' is both a file and a folder. Rename one of them.")


def inside(files: Files, folder: PurePosixPath) -> Files:
    return {p.relative_to(folder): file for p, file in files.items() if folder in p.parents}


def without_shared_folders(files: Files) -> Files:
    """Remove from the paths the leading folders that all the files share."""
    shared = len(Path(os.path.commonpath([str(path.parent) for path in files] or [""])).parts)
    return {PurePosixPath(*path.parts[shared:]): file for path, file in files.items()}


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for path in files if path.name != EMPTY_FOLDER):
        digest.update(os.fsencode(path) + b"\0" + hashlib.sha256(files[path].read()).digest())
    return digest.hexdigest()[:16]


def write(files: Files, folder: Path, keep_times: bool = False) -> None:
    """Write these files as a new folder, atomically. Do nothing if the folder exists."""
    if folder.exists():
        return
    try:
        with drafting(folder) as draft:
            draft.mkdir(parents=True)
            for path, file in files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).write_bytes(file.read())
                (draft / path).chmod(file.mode)
                if keep_times:
                    os.utime(draft / path, (time.time(), file.modified))
    except OSError:
        # Another process may have written the same folder in the meantime.
        if not folder.exists():
            raise
