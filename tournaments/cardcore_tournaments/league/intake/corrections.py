"""Applies the teacher's decisions: `league assign`, `league use` and `league retire`."""

import re
import unicodedata
from collections.abc import Collection

from cardcore import InputError
from cardcore.model.wording import fold, listing, suggest
from cardcore_tournaments.entries.entrants import tidy_name
from cardcore_tournaments.league.intake.directory import Directory
from cardcore_tournaments.league.intake.filing import Filer, entrant_for_owner, is_lasting_name
from cardcore_tournaments.league.records.catalogue import LeagueEntrant, Submission, Version
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.names import spellings

_LABEL = re.compile(r"(.+) v(\d{1,9})")
_LIKE_AN_ID = re.compile(r"\S*(\d{3}|@)\S*|\d+")


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def find_entrant(ledger: Ledger, text: str, directory: Directory) -> LeagueEntrant | None:
    """Find an entrant by its name, by its person's id or name, or by the name of a hand-in."""
    entrant = ledger.named.get(text := _clean(text))
    if not entrant and (person := directory.person(text)):
        entrant = ledger.owned_by(person.id)
    elif not entrant:
        # Canvas runs the words of a name together.
        forms, own = spellings(text), ledger.submissions.values()
        fitting = (s for s in own if s.platform == "canvas" and fold(s.name) in forms)
        found = {ledger.entrant_of(submission).id for submission in fitting}
        entrant = ledger.entrants[min(found)] if len(found) == 1 else ledger.owned_by(group=text)
    return entrant if entrant and ledger.submissions_of(entrant) else None


def require_entrant(ledger: Ledger, text: str) -> LeagueEntrant:
    if entrant := find_entrant(ledger, text, directory := Directory(ledger)):
        return entrant
    if person := directory.person(_clean(text)):
        group = ledger.entrant_for(person)
        advice = f" They use the hand-in of the group '{group.name}'." if group else ""
        raise InputError(f"{person.described} has no hand-in of their own.{advice}")
    names = (entrant.name for entrant in ledger.entered())
    raise InputError(f"There is no entrant '{text}'. {suggest(text, names)}"[:500])


def _refuse_anchor(entrant: LeagueEntrant, anchors: Collection[str]) -> None:
    if entrant.name in anchors:
        raise InputError(f"{entrant.name} is an anchor. Remove it from league.yaml first.")


def retire(ledger: Ledger, name: str, anchors: Collection[str]) -> str:
    _refuse_anchor(entrant := require_entrant(ledger, name), anchors)
    entrant.is_retired = True
    return entrant.name


def _version_of(ledger: Ledger, entrant: LeagueEntrant, number: int) -> Version:
    versions = {version.number: version for version in ledger.versions_of(entrant)}
    if number not in versions:
        raise InputError(f"{entrant.name} has no version {number}, only {listing(versions)}.")
    return versions[number]


def use(ledger: Ledger, name: str, number: int) -> Version:
    """Make a version current until a new hand-in arrives, and let it play again if benched."""
    entrant = require_entrant(ledger, name)
    version = _version_of(ledger, entrant, number)
    entrant.chosen, entrant.chosen_after = version.id, len(ledger.submissions)
    entrant.is_retired = False
    version.retries += 1
    return version


def assign(ledger: Ledger, subject: str, owner: str, anchors: Collection[str]) -> str:
    """Assign an entrant, or one of its versions, to an owner. Return a message for the teacher."""
    source, moving = _chosen_submissions(ledger, _clean(subject))
    _refuse_anchor(source, anchors)
    if not (owner := _clean(owner)):
        raise InputError("The person's name is empty. Give a roster id or a name.")
    old = source.name if len(moving) == len(ledger.submissions_of(source)) else _clean(subject)
    fitted = [*filter(None, [source.person, *source.candidates])]
    directory = Directory(ledger)
    target = _target(ledger, directory, source, moving, owner)
    _refuse_anchor(target, anchors)
    person = ledger.people.get(target.person)
    is_renamed = target is source and not (person and directory.person(owner) is person)
    for submission in moving:
        submission.basis, submission.corrects = "teacher", ""
        name = submission.name
        is_unknown = not (any(directory.in_file_name(name)) or directory.group_named(name))
        # Remember the name, because the next export will use it again with a new number.
        if person and is_unknown and is_lasting_name(submission):
            person.other_names = [*dict.fromkeys([*person.other_names, name])]
    ledger.move(moving, target)
    has_roster = any(own.is_enrolled for own in ledger.people.values())
    if not (target.person or target.group or (target.candidates and target is not source)):
        target.candidates, target.is_doubtful = [], False
        target.excluded = sorted({*target.excluded, *fitted})
        target.is_off_roster |= has_roster and target.is_named_by_teacher
    # The former owner forgets these names, or later hand-ins would be mismatched again.
    if source.person and target is not source and target.person:
        wrong = {s.name for s in moving} - {s.name for s in ledger.submissions_of(source)}
        former = ledger.people[source.person]
        former.other_names = [name for name in former.other_names if name not in wrong]
    Filer(ledger, anchors).name_entrants()
    stands = f"The current version is {ledger.label(ledger.current(target))}."
    if target.group:
        return f"{old} belongs to the group {target.group}. {stands}"
    if person and not is_renamed:
        return f"{old} belongs to {person.described}. {stands}"
    unlisted = ", who is not on the roster" * (has_roster and not person)
    return f"{old} is now {target.name}{unlisted}. {stands}"


def _chosen_submissions(ledger: Ledger, text: str) -> tuple[LeagueEntrant, list[Submission]]:
    label = _LABEL.fullmatch(text)
    if label and text not in ledger.named:
        entrant = require_entrant(ledger, label[1])
        version = _version_of(ledger, entrant, int(label[2]))
        return entrant, [s for s in ledger.submissions_of(entrant) if s.version == version.id]
    entrant = require_entrant(ledger, text)
    return entrant, [*ledger.submissions_of(entrant)]


def _target(
    ledger: Ledger,
    directory: Directory,
    source: LeagueEntrant,
    moving: list[Submission],
    owner: str,
) -> LeagueEntrant:
    """Find or create the entrant that `owner` refers to. An unknown name renames the source."""
    if person := directory.person(owner):
        return entrant_for_owner(ledger, moving, person=person.id)
    if group := directory.group_named(owner):
        return entrant_for_owner(ledger, moving, group=group)
    target = ledger.named.get(owner)
    if not target:
        ids = [person.roster_id for person in ledger.people.values() if person.roster_id]
        if ids and _LIKE_AN_ID.fullmatch(owner):
            raise InputError(
                f"Nobody on the roster has the id '{owner}'. {suggest(owner, ids)}"[:300]
            )
        is_whole = len(moving) == len(ledger.submissions_of(source))
        target = source if is_whole else ledger.add_entrant(tidy_name(owner), moving[0].id)
        ledger.rename(target, tidy_name(owner))
    target.is_named_by_teacher |= target is source or not ledger.submissions_of(target)
    return target
