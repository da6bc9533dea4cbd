"""Reports the results of `league add` to the teacher."""

from collections.abc import Iterator, Sequence

from cardcore.model.wording import counted, listing
from cardcore_tournaments.league.intake.enrolling import Enrolment
from cardcore_tournaments.league.intake.entering import Added
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.reasons import why_not_entered


def news_of_hand_ins(ledger: Ledger, added: Sequence[Added], stood: set[str]) -> Iterator[str]:
    """Yield a line for each version that is new or cannot play, and then the totals.

    `stood` holds the ids of the versions that were current before these were added.
    """
    new = unchanged = refused = 0
    earlier = []
    for submission, is_new, is_repaired in added:
        version, entrant = ledger.versions[submission.version], ledger.entrant_of(submission)
        label, current = ledger.label(version), ledger.current(entrant)
        instead = f" The later version {current.number} stays current." * (current is not version)
        if is_repaired:
            yield f"The league's copy of {label} was missing or damaged, and is restored."
        if (why := why_not_entered(version, ledger)) and (is_new or not instead):
            refused += 1
            yield f"{label} is not entered. {why}{instead}"
        elif is_new:
            new += 1
            yield f"{label} is entered.{' It was late.' * submission.receipt.is_late}{instead}"
        else:
            unchanged += 1
            if instead:
                earlier.append(label)
            elif version.id not in stood:
                yield f"{label} is the current version again."
        yield from (f"  Skipped: {line}" for line in version.skipped if is_new)
    if earlier:
        yield (
            f"These are earlier versions, and the later ones stay current: {listing(earlier)}. "
            "To go back to one, run: cardcore league use"
        )
    yield f"{counted(new, 'new version')}, {unchanged} unchanged, {refused} not entered."


def news_of_roster(enrolment: Enrolment) -> Iterator[str]:
    size = f"The roster has {counted(len(enrolment.people), 'student')}."
    is_old = enrolment.is_outdated and not enrolment.is_latest
    yield (
        size
        + " It is an earlier roster, so names, groups and the class list are unchanged." * is_old
    )
    if enrolment.dropped:
        who = listing(person.described for person in enrolment.dropped)
        yield f"It no longer lists {who}. Their bots keep playing until you retire them."
