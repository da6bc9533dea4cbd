"""Reads a folder or a zip of bots, so that everybody in it gets an entry."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from cardcore import InputError
from cardcore.model.wording import listing
from cardcore_tournaments.entries import archives, hand_ins, origins, platforms, sources
from cardcore_tournaments.entries.archives import Files, Unusable
from cardcore_tournaments.entries.entrants import Entrant, Receipt, file_entrant, tidy_name

_NOT_PEOPLE = {"results", "tests", "node_modules"}


def _plain_bots(folder: Path) -> list[Entrant]:
    """Each `*.py` and `*/bot.py`, as it lies."""
    return [replace(file_entrant(file), optional=True) for file in sources.bot_files(folder)]


@dataclass(frozen=True)
class FolderReader:
    """Finds the plain bots of a folder or zip, and the bot of every other hand-in there."""

    unpacked: Path = field(default_factory=origins.unpacked_hand_ins)
    """Where to put the files that cannot be run as they lie."""
    by_person: bool = False
    """Whether entries from a platform are named after people, and not after their files."""

    def __call__(self, path: Path) -> list[Entrant]:
        if not (path.is_dir() or archives.is_zip(path)):
            # A notebook that is named by itself is a single file, like a named `.py` file.
            return [replace(self._enter(_stem(path), path), optional=False)]
        return [replace(entrant, is_hand_in=True) for entrant in self._read(path)]

    def _read(self, path: Path) -> list[Entrant]:
        if path.is_dir():
            # One student's folder, taken from a Moodle export, is still that student's.
            if self.by_person and (own := platforms.in_moodle([path.name])):
                return [replace(self._entries_of(own[0], path.parent, [])[0], optional=False)]
            return self._read_folder(path)
        return self._read_zip(path)

    def _read_folder(self, folder: Path) -> list[Entrant]:
        """A bot that can run as it lies stays in place. Every other hand-in is unpacked."""
        plain = {Path(b.target).relative_to(folder).parts[0]: b for b in _plain_bots(folder)}
        code = (Path(bot.folder, name) for bot in plain.values() for name in bot.code)
        used = {file.relative_to(folder).parts[0] for file in code}
        data = {name for bot in plain.values() for name in _data_of(bot, folder)}
        if "bot.py" in plain:
            return _with_warning([*plain.values()], folder, used)
        names = {path.name for path in folder.iterdir() if not archives.is_clutter(path.name)}
        entrants = []
        for submission in platforms.submissions(names):
            used |= submission.exported
            as_they_lie = [plain.pop(top) for top in sorted(submission.exported & plain.keys())]
            entrants += self._entries_of(submission, folder, as_they_lie)
        for top, bot in plain.items():
            # A league judges every folder alike, so a differing `bot (1).py` is noticed there.
            is_read_again = self.by_person and (folder / top).is_dir()
            entrants.append(self._enter(top, folder / top) if is_read_again else bot)
        for path in (folder / name for name in sorted(names - used)):
            if _may_be_hand_in(path):
                entrant = self._enter(_stem(path), path)
                entrants += [] if entrant.problem and path.name in data else [entrant]
                used.add(path.name)
        return _with_warning(entrants, folder, used)

    def _entries_of(
        self, submission: platforms.Submission, folder: Path, plain: list[Entrant]
    ) -> list[Entrant]:
        """`plain` has those of the person's files that are bots as they lie."""

        def files() -> Files:
            parts = (_listed(folder / part, name) for name, part in submission.parts.items())
            return {path: file for part in parts for path, file in part.items()}

        first = folder / min(submission.parts.values())
        if plain and not self.by_person and (len(submission.exported) == 1 or first.is_dir()):
            return plain
        entrant = self._enter(submission.person, first, files)
        if self.by_person:
            return [replace(entrant, receipt=Receipt(submission.platform_id))]
        if entrant.problem and plain:
            return plain
        main = submission.parts.get(Path(entrant.target).name)
        return [replace(entrant, name=tidy_name(_stem(folder / main if main else first)))]

    def _enter(self, name: str, path: Path, listed: Callable[[], Files] | None = None) -> Entrant:
        """The entry for one hand-in, which has a `problem` if it holds no clear bot."""
        digests = {}
        try:
            given = listed() if listed else _listed(path, path.name)
            archives.check_limits(given)
            digests = {"hand-in": archives.digest_of(given)}
            files, main = hand_ins.prepare(given)
        except Unusable as error:
            problem = str(error)
            return Entrant(
                tidy_name(name), "file", str(path), digests=digests, optional=True, problem=problem
            )
        files = hand_ins.without_documents(files)
        top = hand_ins.top_folder(files, main)
        if top.parts[:1] == (path.name,) and path.is_dir() and files.keys() <= given.keys():
            home = path.parent / top
        else:
            files = archives.inside(files, top)
            home = self.unpacked / archives.digest_of(files)
            archives.write(files, home)
        entrant = file_entrant(home / main.relative_to(top), home=home)
        handed_in = "" if home.is_relative_to(path) else str(path)
        return replace(entrant, name=tidy_name(name), optional=True, handed_in=handed_in)

    def _read_zip(self, path: Path) -> list[Entrant]:
        try:
            files = _unwrapped(archives.in_zip(path, path.name))
            is_class = _is_class(files)
        except Unusable:
            is_class = False
        if not is_class:
            entrant = self._enter(_stem(path), path, lambda: archives.in_zip(path, path.name))
            return [replace(entrant, optional=False)]
        # What is past the limits, or cannot be read, is not unpacked, and gets its entry here.
        refused, kept, size = [], Files(), 0.0
        for (name, platform_id), own in _by_owner(files, self.by_person).items():
            try:
                archives.check_limits(own)
                if size <= archives.MAX_CLASS_MEGABYTES:
                    for member in own.values():
                        member.read()
                kept |= own
                size += archives.megabytes(own.values())
            except Unusable as error:
                entrant = Entrant(tidy_name(name), "file", str(path), receipt=Receipt(platform_id))
                refused.append(replace(entrant, optional=True, problem=str(error)))
        if size > archives.MAX_CLASS_MEGABYTES:
            raise InputError(
                f"At {size:,.0f} MB unpacked, {path.name} is past the limit of "
                f"{archives.MAX_CLASS_MEGABYTES:,} MB. Unzip it yourself, and enter the folder."
            )
        with path.open("rb") as file:
            folder = self.unpacked / hashlib.file_digest(file, "sha256").hexdigest()[:16]
        archives.write(kept, folder)
        return [*(replace(e, handed_in=e.handed_in or str(path)) for e in self(folder)), *refused]


def _stem(path: Path) -> str:
    if path.is_dir():
        return path.name
    return Path(path.stem).stem if path.stem.lower().endswith((".py", ".tar")) else path.stem


def _listed(path: Path, name: str) -> Files:
    """A file or a folder, under that name."""
    if path.is_dir():
        return {name / inner: file for inner, file in archives.in_folder(path).items()}
    return {PurePosixPath(name): archives.on_disk(path)} if path.is_file() else {}


def _may_be_hand_in(path: Path) -> bool:
    if path.is_dir():
        is_ours = path.name in _NOT_PEOPLE or (path / origins.LEAGUE_SETTINGS).exists()
        names = [inner.name for inner in path.glob("*")]
        return not (is_ours or path.name.startswith("_") or archives.is_environment(names))
    is_left_out = path.suffix == ".py" or path.name.startswith(("_", "test_"))
    return not is_left_out and hand_ins.may_be_hand_in(path.name)


def _with_warning(entrants: list[Entrant], folder: Path, used: set[str]) -> list[Entrant]:
    """The first entry also says which files look like bots, but were left out for their names."""
    if not (entrants and (missed := sources.passed_over(folder, used))):
        return entrants
    warning = (
        f"In {folder.name}, {listing(missed)} did not enter. A bot's name does not start with _ or "
        "test_, and what lies beside a bot.py is that bot's own."
    )
    return [replace(entrants[0], warning=warning), *entrants[1:]]


def _data_of(bot: Entrant, folder: Path) -> set[str]:
    """The top-level names in a folder of all that a plain bot names, or is named after it."""
    own = sources.named_paths(Path(bot.folder), bot.code) | sources.namesakes(Path(bot.target))
    return {path.relative_to(folder).parts[0] for path in own}


def _unwrapped(files: Files) -> Files:
    """Without any folders or zips that only hold the rest."""
    zips = 0
    while len(tops := {path.parts[0] for path in files}) == 1 and not platforms.submissions(tops):
        if (top := PurePosixPath(*tops)) not in files:
            files = archives.inside(files, top)
        elif archives.is_zip(top) and (zips := zips + 1) <= archives.MAX_NESTING:
            archives.check_limits(files)
            files = archives.in_zip(files[top], top.name)
        else:
            break
    return files


def _is_class(files: Files) -> bool:
    """Whether a zip holds the hand-ins of several people, and not one."""
    if platforms.submissions({path.parts[0] for path in files}):
        return True
    if any(str(path).lower() == "bot.py" for path in files):
        return False
    bots = {path: file for path, file in files.items() if hand_ins.holds_bot(path, file)}
    code = [file.read() for path, file in bots.items() if str(path) == f"{path.stem}.py"]
    # A base class, or a saved model, belongs to the bot that names it.
    helpers = {name for source in code for name in sources.top_imports(source)}
    tops = {path.parts[0] for path in bots}
    own = {t for t in tops if not any(sources.names_zip(source, t) for source in code)}
    return len({top.removesuffix(".py") for top in own} - helpers) > 1


def _by_owner(files: Files, by_person: bool) -> dict[tuple[str, str], Files]:
    """By the name and platform id of the entry that they belong to."""
    found = platforms.submissions({path.parts[0] for path in files}) if by_person else []
    owners = {top: (s.person, s.platform_id) for s in found for top in s.exported}
    groups: dict[tuple[str, str], Files] = defaultdict(dict)
    for path, file in files.items():
        top = path.parts[0]
        groups[owners.get(top, (top if len(path.parts) > 1 else path.stem, ""))][path] = file
    return groups
