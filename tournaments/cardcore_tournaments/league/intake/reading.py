"""Reads the arguments of `league add` into submissions and their files, without recording them."""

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
"""The hand-ins of one export or folder, or all the directly named bots, not yet recorded."""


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
        # A shell pattern such as `export/*` names the folders of one export separately.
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
    """Add a bot's options to its name if it is entered with different options, as a run does."""
    options = defaultdict(set)
    for entrant in chain.from_iterable(groups):
        options[entrant.name].add(entrant.settings)

    def renamed(entrant: Entrant) -> Entrant:
        # macOS stores the accents in a folder's name as separate combining characters.
        name = unicodedata.normalize("NFC", entrant.name).strip() or "bot"
        if entrant.settings and not entrant.named:
            longer, known = tidy_name(f"{name}({entrant.settings})"), ledger.current_of(name)
            has_others = len(options[entrant.name]) > 1 or longer in ledger.named
            # A class name without options only selects a bot in the file, so it does not rename.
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
    """Return a file's path relative to the league, so that the two can be moved together."""
    with suppress(ValueError):
        return os.path.relpath(os.path.realpath(file), os.path.realpath(folder))
    # On Windows, there is no relative path between drives.
    return os.path.abspath(file)


def _is_direct(entrant: Entrant) -> bool:
    return entrant.named or not (entrant.optional or entrant.receipt.platform_id)


def _refuse_two_of_one_name(found: Iterable[Copy]) -> None:
    digests: dict[str, str] = {}
    for copy in found:
        if digests.setdefault(name := copy.entrant.name, copy.digest) != copy.digest:
            raise InputError(
                f"Two bots are named '{name}'. Give each its own name, as in 'name=bot.py'."
            )


def _one_for_each_sender(found: Iterable[Copy]) -> list[Copy]:
    """Keep one bot for each sender. Different bots, such as `ann.py` and `ann.zip`, are refused."""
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
