"""Builds a view from text, for a bot's own unit tests."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

from cardcore.engine import inference
from cardcore.engine.rules import DealRules, Rules, with_recipe
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.loading.game import Game, load_game
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.cards import Card, card_named
from cardcore.model.errors import InputError
from cardcore.model.events import Moved
from cardcore.model.moves import find_move, read_cards
from cardcore.model.piles import STOCK, hand_of
from cardcore.model.wording import counted, listing
from cardcore.simulation import placement

_ATTEMPTS, _RESHUFFLES = 20, 200
Script = Mapping[str, Sequence[Any]]
"""The answers to `bid`, to `play` and to any `other` question, in order."""


def position(
    hand: str,
    *,
    game: str | Mapping[str, Any] | Game = "oh-hell",
    players: int | None = None,
    dealer: int | None = None,
    turned: str | None = None,
    bids: Sequence[int] = (),
    played: str = "",
    choices: Sequence[str | int] = (),
    opener: int | None = None,
    plugins: GivenPlugins = (),
) -> View:
    """Build a view for a test: the view of the seat that is to move and holds `hand`.

    `bids` and `played` list the earlier bids and cards in order, and `/` may separate the tricks.
    `choices` answers any other questions in order, such as an auction's; write a combination as its
    cards. The last seat deals, unless `dealer` is given. In games where the hands decide who moves
    first, `opener` names that seat.

    The moves are played under the real rules, so an impossible position raises `InputError`.
    """
    rules = load_game(game, plugins=plugins).rules(players)
    own, plays, shown = _cards(hand), _cards(played), _cards(turned or "")
    if extra := (Counter(own + plays) | Counter(shown)) - Counter(rules.deck.cards):
        raise InputError(f"The deck does not have {listing(extra)} that many times.")
    first = rules.players - 1 if dealer is None else dealer
    for role, seat in ("dealer", dealer), ("opener", opener):
        if seat is not None and seat not in range(rules.players):
            raise InputError(
                f"The {role} must be a seat from 0 to {rules.players - 1}, not {seat}."
            )
    script: Script = {"bid": bids, "play": plays, "other": choices}
    size, errors = len(own) + len(plays) // rules.players, []
    numbers = {deal.hand_size: n for n, deal in [*enumerate(rules.deals)][::-1]}
    # A seat that has still to call its card has played one more than the finished tricks.
    sizes = [n for n in [size, size + 1][: 1 + bool(plays)] if n in numbers]
    if size not in numbers and all(map(_has_equal_tricks, rules.deals)):
        errors.append(
            InputError(f"No deal of {rules.name} for {rules.players} plays {size} tricks.")
        )
    elif len(numbers) == 1 or not sizes:
        sizes = sorted(numbers, key=lambda other: abs(other - size))[:2]
    for fitting in sizes:
        # Who moves may depend on the cards dealt, so try giving the lowest cards to each seat.
        for attempt in range(_ATTEMPTS):
            try:
                layout = _Layout(one_deal(rules, numbers[fitting], first), attempt, opener)
                return layout.reach(own, shown, script)
            except InputError as error:
                errors.append(error)
    raise errors[0]


def _has_equal_tricks(deal: DealRules) -> bool:
    """Return whether a seat's held and played cards always add up to the deal's hand size."""
    own_questions = any(phase.questions.keys() - {"bid"} for phase in deal.phases)
    return bool(deal.play) and not (deal.after_trick or deal.hand_sizes or own_questions)


def one_deal(rules: Rules, number: int, dealer: int) -> Rules:
    """Return the rules of a game that consists of this deal alone."""
    short = replace(rules, deals=(rules.deals[number],), first_dealer=lambda _: dealer)
    return with_recipe(short, one_deal, rules, number, dealer)


def _cards(text: str) -> list[Card]:
    return [card_named(word) for word in text.replace("/", " ").replace(",", " ").split()]


def _takes_own_cards(state: State) -> bool:
    """Return whether a card named in the answer comes from the seat's own hand.

    The call `pirate` only looks like a card, and a card that names a partner belongs to another
    seat.
    """
    return state.question not in ("call", "auction", "partner")


def _is_dealt_again(state: State) -> bool:
    """Return whether every hand has been returned to the stock."""
    returned = {e.source for e in state.events if isinstance(e, Moved) and e.target == STOCK}
    return returned >= {*map(hand_of, range(state.rules.players))}


def _cannot_arise(why: object) -> InputError:
    return InputError(f"That position cannot arise: {why}.")


class _Layout:
    """Stacks a deck by moving each named card to the hand that needs it."""

    def __init__(self, rules: Rules, attempt: int, opener: int | None) -> None:
        self.rules, self.size, cards = rules, rules.deals[0].hand_size, rules.deck.cards
        self.deck = [*cards[-attempt * self.size :], *cards[: -attempt * self.size]]
        if attempt >= rules.players:
            random.Random(attempt).shuffle(self.deck)
        self.free = [*range(len(cards))]
        """The indices in the deck whose cards are not yet fixed."""
        self.moves: list[str] = []
        self.stated_opener, self.opener, self.luck = opener, opener, random.Random(attempt)

    def reach(self, own: list[Card], turned: list[Card], script: Script) -> View:
        rng = random.Random(0)
        named = Counter[Card]([*own, *script["play"]]) | Counter(turned)
        spare = [*(Counter(self.rules.deck.cards) - named).elements()]
        self._turn(turned[0] if turned else rng.choice(spare or self.deck), bool(turned))
        self._keep_opener()
        # A first pass, with any card allowed, finds out who played what and who is to move.
        waiting = {question: [*moves] for question, moves in script.items()}
        state = self._replay()
        while state.legal and (moves := waiting.get(state.question, waiting["other"])):
            text = str(moves.pop(0))
            cards = [card for card in read_cards(text) if card in self.deck]
            if not _takes_own_cards(state):
                cards = []
            self._give(state, state.view(state.actor).acting_for, cards)
            self.moves.append(text)
            state = self._replay()
            if _is_dealt_again(state):
                raise InputError(
                    f"The cards are dealt again after {text}, and cannot be chosen then. "
                    "Leave out the choices before that."
                )
        if unused := [move for moves in waiting.values() for move in moves]:
            raise InputError(f"'{state.question}' is asked before {listing(unused)} can be played.")
        self._give(state, state.actor, own)
        self._deal_the_rest(self._replay(), rng)
        state = self._replay(lenient=False)
        if (hand := state.hands[state.actor]) != sorted(own):
            raise _cannot_arise(
                f"the seat to move cannot hold just {listing(own)}"
                + f", as it has {counted(len(hand), 'card')}" * (len(hand) != len(own))
            )
        return state.view(state.actor)

    def _dealt(self) -> State:
        state = State(self.rules)
        state.next_deal(self.deck)
        return state

    def _keep_opener(self) -> None:
        """Shuffle the free cards until the same seat moves first as before."""
        for _ in range(_RESHUFFLES):
            if self.opener in (None, seat := self._dealt().actor):
                self.opener = seat
                return
            cards = self.luck.sample([self.deck[place] for place in self.free], len(self.free))
            for place, card in zip(self.free, cards, strict=True):
                self.deck[place] = card
        self.opener = self._dealt().actor
        if self.stated_opener not in (None, self.opener):
            raise _cannot_arise(f"seat {self.stated_opener} cannot be the first to move")

    def _replay(self, lenient: bool = True) -> State:
        state = self._dealt()
        for text in self.moves:
            if lenient and state.question == "play" and state.deal.play:
                state.legal = tuple(state.hands[state.view(state.actor).acting_for])
            if state.legal and find_move(text, state.legal) is None:
                # Which of several equivalent moves is listed may depend on cards that were not
                # named.
                cards = read_cards(text)
                if Counter(cards) <= Counter(state.hands[state.actor]):
                    alike = state.deal.phases[state.phase].moves_with(state, cards)
                    state.legal = tuple(alike) or state.legal
            if (move := find_move(text, state.legal)) is None:
                raise _cannot_arise(
                    f"seat {state.actor} may not answer {text} to '{state.question}' "
                    f"in {state.rules.name}"
                )
            state.apply(move)
        return state

    def _turn(self, card: Card, stated: bool) -> None:
        state = self._replay()
        while state.legal and not state.turned:
            state.apply(state.legal[0])
        if state.turned:
            dealt = [*accumulate(map(len, state.dealt))]
            # It came from the top of the stock, after any kitty, or it is the dealer's last card.
            from_stock = state.pile("turned") or state.turned not in state.dealt[state.dealer]
            top = dealt[-1] + len(state.view(0).piles.get("kitty", ()))
            self._settle(top if from_stock else dealt[state.dealer] - 1, card)
        elif stated:
            raise InputError(
                f"No card is turned in a deal of {self.size} cards. Leave out 'turned'."
            )

    def _places(self, state: State, seat: int) -> list[int]:
        """Return the free indices whose cards this seat holds, whether dealt to it or drawn
        since.
        """
        end = sum(map(len, state.dealt[: seat + 1]))
        dealt, hand = range(end - len(state.dealt[seat]), end), state.hands[seat]
        return [
            p
            for p in self.free
            if (card := self.deck[p]) in hand and (p in dealt or self.deck.count(card) == 1)
        ]

    def _give(self, state: State, seat: int, cards: Sequence[Card]) -> None:
        places, dealt = self._places(state, seat), sum(map(len, state.dealt))
        settled = Counter(state.hands[seat]) - Counter(self.deck[place] for place in places)
        for card in (Counter(cards) - settled).elements():
            if not places:
                raise _cannot_arise(f"seat {seat} cannot hold {card}")
            # Trumps in the hands as dealt may decide who opens, so the other seats draw theirs.
            early = (card.suit == state.trump) == (seat == self.opener)
            place = max(places, key=lambda p: ((p < dealt) == early, p))
            places.remove(place)
            self._settle(place, card)
        self._keep_opener()

    def _settle(self, place: int, card: Card) -> None:
        source = next((other for other in self.free if self.deck[other] is card), None)
        if source is None:
            raise _cannot_arise(f"{card} would be in two places")
        self.deck[place], self.deck[source] = card, self.deck[place]
        self.free.remove(place)

    def _deal_the_rest(self, state: State, rng: random.Random) -> None:
        """Move the free cards so that nobody holds one that would have made a play illegal."""
        if not any(barred := inference.ruled_out(state.view(0))):
            return
        held = [self._places(state, seat) for seat in range(self.rules.players)]
        cards = [self.deck[place] for place in self.free]
        try:
            hands, stock = placement.place(
                cards, [*map(len, held)], lambda s, c: c not in barred[s], rng
            )
        except ValueError as error:
            raise _cannot_arise(error) from None
        places = dict.fromkeys(chain(*held, self.free))
        for place, card in zip(places, chain(*hands, stock), strict=True):
            self.deck[place] = card
