"""Matches the bots in an event's results file to the league's versions, by version id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cardcore_tournaments.league.records import format1
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.planning.run_spec import Entry


def _version_ids(bots: Sequence[Entry]) -> list[str]:
    return [bot.version or format1.version_id(place, bot) for place, bot in enumerate(bots)]


def places_of(bots: Sequence[Entry]) -> dict[str, int]:
    """Map each version's id to its place. A version that restarted has two; the later is used."""
    return {key: place for place, key in enumerate(_version_ids(bots))}


def with_current_names(bots: Sequence[Entry], ledger: Ledger) -> list[Entry]:
    """Return the bots with their version ids and their current names, which are made unique."""
    keys, places = _version_ids(bots), places_of(bots)
    names = {
        place: ledger.label(ledger.versions[key])
        for key, place in places.items()
        if key in ledger.versions
    }
    taken, renamed = Counter(names.values()), []
    for place, (bot, key) in enumerate(zip(bots, keys, strict=True)):
        name = names.get(place, bot.name)
        if place not in names and taken[name]:
            name = f"{name} (earlier, at {place})"
        taken[name] += 1
        renamed.append(replace(bot, name=name, version=key))
    return renamed
