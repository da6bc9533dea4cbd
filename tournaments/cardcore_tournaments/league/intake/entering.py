"""Adds bots to a league: whose each is, and whether it is a new version."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from cardcore import InputError, Registry
from cardcore.loading.registry import find_offer
from cardcore_tournaments.entries import archives
from cardcore_tournaments.entries.archives import Unusable
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.folders import FolderReader
from cardcore_tournaments.entries.origins import LEAGUE_COPIES
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.league.intake.naming import league_names, with_options_in_names
from cardcore_tournaments.league.records.catalogue import Catalogue, Version
from cardcore_tournaments.league.records.copies import Copy, copy_of, installed_digest, problem_copy
from cardcore_tournaments.league.records.settings import slug


class Added(NamedTuple):
    """Says what has become of one bot or hand-in."""

    place: int
    """Of its version in the catalogue."""
    is_new: bool


class Registrar:
    """Enters bots in a catalogue, and copies their files. The caller saves the catalogue."""

    def __init__(
        self,
        folder: Path,
        catalogue: Catalogue,
        anchors: Collection[str],
        registry: Registry,
        say: Callable[[str], None],
    ) -> None:
        self._folder, self._catalogue, self._anchors = folder, catalogue, anchors
        self._registry, self._say = registry, say
        self._current = catalogue.current()

    def notice_upgrades(self) -> None:
        """An installed bot whose files have changed becomes a new version."""
        for place in [*self._current.values()]:
            old = self._catalogue.versions[place]
            if old.kind == "plugin" and find_offer(self._registry, "bot", old.target):
                digest = installed_digest(old.target, old.settings, self._registry)
                # What follows is the digest of its models.
                digest += old.digest[len(digest) :]
                if digest != old.digest and old.name not in self._catalogue.retired:
                    new = replace(old, number=old.number + 1, added=date.today().isoformat())
                    self._append(replace(new, digest=digest, error="", traceback=""))
                    self._say(f"The installed {old.name} has changed: it is now v{new.number}.")

    def add(self, specs: Sequence[str]) -> list[Added]:
        """Each spec is entered after the one before it, so two weeks' exports make two versions."""
        with tempfile.TemporaryDirectory(prefix=".unpacked-", dir=self._folder) as scratch:
            reader = FolderReader(Path(scratch).absolute(), by_person=True)
            groups = [read_spec(spec, Path(), self._registry, reader) for spec in specs]
            groups = with_options_in_names(groups, self._catalogue)
            copies = [[self._copy(e) for e in self._with_files(group)] for group in groups]
            _refuse_two_of_one_name(copy for group in copies for copy in group)
            added: dict[int, Added] = {}
            for group in copies:
                names = league_names(group, self._catalogue, self._anchors, self._say)
                for name, copy in _one_for_each_name(names, group).items():
                    one = self._enter(name, copy)
                    added.setdefault(one.place, one)
            return [*added.values()]

    def _with_files(self, group: list[Entrant]) -> list[Entrant]:
        for warning in filter(None, (entrant.warning for entrant in group)):
            self._say(warning)
        return with_own_files(
            group, [self._folder, *map(self._folder.joinpath, self._catalogue.roster_files)]
        )

    def _copy(self, entrant: Entrant) -> Copy:
        try:
            return copy_of(entrant, self._registry)
        except Unusable as error:
            return copy_of(replace(entrant, problem=str(error)), self._registry)

    def _enter(self, name: str, copy: Copy) -> Added:
        entrant, catalogue = copy.entrant, self._catalogue
        old = catalogue.versions[self._current[name]] if name in self._current else None
        is_new = old is None or old.digest != copy.digest
        if is_new:
            number = old.number + 1 if old else 1
            has_files = not entrant.problem and (entrant.kind != "plugin" or copy.files)
            self._append(
                Version(
                    name=name,
                    number=number,
                    kind=entrant.kind,
                    target=copy.target,
                    settings=entrant.settings,
                    copy=f"{LEAGUE_COPIES}/{slug(name)}-v{number}-{copy.digest[:8]}"
                    if has_files
                    else "",
                    digest=copy.digest,
                    added=date.today().isoformat(),
                    person=old.person if old else entrant.name,
                    problem=entrant.problem,
                )
            )
        version = catalogue.versions[self._current[name]]
        # A copy that has been lost is made again.
        if version.copy and copy.target == version.target:
            archives.write(copy.files, self._folder / version.copy)
        if entrant.receipt.platform_id:
            catalogue.platform_ids[entrant.receipt.platform_id] = name
        # An export still holds the last hand-in of somebody who has left.
        if name in catalogue.retired and (is_new or not entrant.optional):
            catalogue.retired.remove(name)
        return Added(self._current[name], is_new)

    def _append(self, version: Version) -> None:
        self._current[version.name] = len(self._catalogue.versions)
        self._catalogue.versions.append(version)


def _refuse_two_of_one_name(copies: Iterable[Copy]) -> None:
    digests: dict[str, str] = {}
    for copy in (copy for copy in copies if not copy.entrant.optional):
        if digests.setdefault(name := copy.entrant.name, copy.digest) != copy.digest:
            raise InputError(
                f"Two bots are named '{name}'. Give each its own, as in 'name=bot.py'."
            )


def _one_for_each_name(names: Sequence[str], copies: Sequence[Copy]) -> dict[str, Copy]:
    """Two different bots in one folder under one name, as `ann.py` and `ann.zip`, are ambiguous."""
    by_name = defaultdict(list)
    for name, copy in zip(names, copies, strict=True):
        by_name[name].append(copy)
    chosen = {}
    for name, own in by_name.items():
        chosen[name], *others = [copy for copy in own if not copy.entrant.problem] or own[:1]
        if any(other.digest != chosen[name].digest for other in others):
            problem = f"It is ambiguous: {len(own)} different bots have this name. Keep one."
            chosen[name] = problem_copy(replace(own[0].entrant, problem=problem))
    return chosen
