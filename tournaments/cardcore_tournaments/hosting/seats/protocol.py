"""Builds the messages to a `cmd:` bot, and reads its moves. See docs/protocol.md."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from cardcore import Card, Combination, DealResult, Deck, Play, Rules, ScoreTable, Trick, View
from cardcore.model.moves import cards_of, find_move

PROTOCOL = 1
# The fields of a view, by how they become JSON.
_AS_THEY_ARE = (
    *("seat", "players", "dealer", "hand_size", "won", "totals", "leader", "held", "sides"),
    *("sitting_out", "trick_order", "acting_for", "stock_size", "details"),
)
_CARDS = ("hand", "trick", "under_stock", "discarded", "aside", "called")
_OTHERS = ("legal", "turned", "trump", "bids", "calls", "announcement", "shown", "notes")


def _plain(value: Any) -> Any:
    if type(value) is Card:
        return str(value)
    if value is None or type(value) in (int, bool):
        return value
    if isinstance(value, Trick):
        return _trick(value)
    if isinstance(value, DealResult):
        return result_json(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [*map(_plain, value)] if isinstance(value, tuple | list) else str(value)


def _trick(trick: Trick) -> dict[str, Any]:
    played = {"leader": trick.leader, "cards": [*map(str, trick.cards)], "winner": trick.winner}
    return played | {"calls": _plain(trick.calls), "seats": trick.seats}


def _described(move: Any) -> dict[str, Any]:
    about = {"move": _plain(move), "cards": _plain(cards_of(move))}
    if isinstance(move, Combination):
        about |= {"kind": move.kind, "rank": move.rank, "stands_for": move.stands_for}
    return about


def _play(play: Play) -> dict[str, Any]:
    return {"seat": play.seat, **_described(play.move)}


def _ranking(deck: Deck) -> dict[str, Any]:
    return {str(card): tuple(ranks) for card, ranks in deck.ranking.items()}


def greeting(rules: Rules, seed: int, seat: int) -> dict[str, Any]:
    return {
        "type": "start",
        "protocol": PROTOCOL,
        "game": rules.name,
        "players": rules.players,
        "seat": seat,
        "seed": seed % 2**31,
        "deck": _plain(rules.deck.cards),
        "sides": rules.sides,
        "lowest_wins": rules.lowest_wins,
        "ranking": _ranking(rules.deck),
    }


def view_json(view: View, since: int = 0) -> dict[str, Any]:
    """Return a view as JSON data. `since` is the number of its events that were already sent."""
    data = {name: getattr(view, name) for name in _AS_THEY_ARE}
    data |= {name: [*map(str, getattr(view, name))] for name in _CARDS}
    data |= {name: _plain(getattr(view, name)) for name in _OTHERS}
    data["piles"] = {name: [c and str(c) for c in pile] for name, pile in view.piles.items()}
    data["events"] = [event.to_json() for event in view.events[since:]]
    data["tricks"] = [*map(_trick, view.tricks)]
    data["plays"] = [*map(_play, view.plays)]
    data["to_beat"] = view.to_beat and _play(view.to_beat)
    data["combinations"] = [_described(m) for m in view.legal if isinstance(m, Combination)]
    if view.deck is not view.rules.deck:
        data["ranking"] = _ranking(view.deck)
    if counter := view.deal.card_points:
        data["card_points"] = {str(c): n for c, n in counter.under(view.trump).items() if n}
        data["points_taken"] = counter.taken(view.tricks, view.trump)
    if view.question == "bid" and isinstance(scoring := view.deal.scoring, ScoreTable):
        data["score_table"] = scoring.points
    return data


def result_json(result: DealResult) -> dict[str, Any]:
    names = (field.name for field in fields(result) if field.name != "kept")
    return {name: _plain(getattr(result, name)) for name in names} | {"details": result.details}


def read_move(answer: Any, legal: Iterable[Any]) -> Any:
    """Return the legal move that an answer means, or else the answer for the referee to refuse."""
    found = None
    if isinstance(answer, str):
        # A bid must come as a number.
        found = find_move(answer, (move for move in legal if type(move) is not int))
    elif isinstance(answer, list | dict):
        found = next((move for move in legal if _plain(move) == answer), None)
        if found is None and isinstance(answer, list) and {*map(type, answer)} == {str}:
            found = find_move(" ".join(answer), filter(cards_of, legal))
    elif isinstance(answer, float) and answer.is_integer():
        return int(answer)
    return answer if found is None else found
