"""Converts a deal's events to the entries that `scene.js` reads.

An entry is a sequence: its kind, the watchers who see it (None for everybody), and then the values
of that kind. `start` holds the entries before the first move. Each item of `steps` holds the entry
of one move, followed by the entries of its consequences.
"""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten
from typing import Any

from cardcore import Combination, DealResult, Deck, GameRecord
from cardcore.model import events as ev
from cardcore.model.wording import counted
from cardcore_tournaments.output.details import may_number_seats, seats_in, with_names
from cardcore_tournaments.output.phrases import detail_lines
from cardcore_tournaments.output.teller import QUIET_NOTES, steps_of
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.report.table.captions import Captions, seat_signs
from cardcore_tournaments.report.table.sights import Sights

_PLACES = ("1st", "2nd", "3rd")
_TITLES = ("maker", "declarer", "blind nil", "blind", "opted out")
_ROLES = {"attackers": "attacks", "defender": "defends"}
_LONGEST_NOTE = 100
_LASTING = (ev.TrickEnded, ev.Changed, ev.Noted, ev.Kept)


def timeline(
    game: GameRecord, number: int, deck: Deck | None, nil: bool, whole: bool
) -> dict[str, Any]:
    """Return a deal's timeline. Without `whole`, it has only the entries that show the end."""
    deal = game.deals[number]
    carried = carried_over([earlier.result for earlier in game.deals[:number]])
    events, players = [*carried, *deal.events], len(deal.dealt)
    sights, captions = Sights(deal, deck, game.deck_size), Captions(players, nil)
    details, steps, moves = dict[str, Any](), [], deal.moves
    for step in steps_of(events) if whole else [events]:
        told = step if whole else [event for event in step if isinstance(event, _LASTING)]
        said = captions.of(step) if whole else []
        steps.append([*entries(told, details, players, moves), *sights.after(step), *said])
    adjustments = adjustments_in(deal.events)
    flags = {"omitted": not whole, "countsStock": sights.counts_stock}
    return {"start": steps[0], "steps": steps[1:], "adjustments": adjustments, **flags}


def carried_over(earlier: Sequence[DealResult]) -> list[ev.Event]:
    """Return events for the details that the previous deal passes on to this one."""
    # Bags add up over the game, but are recorded only when a deal is scored.
    details = earlier[-1].details if earlier else {}
    return [ev.Kept(None, key, details[key]) for key in ["bags"] if key in details]


def adjustments_in(events: Sequence[ev.Event]) -> list[tuple[str, tuple[int, ...]]]:
    """Return the name of each adjustment to a deal's scores, with its points by seat."""
    adjusted = (event for event in events if isinstance(event, ev.Adjusted))
    return [(printable(event.name) or "an adjustment", event.points) for event in adjusted]


def entries(
    events: Sequence[ev.Event], details: dict[str, Any], players: int, moves: Sequence[Any]
) -> Iterator[Any]:
    """Yield the entry of each event that the page draws, and keep `details` up to date."""
    for event in events:
        match event:
            case ev.CardPlayed(seen_by, seat, _, card, owner):
                yield "card", seen_by, seat, str(card), owner
            case ev.TrickEnded(seen_by, winner):
                yield "trick", seen_by, winner
            case ev.Answered(seen_by, seat, question, move):
                yield "answer", seen_by, seat, printable(question), printable(str(move))
            case ev.Played(seen_by, seat, move):
                yield "played", seen_by, seat, printable(str(move))
            case ev.Moved(seen_by, source, target, count, cards):
                yield "moved", seen_by, source, target, count, " ".join(map(str, cards))
            case ev.Noted(None, key, value) if key in _ROLES and seats_in(value, players):
                yield "role", None, _ROLES[key], seats_in(value, players)[0]
            case ev.Noted(seen_by, key, value) if key not in QUIET_NOTES:
                yield "noted", seen_by, key, shorten(detail_lines({key: value})[0], _LONGEST_NOTE)
            case ev.Kept(seen_by, key, value):
                details[key] = value
                yield "kept", seen_by, *_titles_and_lines(details, players, moves)
            case ev.Changed(seen_by, "to_beat", (seat, move)):
                kind = printable(move.kind) if isinstance(move, Combination) else ""
                yield "changed", seen_by, "to_beat", (seat, kind)
            case ev.Changed(seen_by, field, value) if field not in ("visible", "sides"):
                yield "changed", seen_by, field, ev.storable(value)


def _titles_and_lines(
    details: Mapping[str, Any], players: int, moves: Sequence[Any]
) -> tuple[Any, list[str], bool]:
    """Return each seat's titles, a line for each other detail, and whether one may number a seat.

    A title is a detail that is shown at a seat, such as `maker` or `2 bags`.
    """
    titles: list[list[str]] = [[] for _ in range(players)]
    rest = dict(details)
    for key in details:
        if found := _titles(key, details, players):
            for seat, title in found:
                titles[seat].append(title)
            del rest[key]
    if "maker" in details.keys() - rest.keys():
        rest.pop("alone", None)
    named = with_names(rest, seat_signs(players), moves)
    lines = detail_lines(
        {key: value for key, value in named.items() if value != () or key not in _TITLES}
    )
    return titles, lines, may_number_seats(rest, players)


def _titles(key: str, details: Mapping[str, Any], players: int) -> list[tuple[int, str]]:
    """Return the seats and titles that a detail gives.

    A value of an unexpected shape gives none, because a plugin may use the same key.
    """
    value = details[key]
    numbers = value if isinstance(value, tuple) else (value,)
    if not all(type(number) is int for number in numbers):
        return []
    if key == "bags" and len(numbers) == players:
        return [(seat, counted(bags, "bag")) for seat, bags in enumerate(numbers)]
    if not seats_in(value, players):
        return []
    if key == "places":
        return [
            (s, f"{_PLACES[n] if n < 3 else f'{n + 1}th'} place") for n, s in enumerate(numbers)
        ]
    title = "maker, alone" if key == "maker" and details.get("alone") else key
    if key == "losers":
        return [(seat, "loses") for seat in numbers]
    return [(seat, title) for seat in numbers] if key in _TITLES else []
