"""Puts what one seat sees in the form that the viewer's scripts draw.

Everything here is made from that seat's view and from the public results of finished deals. No
function takes the state, so none can give away a hidden card.
"""

from collections.abc import Iterator
from typing import Any

from cardcore import DealResult, Game, View
from cardcore.model import events as ev
from cardcore.model.piles import TRICK, hand_of, holder_of
from cardcore_tournaments.output.details import all_sit_out
from cardcore_tournaments.output.phrases import card_faces, cards_named, hand_sizes_text
from cardcore_tournaments.output.teller import steps_of
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import Words
from cardcore_tournaments.report.table.captions import Captions
from cardcore_tournaments.report.table.decoration import decoration
from cardcore_tournaments.report.table.sights import pile_words
from cardcore_tournaments.report.table.timeline import adjustments_in, carried_over, entries
from cardcore_tournaments.storage.blocks import is_bid_exactly


def table_facts(game: Game, players: int) -> dict[str, Any]:
    """Return what stays the same throughout a game, and is the same for every seat."""
    rules = game.rules(players)
    paragraphs = [*filter(None, [game.description]), *game.describe(players)]
    return {
        "name": printable(game.name),
        "players": players,
        "deck": card_faces(rules.deck),
        "clockwise": rules.clockwise,
        "sides": rules.sides,
        "lowestWins": rules.lowest_wins,
        "rules": [*map(printable, paragraphs)],
    }


def deal_so_far(view: View) -> dict[str, Any]:
    """Return the events of the deal that the seat has seen, and the piles as it knows them."""
    decorated = decoration(view.deal, view.tricks, view.trump)
    captions, details = Captions(view.players, decorated["nil"]), dict[str, Any]()
    moves = [play.move for play in view.plays]
    steps = [
        [*entries(step, details, view.players, moves), *captions.for_seat(view.seat, step)]
        for step in steps_of([*carried_over(view.history), *view.events])
    ]
    # The page moves cards as it reads the steps, so the piles are set before it starts and again
    # after the last step.
    piles = [*_piles(view)]
    steps[0][:0] = piles
    sides = None if view.sides == view.rules.sides and not view.called else view.sides
    steps[-1] += [*piles, ("changed", None, "sides", sides)]
    return {
        **decorated,
        "start": steps[0],
        "steps": steps[1:],
        "cards": hand_sizes_text(view.deal.hand_sizes or [view.hand_size], view.hand_size),
        "dealer": view.dealer,
        "inTricks": view.deal.play is not None,
    }


def _piles(view: View) -> Iterator[tuple[Any, ...]]:
    hands = {hand_of(seat): view.pile(seat) for seat in range(view.players)}
    for name, cards in {**view.piles, **hands}.items():
        if name != TRICK:
            is_hand, in_tricks = holder_of(name) is not None, view.deal.play is not None
            yield "pile", None, name, pile_words(cards, is_hand, view.deck, in_tricks)


def score_row(view: View, result: DealResult) -> dict[str, Any]:
    """Return a finished deal's row of the score sheet. `view` is the seat's at the deal's end."""
    is_void = not result.tricks and all_sit_out(view.sitting_out, view.players)
    return {
        "bids": result.bids,
        "won": result.won,
        "scores": result.scores,
        "totals": result.totals,
        "exact": is_bid_exactly(result),
        "points": decoration(view.deal, view.tricks, view.trump)["points"],
        "adjustments": adjustments_in(view.events),
        "inTricks": view.deal.play is not None,
        "void": is_void,
    }


def last_trick(view: View) -> dict[str, Any] | None:
    """Return the latest finished trick of the deal, if there is one."""
    if not view.tricks:
        return None
    trick = view.tricks[-1]
    ends = [event for event in view.events if isinstance(event, ev.TrickEnded)]
    return {"seats": trick.seats, "cards": [*map(str, trick.cards)], "winner": ends[-1].winner}


def choice(view: View, move: Any) -> dict[str, Any]:
    """Describe a move by its text, the cards that it consists of, and any words that it has."""
    cards = cards_named(move, view.deck.ranking)
    text = printable(Words(()).move(move))
    is_only_cards = text.partition(" as ")[0] == " ".join(map(str, cards))
    return {
        "move": str(move),
        "text": text,
        "cards": [*map(str, cards)] if is_only_cards else [],
        "inHand": is_only_cards and view.acting_for == view.seat and {*cards} <= {*view.hand},
    }
