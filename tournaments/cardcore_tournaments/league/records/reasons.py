"""Says why a version cannot play, and why a person has no bot."""

from collections.abc import Sequence

from cardcore.model.wording import counted, fold, listing
from cardcore_tournaments.league.records.catalogue import LeagueEntrant, Person, Version
from cardcore_tournaments.league.records.ledger import Ledger


def why_not_entered(version: Version, ledger: Ledger) -> str:
    if version.damage:
        return f"{version.damage} That is no fault of its author. Add the same hand-in again."
    if version.error:
        advice = "Fix it, and hand it in again."
        if version.error.startswith("ModuleNotFoundError"):
            advice = "Hand that module in too, or have it installed: the next play tries again."
        elif "Name one, as in" in version.error:
            # That error names a file that may exist only in the league's copy.
            name = ledger.entrants[version.entrant].name
            advice = f"Here, add the hand-in again as '{name}=FILE:CLASS'."
        return f"It cannot be loaded: {version.error.rstrip('.')}. {advice}"
    return version.problem


def why_absent(person: Person, ledger: Ledger, unassigned: Sequence[LeagueEntrant]) -> str:
    """Say why a person has no bot. It names no other entrant, as it goes on the person's page."""
    if any(person.id in entrant.candidates for entrant in unassigned):
        return (
            "It is ambiguous whether a hand-in is this student's. It waits for the teacher to say "
            "whose it is, with: cardcore league assign"
        )
    if any(_may_have_theirs(own, person, ledger) for own in ledger.people.values()):
        return (
            "No hand-in is known to be this student's, but a namesake's may be. The teacher can "
            "move a version with: cardcore league assign"
        )
    if earlier := [group for group in person.former_groups if ledger.owned_by(group=group)]:
        now = f"The group {person.group} has no hand-in yet" if person.group else "They are in none"
        return f"This student has left the group {listing(earlier)}. {now}."
    namesakes = (p for p in ledger.people.values() if not p.is_enrolled and ledger.entrant_for(p))
    others = sum(not p.name or fold(p.name) == fold(person.name) for p in namesakes)
    if others := others + sum(not entrant.candidates for entrant in unassigned):
        return (
            "No hand-in is known to be this student's. The league has "
            f"{counted(others, 'hand-in')} from nobody on the roster, which the teacher can give "
            "to its author with: cardcore league assign"
        )
    return "Nothing was handed in under this name."


def _may_have_theirs(other: Person, person: Person, ledger: Ledger) -> bool:
    """Return whether a namesake has a hand-in that only the name ties to them."""
    entrant = ledger.owned_by(other.id) if other.name == person.name else None
    own = ledger.submissions_of(entrant) if entrant else ()
    return any(s.basis != "teacher" and (s.basis != "id" or s.is_migrated) for s in own)


def unassigned_lines(ledger: Ledger, unassigned: Sequence[LeagueEntrant]) -> list[str]:
    """Tell the teacher which entrants wait for `league assign`, and whom each fits."""
    lines = [f"{own.name} is not assigned. {_why_unassigned(own, ledger)}" for own in unassigned]
    advice = (
        "An unassigned hand-in still plays. To say whose it is, run: "
        "cardcore league assign DIR ENTRANT PERSON"
    )
    return [*lines, advice] if lines else []


def _why_unassigned(entrant: LeagueEntrant, ledger: Ledger) -> str:
    people = sorted(ledger.people[key].described for key in entrant.candidates)
    if len(people) > 1:
        return f"It fits {listing(people)}."
    if people:
        return f"It fits {people[0]}, but so does another hand-in, or its id is not theirs."
    if ledger.standing(entrant).receipt.is_anonymous:
        return "It is anonymous. The assignment's worksheet may say whose it is."
    if entrant.is_doubtful:
        return f"It is ambiguous which {ledger.standing(entrant).name} has handed it in."
    return "It matches nobody on the roster."
