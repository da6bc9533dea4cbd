"""Decides who owns each submission: by id first, and by name only if one person matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from cardcore_tournaments.league.intake.directory import Directory
from cardcore_tournaments.league.records.catalogue import Basis, Submission, Worksheet
from cardcore_tournaments.league.records.ledger import Ledger


class Verdict(NamedTuple):
    """Holds a submission's owner or, if that is uncertain, the candidates."""

    person: str = ""
    group: str = ""
    basis: Basis = "none"
    candidates: tuple[str, ...] = ()
    is_late: bool = False
    """Whether the worksheet that identified the owner marks the submission as late."""


class _Numbering(NamedTuple):
    """Holds one mapping from a platform's numbers to people, and how many names agree with it."""

    people: Callable[[str], set[str]]
    agreements: int
    sheet: Worksheet | None = None


def _doubt(people: Iterable[str]) -> Verdict:
    return Verdict(candidates=tuple(sorted(people)))


class Matcher:
    """Matches submissions to owners, using a league's people and worksheets."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self.directory = ledger, Directory(ledger)
        self._numbered: dict[str, str] = {}
        """Maps each Moodle number to the sender that used it under a known name."""

    def judge(self, submissions: Sequence[Submission]) -> dict[str, Verdict]:
        """Return a verdict for each submission, keyed by id. Pass them in the order of adding."""
        verdicts, batches = {}, defaultdict(list)
        senders = {(s.batch, s.name, s.sender) for s in submissions if s.platform == "moodle"}
        folders = Counter((batch, name) for batch, name, _ in senders)
        self._numbered = {
            s.number: s.sender
            for s in submissions
            if s.platform == "moodle" and self.directory.named(s.name)
        }
        for submission in submissions:
            group = self.directory.group_named(submission.name)
            # Several folders of one name, such as `Default group`, are not one group's hand-in.
            if group and folders[submission.batch, submission.name] < 2:
                verdicts[submission.id] = Verdict(group=group, basis="id")
            else:
                batches[submission.batch].append(submission)
        # An account has one owner, even if its name has changed.
        by_sender: dict[str, Verdict] = {}
        latest: dict[str, Submission] = {}
        for _, batch in sorted(batches.items()):
            numberings = self._numberings(batch)
            for submission in batch:
                verdict = self._judge(submission, numberings)
                earlier = by_sender.get(submission.sender, Verdict())
                is_weaker = earlier.basis == "id" != verdict.basis or verdict == Verdict()
                by_sender[submission.sender] = earlier if is_weaker else verdict
                latest[submission.sender] = submission
        _doubt_rivals(by_sender, latest)
        return {s.id: verdicts.get(s.id) or by_sender[s.sender] for s in submissions}

    def _numberings(self, batch: Sequence[Submission]) -> list[_Numbering]:
        """List the mappings from a batch's numbers to people that its names do not contradict.

        Moodle's numbers are valid for one assignment, and a roster's ids may not be the platform's.
        """
        people, directory = self._ledger.people, self.directory
        is_moodle = any(submission.platform == "moodle" for submission in batch)
        named = [(s.number, directory.named(s.name)) for s in batch if s.number]
        found = []
        for sheet in (None, *self._ledger.catalogue.worksheets * is_moodle):
            read = partial(_on_sheet, sheet) if sheet else directory.with_id
            listed = (
                {*sheet.people.values()} if sheet else {k for k in people if people[k].roster_id}
            )
            agree = sum(bool(read(number) & own) for number, own in named)
            against = sum(bool(own & listed and not read(number) & own) for number, own in named)
            # One of Moodle's numbers may be somebody's student number by chance.
            is_chance = is_moodle and not sheet and not all(read(number) for number, _ in named)
            if agree > against or not (against or is_chance):
                found.append(_Numbering(read, agree, sheet))
        return found

    def _judge(self, submission: Submission, numberings: Sequence[_Numbering]) -> Verdict:
        directory, number = self.directory, submission.number
        if submission.platform == "canvas" and number in directory.by_canvas_id:
            return Verdict(directory.by_canvas_id[number], basis="id")
        by_id, named, has_id = set[str](), set[str](), False
        if not submission.receipt.is_anonymous:
            by_id, named, has_id = directory.in_file_name(submission.name)
        is_late = False
        if usable := [own for own in numberings if number and own.people(number)]:
            best = max((own.agreements, bool(own.sheet)) for own in usable)
            usable = [own for own in usable if (own.agreements, bool(own.sheet)) == best]
            by_id = {person for own in usable for person in own.people(number)}
            is_late = any(number in own.sheet.late for own in usable if own.sheet)
        if by_id:
            # One person's id beside another person's name makes both of them candidates.
            fitting = by_id & named or by_id | named
            # A group's number may by chance be one that a student has already handed in with.
            is_taken = self._numbered.get(number, submission.sender) != submission.sender
            if len(fitting) > 1 or (is_taken and not (named or submission.receipt.is_anonymous)):
                return _doubt(fitting)
            return Verdict(fitting.pop(), basis="id", is_late=is_late)
        people = self._ledger.people
        if submission.platform == "canvas":
            has_other_id = {key for key in named if people[key].canvas_id}
        else:
            has_other_id = {key for key in named if has_id and people[key].roster_id}
        if submission.platform == "moodle" and number:
            # This assignment's worksheet gives these people a different number.
            sheets = (own.sheet for own in numberings if own.sheet and own.agreements)
            has_other_id |= {key for sheet in sheets for key in named & {*sheet.people.values()}}
        if len(fitting := named - has_other_id) == 1:
            return Verdict(fitting.pop(), basis="name")
        return _doubt(fitting or named)


def _on_sheet(sheet: Worksheet, number: str) -> set[str]:
    return {sheet.people[number]} if number in sheet.people else set()


def _doubt_rivals(verdicts: dict[str, Verdict], latest: dict[str, Submission]) -> None:
    """Withdraw the verdicts that match several senders to the same person.

    A person has only one hand-in in each export, and only one Canvas account.
    """
    claims = defaultdict(list)
    for sender, verdict in verdicts.items():
        submission = latest[sender]
        if verdict.person and not submission.is_direct:
            scope = None if submission.platform == "canvas" else submission.batch
            claims[verdict.person, submission.platform, scope].append(sender)
    for (person, *_), senders in claims.items():
        sure = [sender for sender in senders if verdicts[sender].basis == "id"]
        for sender in senders if len(senders) > 1 else ():
            if sure != [sender]:
                verdicts[sender] = _doubt([person])
