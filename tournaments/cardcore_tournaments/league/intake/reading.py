"""Reads what `league add` was given into submissions and their files, and records nothing."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import chain
from pathlib import Path

from cardcore import InputError, Registry
from cardcore_tournaments.entries.entrants import Entrant, tidy_name
from cardcore_tournaments.entries.files.archives import Unusable
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.league.records import copies
from cardcore_tournaments.league.records.catalogue import Submission
from cardcore_tournaments.league.records.copies import SCRATCH, Copy
from cardcore_tournaments.league.records.ledger import Ledger

HandIns = list[tuple[Submission, Copy]]
"""What one export or folder holds, or all that was named directly. It is not recorded yet."""


def read_hand_ins(
    specs: Sequence[str],
    folder: Path,
    ledger: Ledger,
    registry: Registry,
    say: Callable[[str], None],
) -> list[HandIns]:
    """Find the hand-ins of each spec. Their files may lie in the league's scratch folder."""
    reader = FolderReader(folder.absolute() / SCRATCH / "unpacked", by_person=True)
    groups = [read_spec(spec, Path(), registry, reader) for spec in specs]
    exports: dict[str, list[Entrant]] = defaultdict(list)
    for spec, group in zip(specs, _with_names(groups, ledger), strict=True):
        path = Path(spec).expanduser()
        # A shell's `export/*` names the folders of one export one by one.
        path = path if group[0].optional or len(group) > 1 else path.parent
        exports["" if all(map(_is_direct, group)) else path_from(folder, path)] += group
    private, found = [folder, *map(folder.joinpath, ledger.catalogue.roster_files)], {}
    for source, group in exports.items():
        for warning in filter(None, (entrant.warning for entrant in group)):
            say(warning)
        found[source] = [_copy(entrant, registry) for entrant in with_own_files(group, private)]
    _refuse_two_of_one_name(found.get("", ()))
    return [
        [(_submission(copy.entrant, source), copy) for copy in _one_for_each_sender(own)]
        for source, own in found.items()
    ]


def _with_names(groups: list[list[Entrant]], ledger: Ledger) -> list[list[Entrant]]:
    """As in a run, name a bot after its options if it is there with several."""
    options = defaultdict(set)
    for entrant in chain.from_iterable(groups):
        options[entrant.name].add(entrant.settings)

    def renamed(entrant: Entrant) -> Entrant:
        # A folder's name from macOS has its accents as letters of their own.
        name = unicodedata.normalize("NFC", entrant.name).strip() or "bot"
        if entrant.settings and not entrant.named:
            longer, known = tidy_name(f"{name}({entrant.settings})"), ledger.current_of(name)
            has_others = len(options[entrant.name]) > 1 or longer in ledger.named
            # A class alone only says which bot of the file is meant.
            differs = entrant.options and known and known.settings != entrant.settings
            name = longer if has_others or differs else name
        return replace(entrant, name=name)

    return [[*map(renamed, group)] for group in groups]


def _copy(entrant: Entrant, registry: Registry) -> Copy:
    try:
        return copies.copy_of(entrant, registry)
    except Unusable as error:
        return copies.problem_copy(replace(entrant, problem=str(error)))


def _submission(entrant: Entrant, source: str) -> Submission:
    today = date.today().isoformat()
    if _is_direct(entrant):
        return Submission("", "", entrant.name, "", today, is_direct=True)
    return Submission("", "", entrant.name, "", today, entrant.receipt, source)


def path_from(folder: Path, file: Path) -> str:
    """Give a file's path from the league, so that the two can be moved together."""
    with suppress(ValueError):
        return os.path.relpath(os.path.realpath(file), os.path.realpath(folder))
    # On Windows, no path leads from one drive to another.
    return os.path.abspath(file)


def _is_direct(entrant: Entrant) -> bool:
    return entrant.named or not (entrant.optional or entrant.receipt.platform_id)


def _refuse_two_of_one_name(found: Iterable[Copy]) -> None:
    digests: dict[str, str] = {}
    for copy in found:
        if digests.setdefault(name := copy.entrant.name, copy.digest) != copy.digest:
            raise InputError(
                f"Two bots are named '{name}'. Give each its own, as in 'name=bot.py'."
            )


def _one_for_each_sender(found: Iterable[Copy]) -> list[Copy]:
    """Two different bots in one folder under one name, as `ann.py` and `ann.zip`, are ambiguous."""
    by_sender = defaultdict(list)
    for copy in found:
        by_sender[copy.entrant.name, copy.entrant.receipt.platform_id].append(copy)
    chosen = []
    for own in by_sender.values():
        first, *others = [copy for copy in own if not copy.entrant.problem] or own[:1]
        if any(other.digest != first.digest for other in others):
            problem = f"It is ambiguous: {len(own)} different bots have this name. Keep one."
            first = copies.problem_copy(replace(own[0].entrant, problem=problem))
        chosen.append(first)
    return chosen
