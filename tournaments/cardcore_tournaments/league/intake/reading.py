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
from cardcore_tournaments.league.records.copies import Copy
from cardcore_tournaments.league.records.ledger import Ledger

HandIns = list[tuple[Submission, Copy]]
"""What one export or folder holds, or all that was named directly. It is not recorded yet."""


class HandInReader:
    """Finds the hand-ins that specs name."""

    def __init__(
        self, folder: Path, ledger: Ledger, registry: Registry, say: Callable[[str], None]
    ) -> None:
        self._folder, self._ledger, self._registry, self._say = folder, ledger, registry, say

    def read(self, specs: Sequence[str], scratch: Path) -> list[HandIns]:
        """Find the hand-ins of each spec. Their files may lie in `scratch` for now."""
        reader = FolderReader(scratch.absolute(), by_person=True)
        groups = [read_spec(spec, Path(), self._registry, reader) for spec in specs]
        exports: dict[str, list[Entrant]] = defaultdict(list)
        for spec, group in zip(specs, self._with_names(groups), strict=True):
            path = Path(spec).expanduser()
            # A shell's `export/*` names the folders of one export one by one.
            path = path if group[0].optional or len(group) > 1 else path.parent
            is_direct = all(map(_is_direct, group))
            exports["" if is_direct else path_from(self._folder, path)] += group
        found = {key: [*map(self._copy, self._with_files(own))] for key, own in exports.items()}
        _refuse_two_of_one_name(found.get("", ()))
        return [
            [(self._submission(copy, source), copy) for copy in _one_for_each_sender(own)]
            for source, own in found.items()
        ]

    def _with_names(self, groups: list[list[Entrant]]) -> list[list[Entrant]]:
        """As in a run, name a bot after its options if it is there with several."""
        ledger, options = self._ledger, defaultdict(set)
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

    def _with_files(self, group: list[Entrant]) -> list[Entrant]:
        for warning in filter(None, (entrant.warning for entrant in group)):
            self._say(warning)
        rosters = map(self._folder.joinpath, self._ledger.catalogue.roster_files)
        return with_own_files(group, [self._folder, *rosters])

    def _copy(self, entrant: Entrant) -> Copy:
        try:
            return copies.copy_of(entrant, self._registry)
        except Unusable as error:
            return copies.problem_copy(replace(entrant, problem=str(error)))

    def _submission(self, copy: Copy, source: str) -> Submission:
        entrant = copy.entrant
        is_direct = _is_direct(entrant)
        submission = Submission(
            "", "", entrant.name, "", date.today().isoformat(), is_direct=is_direct
        )
        return (
            submission if is_direct else replace(submission, receipt=entrant.receipt, source=source)
        )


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
