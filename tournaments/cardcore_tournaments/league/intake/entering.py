"""Adds bots to a league: records each submission once, and stores a copy of each new version."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple, cast

from cardcore import Registry
from cardcore.loading.registry import find_offer
from cardcore_tournaments.entries.origins import LEAGUE_COPIES
from cardcore_tournaments.league.intake.corrections import find_entrant
from cardcore_tournaments.league.intake.directory import Directory
from cardcore_tournaments.league.intake.filing import Filer, entrant_for_owner
from cardcore_tournaments.league.intake.reading import HandIns
from cardcore_tournaments.league.intake.senders import Senders
from cardcore_tournaments.league.records import copies
from cardcore_tournaments.league.records.catalogue import Kind, LeagueEntrant, Submission, Version
from cardcore_tournaments.league.records.copies import Copy
from cardcore_tournaments.league.records.ledger import Ledger, unused_id
from cardcore_tournaments.league.records.settings import slug


class Added(NamedTuple):
    """Describes the result of adding one bot or hand-in."""

    submission: Submission
    is_new: bool = False
    """Whether it made a new version."""
    is_repaired: bool = False
    """Whether it replaced a damaged copy."""


class Registrar:
    """Enters bots in a league's records, and copies their files. The caller saves the records."""

    def __init__(
        self,
        folder: Path,
        ledger: Ledger,
        anchors: Collection[str],
        registry: Registry,
        say: Callable[[str], None],
    ) -> None:
        self._folder, self._ledger, self._anchors = folder, ledger, anchors
        self._registry, self._say, self._today = registry, say, date.today().isoformat()

    def notice_upgrades(self) -> None:
        """Make a new version of each installed bot whose files have changed."""
        ledger = self._ledger
        for entrant in ledger.entered():
            old, standing = ledger.current(entrant), ledger.standing(entrant)
            is_installed = old.kind == "plugin" and find_offer(self._registry, "bot", old.target)
            if not is_installed or entrant.is_retired:
                continue
            digest = copies.installed_digest(old.target, old.settings, self._registry)
            # The rest of the old digest covers the files that its options name, such as models.
            digest += old.digest[len(digest) :]
            if digest != old.digest:
                key = self._new_id(entrant.id, digest)
                facts = old.kind, old.target, old.settings, old.copy, digest, self._today
                new = Version(key, entrant.id, ledger.next_number(entrant), *facts)
                submission = replace(standing, id=key, added=self._today, is_direct=True)
                ledger.add_submission(submission, new)
                self._say(f"The installed {entrant.name} has changed: it is now v{new.number}.")

    def _new_id(self, *facts: object) -> str:
        """Derive an id from the facts, so that a hand-in regains its games in a restored backup."""
        return unused_id(self._ledger.submissions, self._ledger.catalogue.seed, *facts)

    def enter(self, exports: Sequence[HandIns]) -> list[Added]:
        """Record hand-ins, and return the result for each. Those already recorded are ignored."""
        # A file that is named beside an export corrects that export, so it is recorded afterwards.
        order = sorted(range(len(exports)), key=lambda n: all(s.is_direct for s, _ in exports[n]))
        added = {place: self._enter(exports[place]) for place in order}
        return [one for place in sorted(added) for one in added[place]]

    def _enter(self, export: HandIns) -> list[Added]:
        ledger, directory = self._ledger, Directory(self._ledger)
        senders = Senders(ledger, directory, self._folder)
        senders.identify(export)
        batch = max((own.batch for own in ledger.submissions.values()), default=0) + 1
        # A shell pattern such as `week1/*` names many files, but singles none of them out.
        is_bulk = sum(_is_unnamed_file(copy) for _, copy in export) > 1
        known = [
            senders.recorded(s, copy)
            if not s.is_direct or (is_bulk and _is_unnamed_file(copy))
            else None
            for s, copy in export
        ]
        for (submission, copy), old in zip(export, known, strict=True):
            submission.id = self._new_id(
                submission.name, submission.receipt.platform_id, copy.digest
            )
            submission.sender, submission.batch = submission.sender or submission.id, batch
            if old and not all(known):
                old.batch = batch
            if old and old.receipt.is_anonymous and not submission.receipt.is_anonymous:
                # Blind marking has ended, and the same hand-in has come with its author's name.
                receipt = replace(submission.receipt, date=old.receipt.date)
                old.name, old.receipt, old.sender = submission.name, receipt, submission.sender
        filer = Filer(ledger, self._anchors)
        new = [submission for (submission, _), old in zip(export, known, strict=True) if not old]
        filer.expect(new, [submission.name for submission, _ in export])
        added = []
        for (submission, copy), old in zip(export, known, strict=True):
            if old:
                is_repaired = self._repair(ledger.versions[old.version], copy)
                added.append(Added(old, is_repaired=is_repaired))
                continue
            named = submission.is_direct and self._named_entrant(submission, copy, directory)
            added.append(self._record(submission, copy, named or filer.entrant_for(submission)))
        return added

    def _named_entrant(
        self, submission: Submission, copy: Copy, directory: Directory
    ) -> LeagueEntrant | None:
        """Return the entrant that the teacher named directly, or None if matching is needed."""
        ledger, name = self._ledger, submission.name
        current, is_installed = ledger.current_of(name), copy.entrant.kind == "plugin"
        if not copy.entrant.named:
            if is_installed:
                fits = (e for e in ledger.entered() if e.name.partition(" (")[0] == name)
                own = next(filter(ledger.is_installed_bot, fits), None)
                return own or ledger.add_entrant(name, submission.id)
            is_anchor = current and current.kind != "plugin" and name in self._anchors
            return ledger.named[name] if is_anchor else None
        if entrant := find_entrant(ledger, name, directory):
            if entrant.person or entrant.group:
                submission.basis = "teacher"
            else:
                standing = ledger.standing(entrant)
                submission.corrects = standing.corrects or standing.id
            return entrant
        person, group = directory.person(name), directory.group_named(name)
        if not (person or group):
            return ledger.add_entrant(name, submission.id)
        submission.basis, submission.name = "teacher", person.shown_name if person else group
        return entrant_for_owner(ledger, [submission], person.id if person else "", group)

    def _record(self, submission: Submission, copy: Copy, entrant: LeagueEntrant) -> Added:
        ledger, bot = self._ledger, copy.entrant
        same = [own for own in ledger.versions_of(entrant) if own.digest == copy.digest]
        entrant.is_retired &= not submission.is_direct
        if same:
            version = same[-1]
            version.retries += submission.is_direct
            if submission.is_direct and ledger.current(entrant) is version:
                submission = ledger.standing(entrant)
            else:
                ledger.add_submission(submission, version)
            return Added(submission, is_repaired=self._repair(version, copy))
        key, number = unused_id(ledger.versions, submission.id), ledger.next_number(entrant)
        has_files = not bot.problem and (bot.kind != "plugin" or copy.files)
        version = Version(
            id=key,
            entrant=entrant.id,
            number=number,
            kind=cast(Kind, bot.kind),
            target=copy.target,
            settings=bot.settings,
            copy=f"{LEAGUE_COPIES}/{slug(entrant.name)}-v{number}-{key[:8]}" if has_files else "",
            digest=copy.digest,
            added=self._today,
            fingerprint=copy.fingerprint,
            problem=bot.problem,
        )
        ledger.add_submission(submission, version)
        entrant.is_retired &= ledger.current(entrant) is not version
        # An interrupted `add` may have written the copy already.
        if copies.damage_to(version, self._folder):
            copies.store(copy, version, self._folder)
        return Added(submission, is_new=True)

    def _repair(self, version: Version, copy: Copy) -> bool:
        """Rewrite a version's copy if it is damaged, and return whether it was."""
        is_damaged = version.digest == copy.digest and bool(copies.damage_to(version, self._folder))
        if is_damaged:
            copies.store(copy, version, self._folder)
            version.damage = ""
        return is_damaged


def _is_unnamed_file(copy: Copy) -> bool:
    return copy.entrant.kind == "file" and not copy.entrant.named
