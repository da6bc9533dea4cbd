"""Files each submission under the entrant of its owner, and names the entrants."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from cardcore.model.wording import fold
from cardcore_tournaments.league.intake.matching import Matcher, Verdict
from cardcore_tournaments.league.records.catalogue import Basis, LeagueEntrant, Submission
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.names import spellings

_FIRMNESS: dict[Basis, int] = {"none": 0, "name": 0, "confirmed name": 1, "id": 2, "teacher": 3}
_DEFAULT_GROUP = ("defaultgroup", "standardgruppe", "groupepardefaut", "grupopordefecto")
_NUMBER = re.compile(r" \(\d+\)$")


def is_lasting_name(submission: Submission) -> bool:
    """Return whether a hand-in's name is likely to mean the same person the next time."""
    is_shared = fold(submission.name) in _DEFAULT_GROUP or submission.receipt.is_anonymous
    return not (submission.is_direct or is_shared)


def entrant_for_owner(
    ledger: Ledger, moving: Sequence[Submission], person: str = "", group: str = ""
) -> LeagueEntrant:
    """Return the entrant of the person or group who is to receive these submissions.

    An owner without an entrant takes over one that holds only these submissions, which preserves
    its alias. Failing that, a new entrant is created.
    """
    if entrant := ledger.owned_by(person, group):
        return entrant
    keys = {submission.id for submission in moving}
    for source in (ledger.entrant_of(s) for s in moving if s.id in ledger.submissions):
        is_whole = all(submission.id in keys for submission in ledger.submissions_of(source))
        if is_whole and not (source.person or source.group):
            entrant = source
            break
    entrant = entrant or ledger.add_entrant(moving[0].name, moving[0].id)
    ledger.set_owner(entrant, person, group)
    return entrant


class Filer:
    """Chooses entrants for new submissions, and moves earlier ones when more is known."""

    def __init__(self, ledger: Ledger, anchors: Collection[str]) -> None:
        self._ledger, self._anchors, self._matcher = ledger, anchors, Matcher(ledger)
        self._verdicts: dict[str, Verdict] = {}
        self._namesakes = Counter[str]()
        # Moving one version with `assign` must not redirect the sender's other hand-ins.
        by_teacher_first = sorted(self._matchable(), key=lambda own: own.basis != "teacher")
        self._by_sender = {submission.sender: submission for submission in by_teacher_first}
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)
        for submission in ledger.submissions.values():
            self._by_name[submission.name][ledger.entrant_of(submission).id] = None

    def _is_fixed(self, entrant: LeagueEntrant) -> bool:
        return entrant.name in self._anchors or self._ledger.is_installed_bot(entrant)

    def _matchable(self) -> list[Submission]:
        ledger = self._ledger
        fixed = {e.id for e in ledger.entered() if self._is_fixed(e) and not e.person}
        return [
            submission
            for submission in ledger.submissions.values()
            if not submission.corrects and ledger.entrant_of(submission).id not in fixed
        ]

    def expect(self, new: Sequence[Submission], names: Sequence[str]) -> None:
        """Match one export's new submissions together. `names` has the name of each hand-in."""
        self._verdicts = self._matcher.judge([*self._matchable(), *new])
        self._namesakes = Counter(names)

    def entrant_for(self, submission: Submission) -> LeagueEntrant:
        """Choose the entrant for a submission that was passed to `expect`, and record the basis."""
        ledger, verdict = self._ledger, self._verdicts[submission.id]
        earlier = self._by_sender.get(submission.sender)
        self._by_sender[submission.sender] = submission
        entrant = ledger.entrant_of(earlier) if earlier else None
        is_as_taught = earlier and earlier.basis == "teacher" and not verdict.candidates
        is_account = bool(submission.number) and not verdict.group
        if earlier and entrant and is_account and _FIRMNESS[earlier.basis] and not entrant.group:
            submission.basis = earlier.basis
        elif verdict.person or verdict.group:
            entrant = entrant_for_owner(ledger, [submission], verdict.person, verdict.group)
            submission.basis = verdict.basis
        elif earlier and entrant and is_as_taught and is_lasting_name(submission):
            submission.basis = "teacher"
        elif not entrant or entrant.person or entrant.group:
            entrant = self._entrant_for_stranger(submission, verdict)
        self._by_name[submission.name][entrant.id] = None
        return entrant

    def _entrant_for_stranger(self, submission: Submission, verdict: Verdict) -> LeagueEntrant:
        """Choose the entrant for a submission with no known owner.

        This is the earlier entrant of the same name if that is unambiguous, or else a new one.
        """
        ledger, name = self._ledger, submission.name
        known = (ledger.entrants.get(key) for key in self._by_name[name])
        namesakes = {e.id: e for e in (*known, ledger.named.get(name)) if e and self._may_be(e)}
        free = [e for e in namesakes.values() if not self._is_another(e, submission)]
        is_anonymous = submission.receipt.is_anonymous
        is_alone = len(free) == len(namesakes) == self._namesakes[name] == 1
        if is_alone and not (verdict.candidates or is_anonymous):
            return free[0]
        entrant = ledger.add_entrant(name, submission.id)
        entrant.is_doubtful = bool(free) or is_anonymous
        return entrant

    def _may_be(self, entrant: LeagueEntrant) -> bool:
        return not (entrant.person or entrant.group or self._is_fixed(entrant))

    def _is_another(self, entrant: LeagueEntrant, submission: Submission) -> bool:
        """Return whether an entrant has a hand-in from an account that must be somebody else's."""
        return any(
            own.batch == submission.batch or own.platform == "canvas"
            for own in self._ledger.submissions_of(entrant)
            if own.platform == submission.platform and own.number != submission.number
        )

    def refile(self, confirms_names: bool) -> list[str]:
        """Move the submissions that now have a better match, and return a message for each move.

        `confirms_names` is set for a new roster. Matches by name then become confirmed, so that a
        namesake who joins later does not put them in doubt.
        """
        ledger, matchable = self._ledger, self._matchable()
        verdicts = self._matcher.judge(matchable)
        before = {
            s.id: (ledger.entrant_of(s), ledger.label(ledger.versions[s.version]))
            for s in matchable
        }
        self._file_merged(verdicts)
        moves: dict[tuple[str, str], list[Submission]] = defaultdict(list)
        unowned: dict[str, list[Submission]] = defaultdict(list)
        last = {submission.sender: submission for submission in matchable}
        for submission in matchable:
            verdict = verdicts[submission.id]
            if verdict.is_late and submission is last[submission.sender]:
                submission.receipt = replace(submission.receipt, is_late=True)
            if not self._gives_way(submission, verdict):
                continue
            is_confirmed = confirms_names and verdict.basis == "name"
            submission.basis = "confirmed name" if is_confirmed else verdict.basis
            if verdict.person or verdict.group:
                moves[verdict.person, verdict.group].append(submission)
            else:
                unowned[submission.sender].append(submission)
        for (person, group), own in moves.items():
            moving = self._with_corrections(own)
            ledger.move(moving, entrant_for_owner(ledger, moving, person, group))
        self._file_unowned(unowned, verdicts)
        self.name_entrants()
        moved = (s for s in matchable if ledger.entrant_of(s) is not before[s.id][0])
        news = {before[s.id][1]: ledger.label(ledger.versions[s.version]) for s in moved}
        return [f"{old} is now {new}." for old, new in news.items() if old != new]

    def _gives_way(self, submission: Submission, verdict: Verdict) -> bool:
        """Return whether a verdict overrides the evidence that ties a submission to its entrant."""
        ledger, entrant = self._ledger, self._ledger.entrant_of(submission)
        if (
            verdict.group
            and entrant.person
            and ledger.people[entrant.person].group == verdict.group
        ):
            return True
        # A retired hand-in must not become the current version of somebody who is playing.
        is_withdrawn = entrant.is_retired and not (entrant.person or entrant.group)
        if is_withdrawn and ledger.owned_by(verdict.person, verdict.group):
            return False
        return _FIRMNESS[submission.basis] <= _FIRMNESS[verdict.basis]

    def _with_corrections(self, submissions: list[Submission]) -> list[Submission]:
        ledger, keys = self._ledger, {submission.id for submission in submissions}
        entrants = {e.id: e for e in map(ledger.entrant_of, submissions)}.values()
        beside = (own for entrant in entrants for own in ledger.submissions_of(entrant))
        return [*submissions, *(own for own in beside if own.corrects in keys)]

    def _file_merged(self, verdicts: dict[str, Verdict]) -> None:
        """Move each entrant that the teacher named or merged, whole, to the owner it matches."""
        ledger, directory = self._ledger, self._matcher.directory
        for entrant in ledger.entered():
            own = [s for s in ledger.submissions_of(entrant) if s.id in verdicts]
            if entrant.person or entrant.group or all(s.basis != "teacher" for s in own):
                continue
            found = [verdicts[submission.id] for submission in own]
            named = directory.named(entrant.name) if entrant.is_named_by_teacher else set()
            by_id = {(v.person, v.group) for v in found if v.basis == "id"}
            fitting = {key for v in found for key in (v.person, *v.candidates) if key}
            owners = by_id or {(key, "") for key in named or fitting}
            owners = {owner for owner in owners if owner[0] not in entrant.excluded}
            is_sure = bool(by_id or named) or not any(v.candidates for v in found)
            entrant.candidates = sorted(person for person, _ in owners if person)
            if len(owners) == 1 and is_sure:
                moving = [*ledger.submissions_of(entrant)]
                ledger.move(moving, entrant_for_owner(ledger, moving, *owners.pop()))

    def _file_unowned(
        self, by_sender: dict[str, list[Submission]], verdicts: dict[str, Verdict]
    ) -> None:
        ledger, first_senders = self._ledger, dict[str, str]()
        for sender, own in by_sender.items():
            entrant, verdict = ledger.entrant_of(own[-1]), verdicts[own[-1].id]
            # Hand-ins that were grouped by name are separated once several people have that name.
            is_shared = len(verdict.candidates) > 1
            is_second = first_senders.setdefault(entrant.id, sender) != sender
            if entrant.person or entrant.group or (is_shared and is_second):
                moving = self._with_corrections(own)
                ledger.move(moving, entrant := ledger.add_entrant(own[-1].name, own[-1].id))
            entrant.candidates = [*verdict.candidates]

    def name_entrants(self) -> None:
        """Rename each entrant after its owner, unless its name is a form of theirs or has an id."""
        ledger, directory = self._ledger, self._matcher.directory
        for entrant in ledger.entrants.values():
            if entrant.is_named_by_teacher or entrant.name in self._anchors:
                continue
            if entrant.group and _NUMBER.sub("", entrant.name) != entrant.group:
                ledger.rename(entrant, entrant.group)
            elif entrant.person and (person := ledger.people[entrant.person]).name:
                base = _NUMBER.sub("", entrant.name)
                is_current = fold(base) in spellings(person.name)
                if not is_current and person.id not in directory.in_file_name(base)[0]:
                    ledger.rename(entrant, person.name)
                elif base not in ledger.named and len(directory.named(base)) == 1:
                    ledger.rename(entrant, base)
