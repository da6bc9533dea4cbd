"""Recognises the accounts and names that hand-ins come from, and those already recorded."""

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
        self._accounts: dict[str, dict[str, str]] = defaultdict(dict)
        """By a platform's id and then by name, each sender."""
        for platform_id, sender in ledger.catalogue.migrated_ids.items():
            self._accounts[platform_id][ledger.submissions[sender].name] = sender
        for submission in ledger.submissions.values():
            if not submission.corrects:
                self._sent[submission.sender].append(submission)
                self._accounts[submission.receipt.platform_id][submission.name] = submission.sender

    def identify(self, export: Sequence[tuple[Submission, Copy]]) -> None:
        """Fill in the sender of each hand-in that comes from a known one."""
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
                has_same_files = self._ledger.versions[old.version].digest == copy.digest
                is_borne_out = is_same_assignment and bool(again or has_same_files)
                # Canvas's ids last. Moodle's hold for one assignment, so they need a further sign.
                is_blind = new.receipt.is_anonymous or old.receipt.is_anonymous
                is_renamed = is_borne_out and self._is_alike(new.name, old.name, common)
                new.sender = (
                    old.sender if new.platform != "moodle" or is_blind or is_renamed else ""
                )
            new.is_outdated = self._migrated.is_outdated(self._sent[new.sender], new, copy)

    def _is_alike(self, new: str, old: str, common: set[str]) -> bool:
        """Tell whether two names share a word that is not `common`, and are not two people's."""
        shared = {*words_of(new)}.intersection(words_of(old)) - common
        is_another = self._directory.named(new) - self._directory.named(old)
        return bool(shared) and not (is_another and self._directory.named(old))

    def recorded(self, new: Submission, copy: Copy) -> Submission | None:
        """Give the record of this very submission, if the league has one."""
        sent, versions = self._sent[new.sender], self._ledger.versions

        def is_same(old: Submission) -> bool:
            version, uploads = versions[old.version], (old.receipt.upload, new.receipt.upload)
            has_same_files = version.digest == copy.digest or self._migrated.is_same(old, new, copy)
            return has_same_files and (uploads[0] == uploads[1] or not all(uploads))

        found = [*filter(is_same, sent)]
        if not found:
            return None
        last = reduce(lambda latest, other: latest if is_older(other, latest) else other, sent)
        return None if last not in found and _is_reverted(new, last) else found[-1]


def _is_reverted(new: Submission, last: Submission) -> bool:
    """Tell whether files that came once before have been handed in again since the last ones."""
    if new.receipt.upload and last.receipt.upload:
        return new.receipt.upload > last.receipt.upload
    if new.source.lower().endswith(".zip"):
        return not new.is_outdated and is_older(last, new)
    # A folder's times may be those of unpacking it, but here the file was changed in its place.
    return not new.platform and new.source == last.source and new.receipt.date >= last.receipt.date
