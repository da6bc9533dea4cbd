"""Identifies each hand-in's sender (an account or a name), and spots hand-ins already recorded."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

from cardcore_tournaments.league.intake.directory import Directory
from cardcore_tournaments.league.intake.migrated import MigratedHandIns
from cardcore_tournaments.league.records.catalogue import Submission
from cardcore_tournaments.league.records.copies import Copy
from cardcore_tournaments.league.records.ledger import Ledger, is_older
from cardcore_tournaments.league.records.names import words_of


class Senders:
    """Indexes the submissions that a league had before one export was added."""

    def __init__(self, ledger: Ledger, directory: Directory, folder: Path) -> None:
        self._ledger, self._directory = ledger, directory
        self._migrated = MigratedHandIns(ledger, folder)
        self._sent: dict[str, list[Submission]] = defaultdict(list)
        self._numbered: dict[str, list[Submission]] = defaultdict(list)
        self._migrated_names: dict[str, list[Submission]] = defaultdict(list)
        self._accounts: dict[str, dict[str, str]] = defaultdict(dict)
        """The senders, keyed by platform id and then by name."""
        for platform_id, sender in ledger.catalogue.migrated_ids.items():
            self._accounts[platform_id][ledger.submissions[sender].name] = sender
        self._uploads = {
            s.receipt.upload: s for s in ledger.submissions.values() if s.receipt.upload
        }
        for submission in ledger.submissions.values():
            if submission.is_migrated and submission.platform != "canvas":
                # Format 1 stored no id for a group that Moodle does not number.
                self._accounts["moodle"][submission.name] = submission.sender
                self._migrated_names[submission.name].append(submission)
            if not submission.corrects:
                self._sent[submission.sender].append(submission)
                self._numbered[submission.number].append(submission)
                account = self._accounts[submission.receipt.platform_id]
                account.setdefault(submission.name, submission.sender)

    def identify(self, export: Sequence[tuple[Submission, Copy]]) -> None:
        """Set the `sender` of each hand-in that comes from a known sender."""
        known = {name for accounts in self._accounts.values() for name in accounts}
        again = [s for s, _ in export if s.name in known]
        # Under a new number, a known name shows that this is another assignment.
        is_same_assignment = all(s.name in self._accounts[s.receipt.platform_id] for s in again)
        common = {word for submission in again for word in words_of(submission.name)}
        for new, copy in export:
            account = self._accounts[new.receipt.platform_id]
            new.sender = account.get(new.name, "")
            if not new.sender and new.number and account:
                old = self._sent[[*account.values()][-1]][-1]
                has_same_files = self._digest(old) == copy.digest
                is_borne_out = is_same_assignment and bool(again or has_same_files)
                # Canvas's ids are permanent. Moodle's are valid for one assignment, so they need
                # more evidence.
                is_blind = new.receipt.is_anonymous or old.receipt.is_anonymous
                is_renamed = is_borne_out and self._is_alike(new.name, old.name, common)
                new.sender = (
                    old.sender if new.platform != "moodle" or is_blind or is_renamed else ""
                )
            if new.sender and self._is_reused(new):
                same = (s for s in self._numbered[new.number] if self._digest(s) == copy.digest)
                new.sender = next((submission.sender for submission in same), "")
            if twin := self._anonymous_twin(new, copy):
                new.sender = new.sender or twin.sender
            new.is_outdated = self._migrated.is_outdated(self._sent[new.sender], new, copy)

    def _digest(self, submission: Submission) -> str:
        return self._ledger.versions[submission.version].digest

    def _is_reused(self, new: Submission) -> bool:
        """Return whether two worksheets have given an anonymous hand-in's number to two people."""
        sheets = self._ledger.catalogue.worksheets if new.platform == "moodle" else ()
        people = {sheet.people[new.number] for sheet in sheets if new.number in sheet.people}
        return (
            new.receipt.is_anonymous and sum(bool(self._ledger.people[k].name) for k in people) > 1
        )

    def _anonymous_twin(self, new: Submission, copy: Copy) -> Submission | None:
        """Find the same Canvas upload in another export, where just one of the two is anonymous."""
        old = self._uploads.get(new.receipt.upload)
        is_other_export = old and old.platform != new.platform
        is_twin = old and is_other_export and self._digest(old) == copy.digest
        return old if is_twin else None

    def _is_alike(self, new: str, old: str, common: set[str]) -> bool:
        """Return whether two names share a word outside `common`, and could be one person's."""
        shared = {*words_of(new)}.intersection(words_of(old)) - common
        is_another = self._directory.named(new) - self._directory.named(old)
        return bool(shared) and not (is_another and self._directory.named(old))

    def recorded(self, new: Submission, copy: Copy) -> Submission | None:
        """Return the league's existing record of this submission, if it has one."""
        sent, versions = self._sent[new.sender], self._ledger.versions

        def is_same(old: Submission) -> bool:
            version, uploads = versions[old.version], (old.receipt.upload, new.receipt.upload)
            has_same_files = version.digest == copy.digest or self._migrated.is_same(old, new, copy)
            return has_same_files and (uploads[0] == uploads[1] or not all(uploads))

        found = [*filter(is_same, sent)]
        if not (found or new.number):
            # Format 1 may have made several entrants of one group.
            found = [*filter(is_same, self._migrated_names[new.name])]
        if not found:
            return self._anonymous_twin(new, copy)
        last = reduce(lambda one, other: one if is_older(other, one) else other, sent or found)
        return None if last not in found and _is_reverted(new, last) else found[-1]


def _is_reverted(new: Submission, last: Submission) -> bool:
    """Return whether earlier files have been handed in again after the latest submission."""
    if new.receipt.upload and last.receipt.upload:
        return new.receipt.upload > last.receipt.upload
    # A file time may only be that of a download, so it counts only for a file edited in place.
    is_in_place = new.source == last.source and not new.source.lower().endswith(".zip")
    is_loose = not (new.platform or new.is_direct)
    return is_loose and is_in_place and new.receipt.date >= last.receipt.date
