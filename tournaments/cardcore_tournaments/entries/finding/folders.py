"""Reads a folder or a zip of bots, so that everybody in it gets an entry."""

import errno
import hashlib
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from cardcore import InputError
from cardcore.model.errors import summary
from cardcore.model.wording import first_few, listing
from cardcore_tournaments.entries import origins
from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.entrants import Entrant, file_entrant, tidy_name
from cardcore_tournaments.entries.files import archives, platforms
from cardcore_tournaments.entries.files.archives import Files, Unusable, is_clutter
from cardcore_tournaments.entries.files.platforms import Receipt
from cardcore_tournaments.entries.finding import hand_ins
from cardcore_tournaments.entries.finding.class_zips import (
    by_owner,
    holds_class,
    under_own_names,
    unwrapped,
)
from cardcore_tournaments.entries.finding.shared_folders import SharedFolder

_NOT_PEOPLE = {"results", "tests", "node_modules"}
_NO_WRITING = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES)
"""These errors mean that the machine cannot unpack anything, which is not a hand-in's fault."""


def _guarded(name: str, path: Path, given: Files, read: Callable[[], Entrant]) -> Entrant:
    """Read one hand-in, and turn any failure into its `problem`, so that others are unaffected."""
    try:
        return read()
    except Unusable as error:
        problem = str(error)
    except Exception as error:
        problem = f"It cannot be read ({summary(error)}). Hand in only the bot's own files."
        if isinstance(error, OSError):
            is_elsewhere = not Path(error.filename or "").is_relative_to(path)
            if error.errno in _NO_WRITING and is_elsewhere:
                raise
            problem = f"One of its files cannot be read or unpacked: {error.strerror}."
    return _refused(name, path, given, problem)


@dataclass(frozen=True)
class FolderReader:
    """Finds the bot of every hand-in in a folder or a zip.

    A *plain* bot is a `*.py` or `*/bot.py` that can run in place. Other hand-ins are unpacked.
    """

    unpacked: Path = field(default_factory=origins.unpacked_hand_ins)
    """The folder for unpacking the hand-ins that cannot run in place."""
    by_person: bool = False
    """Whether entries from a platform are named after people, and not after their files."""

    def __call__(self, path: Path) -> list[Entrant]:
        if not (path.is_dir() or archives.is_zip(path)):
            # A notebook that is named by itself is a single file, like a named `.py` file.
            return [replace(self._enter(_stem(path), path), optional=False)]
        return [replace(entrant, is_hand_in=True) for entrant in self._read(path)]

    def _read(self, path: Path) -> list[Entrant]:
        if not path.is_dir():
            return self._read_zip(path)
        # One student's folder, taken from a Moodle export, is still that student's.
        if self.by_person and (own := platforms.in_moodle([path.name])):
            return [replace(self._entries_of(own[0], path.parent, [])[0], optional=False)]
        return self._read_folder(_export_in(path))

    def _read_folder(self, folder: Path, absent: Collection[str] = ()) -> list[Entrant]:
        """Return an entrant for each hand-in in a folder, unpacking those that need it.

        `absent` holds the export's other top-level names, whose files were refused.
        """
        names = {*os.listdir(folder)}
        submissions = [s for s in platforms.submissions({*names, *absent}) if s.exported <= names]
        exported = {name for submission in submissions for name in submission.exported}
        # A league always reads an export's files under their original names, never in place.
        shared = SharedFolder(folder, exported if self.by_person else ())
        if shared.is_one_hand_in:
            return [self._enter(folder.name, folder)]
        plain = {
            file.relative_to(folder).parts[0]: self._plain(file, folder, shared.classmates)
            for file in shared.bot_files
        }
        bots = [*plain.values()]
        code = (Path(bot.folder, name) for bot in bots for name in bot.code)
        own = (file.relative_to(folder) for file in code if file.is_relative_to(folder))
        used = exported | shared.helpers | plain.keys() | {file.parts[0] for file in own}
        if "bot.py" in plain and not submissions:
            return _with_warning(bots, folder, used)
        entrants = []
        for submission in submissions:
            as_they_lie = [plain.pop(top) for top in sorted(submission.exported) if top in plain]
            entrants += self._entries_of(submission, folder, as_they_lie)
        entrants += plain.values()
        is_data = _data_test(bots, folder)
        for path in (folder / name for name in sorted(names - used)):
            if _may_be_hand_in(path):
                entrant = self._enter(_stem(path), path, classmates=shared.classmates)
                entrants += [] if entrant.problem and is_data(path) else [entrant]
                used.add(path.name)
        return _with_warning(entrants, folder, used)

    def _plain(self, file: Path, folder: Path, classmates: frozenset[str]) -> Entrant:
        """Enter a `*.py` or a `*/bot.py` of a folder, in place if possible."""
        top = folder / file.relative_to(folder).parts[0]

        def read() -> Entrant:
            # A league inspects every subfolder fully, so it notices a differing `bot (1).py`.
            is_judged = top != file and (self.by_person or SharedFolder(top).has_starter)
            if is_judged or not archives.is_text(file.relative_to(folder)):
                return self._enter(_stem(top), top)
            entrant = file_entrant(file, classmates=classmates if top == file else ())
            receipt = Receipt(date=archives.date_of([archives.on_disk(file)]))
            return replace(entrant, optional=True, receipt=receipt, classmates=classmates)

        return _guarded(_stem(top), top, {}, read)

    def _entries_of(
        self, submission: platforms.Upload, folder: Path, plain: list[Entrant]
    ) -> list[Entrant]:
        """Return the entries for one person's upload. `plain` holds its bots that run in place."""

        def files() -> Files:
            parts = (_listed(folder / part, name) for name, part in submission.parts.items())
            return {path: file for part in parts for path, file in part.items()}

        first = folder / min(submission.parts.values())
        if plain and (len(submission.exported) == 1 or first.is_dir()):
            return plain
        entrant = self._enter(submission.person, first, files)
        if self.by_person:
            return [_signed(entrant, submission)]
        if entrant.problem and plain:
            return plain
        main = submission.parts.get(Path(entrant.target).name)
        return [replace(entrant, name=tidy_name(_stem(folder / main if main else first)))]

    def _enter(
        self,
        name: str,
        path: Path,
        listed: Callable[[], Files] | None = None,
        classmates: Collection[str] = (),
    ) -> Entrant:
        """Return the entry for one hand-in. It has a `problem` if no single bot can be found."""
        given = Files()

        def read() -> Entrant:
            given.update(listed() if listed else _listed(path, path.name))
            files, main = hand_ins.prepare(given)
            if not listed and path.suffix.lower() == ".ipynb":
                files = _helpers_beside(path, files, classmates) | files
            entrant = self._placed(files, main, given, path)
            receipt = Receipt(date=archives.date_of(given.values()))
            return replace(entrant, name=tidy_name(name), optional=True, receipt=receipt)

        return _guarded(name, path, given, read)

    def _placed(self, files: Files, main: PurePosixPath, given: Files, path: Path) -> Entrant:
        """Enter a bot in place if it can run there, and otherwise unpack it."""
        files = hand_ins.without_documents(files)
        top = hand_ins.top_folder(files, main)
        inner = archives.inside(files, top)
        if top.parts[:1] == (path.name,) and path.is_dir() and files.items() <= given.items():
            home = path.parent / top
        else:
            home = self.unpacked / archives.digest_of(inner)
            archives.write(inner, home)
        entrant = file_entrant(home / main.relative_to(top), home=home)
        handed_in = "" if home.is_relative_to(path) else str(path)
        return replace(entrant, handed_in=handed_in, warning=_garbled_names(inner, path))

    def _read_zip(self, path: Path) -> list[Entrant]:
        try:
            files = unwrapped(archives.in_zip(path, "The zip"))
            is_class = holds_class(files)
        except Unusable:
            is_class = False
        if not is_class:
            entrant = self._enter(_stem(path), path, lambda: archives.in_zip(path, path.name))
            return [replace(entrant, optional=False)]
        # A hand-in that is too large or unreadable is not unpacked, so it gets its entry here.
        refused, kept, size = [], Files(), 0.0
        for submission, own in by_owner(files, self.by_person):
            try:
                archives.check_limits(own)
                if size <= archives.MAX_CLASS_MEGABYTES:
                    for member in own.values():
                        member.read()
                kept |= own
                size += archives.megabytes(own.values())
            except Unusable as error:
                entrant = _refused(
                    submission.person, path, under_own_names(own, submission), str(error)
                )
                refused.append(_signed(entrant, submission))
        if size > archives.MAX_CLASS_MEGABYTES:
            raise InputError(
                f"At {size:,.0f} MB unpacked, {path.name} is past the limit of "
                f"{archives.MAX_CLASS_MEGABYTES:,} MB. Unzip it yourself, and enter the folder."
            )
        with path.open("rb") as file:
            folder = self.unpacked / hashlib.file_digest(file, "sha256").hexdigest()[:16]
        archives.write(kept, folder, keep_times=True)
        # Detecting the platform and blind marking needs all the names, even the refused ones.
        read = self._read_folder(folder, {inner.parts[0] for inner in files.keys() - kept.keys()})
        entrants = [*(replace(e, handed_in=e.handed_in or str(path)) for e in read), *refused]
        return _warned(entrants, _garbled_names(hand_ins.without_documents(files), path))


def _refused(name: str, path: Path, files: Files, problem: str) -> Entrant:
    return Entrant(
        tidy_name(name),
        "file",
        str(path).encode(errors="replace").decode(),
        digests={"hand-in": hand_ins.digest_of(files)},
        optional=True,
        problem=problem.encode(errors="replace").decode(),
        receipt=Receipt(date=archives.date_of(files.values())),
    )


def _signed(entrant: Entrant, submission: platforms.Upload) -> Entrant:
    """Add the platform's information to an entry's receipt."""
    return replace(entrant, receipt=replace(submission.receipt, date=entrant.receipt.date))


def _helpers_beside(notebook: Path, files: Files, classmates: Collection[str]) -> Files:
    """Return the modules in a loose notebook's folder that it imports."""
    code = {str(path): file.read() for path, file in files.items()}
    found = sources.with_helpers(code, notebook.parent, True, classmates)
    return {PurePosixPath(name): archives.holding(text) for name, text in found.items()}


def _export_in(folder: Path) -> Path:
    """Return the Moodle export if it is the folder's only content, or else the folder itself."""
    names = [n for n in os.listdir(folder) if platforms.is_from_moodle(n) or not is_clutter(n)]
    is_wrapper = len(names) == 1 and not platforms.is_from_moodle(names[0])
    if is_wrapper and any((folder / names[0]).glob("*_assignsubmission_*")):
        return folder / names[0]
    return folder


def _garbled_names(files: Files, source: Path) -> str:
    """Return a warning if any of these names may have been misread."""
    garbled = (path for path, file in files.items() if file.is_garbled)
    if not (names := sorted({part for p in garbled for part in p.parts if not part.isascii()})):
        return ""
    return (
        f"In {tidy_name(source.name)}, the encoding of some names is not UTF-8. They were read "
        f"as code page 437: {first_few(names)}. If that is wrong, zip the "
        "files again with names in UTF-8."
    )


def _warned(entrants: list[Entrant], warning: str) -> list[Entrant]:
    """Attach a warning about the whole folder or zip to its first entry."""
    if not (entrants and warning):
        return entrants
    return [replace(entrants[0], warning=f"{entrants[0].warning} {warning}".strip()), *entrants[1:]]


def _stem(path: Path) -> str:
    if path.is_dir():
        return path.name
    return Path(path.stem).stem if path.stem.lower().endswith((".py", ".tar")) else path.stem


def _listed(path: Path, name: str) -> Files:
    """List a file, or a folder's files, with `name` as the first part of each path."""
    if path.is_dir():
        return {name / inner: file for inner, file in archives.in_folder(path).items()}
    return {PurePosixPath(name): archives.on_disk(path)} if path.is_file() else {}


def _may_be_hand_in(path: Path) -> bool:
    if is_clutter(path.name):
        return False
    if path.is_dir():
        is_ours = path.name in _NOT_PEOPLE or (path / origins.LEAGUE_SETTINGS).exists()
        names = [inner.name for inner in path.glob("*")]
        return not (is_ours or path.name.startswith("_") or archives.is_environment(names))
    is_left_out = path.suffix == ".py" or path.name.startswith(("_", "test_"))
    return not is_left_out and hand_ins.may_be_hand_in(path.name)


def _with_warning(entrants: list[Entrant], folder: Path, used: set[str]) -> list[Entrant]:
    """Add a warning about the files that look like bots, but were left out for their names."""
    if not (entrants and (missed := sources.passed_over(folder, used))):
        return entrants
    warning = (
        f"In {folder.name}, {listing(missed)} did not enter. A bot's name must not start with _ or "
        "test_, and the files beside a bot.py belong to that bot."
    )
    return _warned(entrants, warning)


def _data_test(bots: list[Entrant], folder: Path) -> Callable[[Path], bool]:
    """Return a test for the top-level paths that a plain bot names, or that are named after one."""
    bots = [bot for bot in bots if bot.code and Path(bot.folder).is_relative_to(folder)]
    named = (path for bot in bots for path in sources.named_paths(Path(bot.folder), bot.code))
    tops = {path.relative_to(folder).parts[0] for path in named}
    stems = {Path(bot.target).stem for bot in bots if Path(bot.folder) == folder}

    def is_data(path: Path) -> bool:
        starts = {path.name[: found.start()] for found in re.finditer("[._-]", path.name)}
        return path.name in tops or (path.is_file() and bool(starts & stems))

    return is_data
