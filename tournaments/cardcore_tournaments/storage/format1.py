"""Reads the deals of results format 1, which stores moves but no events. See docs/results.md.

`replayed` recovers the true events by playing the moves under the rules. Without the rules, the
events are inferred, and a seat sees only what it must have seen.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cardcore import Card, DealResult, Fault, GameRecord, Rules, Trick
from cardcore.engine.record import DealRecord, Gain, Turn
from cardcore.engine.referee import Referee
from cardcore.model.cards import card_named
from cardcore.model.events import (
    Adjusted,
    Answered,
    CardPlayed,
    Changed,
    Event,
    Kept,
    Moved,
    Played,
    TrickEnded,
)
from cardcore.model.moves import find_move, read_cards
from cardcore.model.piles import DISCARDS, PLAYED, STOCK, hand_of, holder_of

_Words = Callable[[str], list[Any]]
_FATAL_KINDS = ("timeout", "crash", "memory")
_STARTING = ("__init__", "__post_init__", "prepare", "<module>")


def with_fatality(fault: Fault) -> Fault:
    """Return a fault that was stored without `fatal`, with that value inferred."""
    frame = re.search(r'^  File ".*", line \d+, in (\S+)', fault.traceback, re.MULTILINE)
    was_starting = fault.move == 0 and frame is not None and frame[1] in _STARTING
    return replace(fault, fatal=fault.kind in _FATAL_KINDS or was_starting)


def replayed(game: GameRecord, rules: Rules, seed: int) -> GameRecord | None:
    """Return the game replayed under these rules, or None if its moves cannot be made."""
    referee = Referee(rules, seed)
    # A plugin may have changed in any way since the game was played.
    with suppress(Exception):
        for deal in game.deals:
            referee.step()
            for move in deal.moves:
                referee.move(find_move(str(move), referee.state.legal))
        return replace(referee.record(), faults=game.faults)
    return None


def completed(
    deal: DealRecord, first: Any, winners: list[int], moves: list[Any], rare: Any, words: _Words
) -> DealRecord:
    """Return the deal with its tricks and events, built from its stored moves and extras."""
    count, players, texts = len(winners), len(deal.dealt), [*map(str, moves)]
    # Unless the extras give them, the cards of the tricks are the last moves.
    starts = range(len(moves) - players * count, len(moves), players)
    played = [*map(words, rare.get("tricks", ()))] or [moves[at : at + players] for at in starts]
    tricks = tuple(
        Trick(leader, tuple(map(card_named, cards)), winner, calls, seats or ())
        for leader, cards, winner, calls, seats in zip(
            rare.get("leaders", (first, *winners)[:-1]),
            played,
            winners,
            rare.get("calls", [()] * count),
            rare.get("seats", [()] * count),
            strict=True,
        )
    )
    deal = replace(deal, result=(result := replace(deal.result, tricks=tricks)))
    turns = [*map(Turn, *map(words, rare.get("turns", ("", ""))))]
    gains = [
        Gain(move, seat, tuple(map(card_named, words(cards))), drawn)
        for move, seat, cards, drawn in rare.get("gains", ())
    ]
    cards = [card for hand in (*deal.dealt, *(gain.cards for gain in gains)) for card in hand]
    spelt = {str(move): move for move in (*cards, *result.bids) if move is not None}
    made = [spelt.get(text, text) for text in texts]
    answers = _answers(result, made, turns or _turns(result, texts, rare.get("choices", ())))
    return replace(deal, events=tuple(_Inference(deal, answers, gains, bool(turns)).events()))


def _turns(result: DealResult, moves: list[str], choices: Sequence[Any]) -> list[Turn]:
    """Infer each move's seat and question by matching it to the choices, trick cards and bids."""
    cards, unplaced = _trick_cards(result), [*choices]
    turns: dict[int, Turn] = {}
    bids: dict[int, str] = {}
    # Work backwards, since a card may be passed first and played later.
    for place, move in reversed([*enumerate(moves)]):
        if cards and str(cards[-1][1]) == move:
            turns[place] = Turn(cards.pop()[0], "play")
        elif unplaced and unplaced[-1][2] == move:
            turns[place] = Turn(*unplaced.pop()[:2])
        else:
            bids[place] = move
    for place, seat in zip(sorted(bids), _bidders(result, [*bids.values()][::-1]), strict=True):
        turns[place] = Turn(seat, "bid")
    return [turns[place] for place in range(len(turns))]


def _bidders(result: DealResult, made: list[str]) -> list[int]:
    """Return the order of bidding: the first order round from the dealer's left that fits."""
    bids, first = result.bids, result.dealer + 1
    seats = [seat % len(bids) for seat in range(first, first + len(bids))]
    seats = [seat for seat in seats if bids[seat] is not None]
    for start in range(len(seats)):
        if [str(bids[seat]) for seat in seats[start:] + seats[:start]] == made:
            return seats[start:] + seats[:start]
    order: list[int] = []
    for bid in made:
        waiting = [seat for seat in seats if seat not in order] or [first % len(bids)]
        order.append(next((seat for seat in waiting if str(bids[seat]) == bid), waiting[0]))
    return order


def _trick_cards(result: DealResult) -> list[tuple[int, Card]]:
    return [pair for t in result.tricks for pair in zip(t.seats, t.cards, strict=True)]


def _answers(result: DealResult, moves: list[Any], turns: list[Turn]) -> list[Answered]:
    """Return the moves as events. Only trick cards, calls and other plays count as public."""
    cards = _trick_cards(result)
    answers: list[Answered] = []
    for (seat, question), move in zip(turns[::-1], moves[::-1], strict=True):
        if cards and question == "play" and str(cards[-1][1]) == str(move):
            owner, card = cards.pop()
            answers.append(CardPlayed(None, seat, question, card, owner))
        else:
            is_open = question in ("play", "climb") or (question == "call" and cards)
            answers.append(Answered(None if is_open else (seat,), seat, question, move))
    return answers[::-1]


class _Inference:
    """Follows the hands through a deal, to tell where the cards of each move came from."""

    def __init__(
        self, deal: DealRecord, answers: list[Answered], gains: list[Gain], has_turns: bool
    ) -> None:
        self.result, self.answers, self.gains = deal.result, answers, gains
        self.hands = [Counter(hand) for hand in deal.dealt]
        self.plays = [answer for answer in answers if isinstance(answer, CardPlayed)]
        # Format 1 stores turns only if a deal has gains, or a seat chose another seat's cards.
        self.has_choosers = has_turns and not gains

    def events(self) -> Iterator[Event]:
        result, answers = self.result, self.answers
        is_named = any(a.question not in ("bid", "play", "call") for a in answers)
        yield from _changes(turned=result.turned, trump=None if is_named else result.trump)
        terms = _changes(
            trump=result.trump if is_named else None,
            bids=result.bids if {*result.bids} != {None} else None,
            announcement=result.announcement,
        )
        # A card that a move names has left its hand, unless cards are still to be exchanged.
        exchanged = max((gain.move for gain in self.gains if not gain.drawn), default=0)
        tricks, left = iter(result.tricks), 0
        for number, answer in enumerate(answers):
            yield from self._gained(number)
            if self.plays and answer is self.plays[0]:
                yield from terms
                yield from self._before_the_tricks(number)
            yield answer
            if isinstance(answer, CardPlayed):
                self.hands[answer.owner][answer.move] -= 1
                if not left:
                    left = len((trick := next(tricks)).cards) + len(trick.calls)
            elif answer.question == "discard" or (not self.plays and number >= exchanged):
                yield from self._laid(answer)
            if left and answer.question in ("play", "call") and not (left := left - 1):
                yield TrickEnded(None, trick.winner)
        yield from self._gained(len(answers))
        yield from () if self.plays else terms
        yield from (Kept(None, key, value) for key, value in result.kept)
        yield from _changes(sides=result.sides)
        if any(result.adjustments):
            yield Adjusted(None, "", result.adjustments)

    def _gained(self, moves: int) -> Iterator[Event]:
        for move, seat, cards, drawn in self.gains:
            for card in cards if move == moves else ():
                source = STOCK if drawn else self._hand_with(card, self.hands, seat)
                yield self._move(source, hand_of(seat), seat, card)

    def _before_the_tricks(self, moves: int) -> Iterator[Event]:
        """Yield the inferred passes, and the changes to who plays, before the first trick.

        If a seat plays a card that it neither holds nor draws, that card was passed to it.
        """
        seats, choosers = range(len(self.hands)), {play.owner: play.seat for play in self.plays}
        spare = [hand.copy() for hand in self.hands]
        for gain in self.gains:
            spare[gain.seat].update(gain.cards if gain.move > moves else ())
        for play in self.plays:
            spare[play.owner][play.move] -= 1
        for seat in seats:
            for card in (-spare[seat]).elements():
                source = self._hand_with(card, spare, seat)
                if (giver := holder_of(source)) is not None:
                    spare[giver][card] -= 1
                yield self._move(source, hand_of(seat), seat, card)
        yield from _changes(sitting_out=tuple(s for s in seats if s not in choosers) or None)
        if self.has_choosers or any(owner != seat for owner, seat in choosers.items()):
            yield Changed(None, "choosers", tuple(choosers.get(seat, seat) for seat in seats))

    def _laid(self, answer: Answered) -> Iterator[Event]:
        seat, is_open = answer.seat, answer.seen_by is None
        if is_open:
            yield Played(None, seat, answer.move)
        pile, onlooker = (PLAYED, None) if is_open else (f"{DISCARDS} {seat}", seat)
        cards = read_cards(str(answer.move))
        if cards and Counter(cards) <= +self.hands[seat]:
            yield self._move(hand_of(seat), pile, onlooker, *cards)

    @staticmethod
    def _hand_with(card: Card, hands: list[Counter[Card]], taker: int) -> str:
        holders = (seat for seat, hand in enumerate(hands) if seat != taker and hand[card] > 0)
        return next(map(hand_of, holders), "")

    def _move(self, source: str, target: str, onlooker: int | None, *cards: Card) -> Moved:
        if (giver := holder_of(source)) is not None:
            self.hands[giver].subtract(cards)
        if (taker := holder_of(target)) is not None:
            self.hands[taker].update(cards)
        seen_by = None if onlooker is None else (onlooker,)
        return Moved(seen_by, source, target, len(cards), cards, source != STOCK)


def _changes(**fields: Any) -> list[Event]:
    return [Changed(None, name, value) for name, value in fields.items() if value is not None]
