"""Between Python's objects and the kernel's arrays."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from cardcore import inference
from cardcore.cards import Card, Suit
from cardcore.kernel import layout as at
from cardcore.kernel import rollouts
from cardcore.kernel.bits import Ints, new_rng
from cardcore.kernel.worlds import STOCK, retrace
from cardcore.rules import DealRules, Move, Rules
from cardcore.tables import Tables, tables_of
from cardcore.view import View

SUITS = tuple(Suit)
CALLS = {"high": at.HIGH, "low": at.LOW}
CALLS |= {f"high {suit}": at.HIGH_SUIT + number for number, suit in enumerate(SUITS)}
CALLS |= {f"low {suit}": at.LOW_SUIT + number for number, suit in enumerate(SUITS)}


def ints(values: Iterable[int]) -> Ints:
    return np.array([*values], np.int64)


class Machine:
    """One deal's rules, as the kernel reads them."""

    def __init__(self, rules: Rules, deal: DealRules, tables: Tables) -> None:
        self.rules, self.deal, self.tables = rules, deal, tables
        deck, copies = rules.deck, Counter(rules.deck.cards)

        def kind(card: Card) -> int:
            suit, rank = deck.ranking[card]
            return SUITS.index(suit) if suit else at.TOP if rank > 0 else at.OPEN

        self.cards: list[Card] = []
        """By bit. Two copies of a card share one."""
        self.bits: dict[Card, list[int]] = {}
        for card in sorted(copies, key=lambda card: (kind(card), deck.ranking[card].rank)):
            self.bits[card] = [len(self.cards) + copy // 2 for copy in range(copies[card])]
            self.cards += [card] * ((copies[card] + 1) // 2)
        self.deck = ints(bit for bits in self.bits.values() for bit in bits)
        points = tables.score_table.points if tables.score_table else ((0,) * (deal.hand_size + 1),)
        if not tables.score_table and tables.first_bidder is not None:
            points *= deal.hand_size * max(map(len, rules.sides)) + 1
        self.r = r = ints([*[0] * at.SCORES, *(score for row in points for score in row)])
        self.rows = len(points)
        self._fill_numbers()
        for number, suit in enumerate(SUITS):
            r[at.SUIT_CARDS + number] = self.mask(deck.suited(suit))
        for number, side in enumerate(rules.sides):
            r[at.SIDE + np.array(side)] = number
        for bit, card in enumerate(self.cards):
            own = deck.ranking[card].suit
            strength = deck.strength(None, own)
            above = (c for c in copies if strength[c] > strength[card] - tables.later_wins)
            r[at.KIND + bit], r[at.POINTS + bit] = kind(card), tables.card_points.get(card, 0)
            r[at.ABOVE + bit] = self.mask(above)

    def _fill_numbers(self) -> None:
        rules, tables, follow = self.rules, self.tables, self.tables.follow
        assert follow
        duties = {
            at.MUST_TRUMP: follow.must_trump,
            at.MUST_BEAT: follow.must_beat,
            at.NAMES_SUIT: tables.names_suit,
            at.OPENING: self.mask(filter(None, [tables.opening])),
            at.FIRST_TRICK_BARS: self.mask(tables.first_trick_bars),
            at.HELD_BACK: self.mask(tables.held_back),
        }
        numbers = duties | {
            at.DUTIES: any(duties.values()),
            at.MUST_UNDERTRUMP: follow.must_undertrump,
            at.PLAYERS: rules.players,
            at.SIDES: len(rules.sides),
            at.CARDS: self.deal.hand_size,
            at.LOWEST_WINS: rules.lowest_wins,
            at.WILD: self.mask(rules.deck.suited(None)),
            at.CALLED: self.mask(tables.called),
            at.BREAKERS: self.mask(tables.breakers),
            at.HOOK: tables.hook,
            at.SEALED: tables.sealed,
            at.BY_CARDS: tables.score_table is None,
            at.MOON: tables.moon,
            at.ROWS: self.rows,
        }
        self.r[[*numbers]] = [*numbers.values()]

    def mask(self, cards: Iterable[Card]) -> int:
        return sum({1 << bit for card in cards for bit in self.bits.get(card, ())})

    def start(self, dealer: int, trump: Suit | None) -> Ints:
        """The state before the first bid, with empty hands and every card out."""
        s, tables, players = np.zeros(at.STATE_SIZE, np.int64), self.tables, self.rules.players
        first = (dealer + (1 if tables.first_bidder is None else tables.first_bidder)) % players
        leaders = {"eldest": (dealer + 1) % players, "dealer": dealer, "first-bidder": first}
        leaders |= {"highest-bidder": at.HIGHEST_BIDDER, "holder": at.HOLDER}
        s[at.ACTOR] = s[at.FIRST_BIDDER] = first
        s[at.FIRST_LEADER] = leaders[tables.first_lead]
        s[at.WAITING] = 0 if tables.first_bidder is None else players
        s[at.BID : at.BID + players] = -1
        s[at.LEFT], s[at.LED], s[at.BEATERS] = self.deal.hand_size, at.OPEN, -1
        s[at.TRUMP] = SUITS.index(trump) if trump else at.NO_TRUMP
        s[at.TRUMPS] = self.r[at.SUIT_CARDS + s[at.TRUMP]]
        s[at.OUT], s[at.OUT_TWICE] = self.words(self.deck.tolist())
        return s

    @staticmethod
    def words(bits: Iterable[int]) -> tuple[int, int]:
        once = twice = 0
        for bit in bits:
            once, twice = once | 1 << bit, twice | once & 1 << bit
        return once, twice


@lru_cache(maxsize=1024)
def machine_for(rules: Rules, deal: DealRules) -> Machine | None:
    tables = tables_of(rules, deal)
    return None if isinstance(tables, str) else Machine(rules, deal, tables)


class Puzzle:
    """A view, as the kernel reads it: what has happened, and the cards still to be placed."""

    def __init__(
        self, machine: Machine, view: View, rng: random.Random, trump: Suit | None
    ) -> None:
        self.machine, self.r = machine, machine.r
        spare = {card: [*bits] for card, bits in machine.bits.items()}
        players, start = view.players, machine.start(view.dealer, trump)
        out = Counter(machine.deck.tolist()) - Counter(spare[card].pop() for card in view.aside)
        start[at.OUT], start[at.OUT_TWICE] = machine.words(out.elements())

        moves = []
        if start[at.WAITING]:
            bids = (view.bids[(start[at.ACTOR] + turn) % players] for turn in range(players))
            moves = [bid for bid in bids if bid is not None]
            if not moves and view.question == "bid":
                # Sealed bids are made in no order.
                start[at.ACTOR] = view.seat
        if view.tricks or view.trick or view.question == "play":
            start[at.FIRST_LEADER] = view.tricks[0].leader if view.tricks else view.leader
        if not start[at.WAITING]:
            start[at.ACTOR] = max(start[at.FIRST_LEADER], 0)
        played: list[list[int]] = [[] for _ in range(players)]
        for leader, cards, _, calls in (*view.tricks, inference.open_trick(view)):
            said = dict(calls)
            for place, card in enumerate(cards):
                played[(leader + place) % players].append(bit := spare[card].pop())
                moves.append(bit + at.CALL * CALLS[said[place]] if place in said else bit)
        known = [[spare[card].pop() for card in hand] for hand in inference.known_hands(view)]
        places = inference.hidden_counts(view)
        # A card that waits for its call has not been played yet, as far as the kernel knows.
        self.calling = moves.pop() if view.question == "call" else None
        if self.calling is not None:
            known[view.seat].append(played[view.seat].pop())

        # In these states a seat holds just the cards that it has since been seen to play.
        self.states = np.zeros((len(moves) + 1, at.STATE_SIZE), np.int64)
        for seat in range(players):
            start[at.HAND + seat], start[at.TWICE + seat] = machine.words(played[seat])
        self.states[0], self.moves = start, ints(moves)
        self.allowed = np.full(STOCK + 1, -1, np.int64)
        retrace(self.r, self.states, self.moves, self.allowed)
        self.known = self.states[-1].copy()
        for seat in range(players):
            self.known[at.HAND + seat], self.known[at.TWICE + seat] = machine.words(known[seat])

        hidden, allowed = [bit for bits in spare.values() for bit in bits], self.allowed.tolist()
        hands, stock = inference.place(
            hidden, places, lambda seat, bit: allowed[seat] >> bit & 1, rng
        )
        self.cards = ints(bit for cards in (*hands, stock) for bit in cards)
        self.owners = ints(
            [*(s for s, hand in enumerate(hands) for _ in hand), *[STOCK] * len(stock)]
        )

    def options(self, view: View) -> list[tuple[Move, int]]:
        """The kernel's moves, each with the answer that it stands for. A card may have several."""
        if view.question == "bid":
            return [(bid, bid) for bid in view.legal]
        if self.calling is not None:
            return [(call, self.calling + at.CALL * CALLS[call]) for call in view.legal]
        hand, play = int(self.known[at.HAND + view.seat]), view.deal.play
        options: list[tuple[Move, int]] = []
        for card in view.legal:
            bit = next(bit for bit in self.machine.bits[card] if hand >> bit & 1)
            calls = play.calls(card, view.position) if play and play.calls else ()
            options += [(card, bit + at.CALL * CALLS[call]) for call in calls] or [(card, bit)]
        return options


def puzzle_for(view: View, rng: random.Random) -> Puzzle | None:
    """None if the kernel cannot play on from here."""
    machine = machine_for(view.rules, view.deal)
    if machine is None or view.question not in ("bid", "play", "call"):
        return None
    if view._common[-1] < machine.tables.settled_at or not inference.is_regular(view):
        return None
    return Puzzle(machine, view, rng, view.trump)


def mean_scores(
    view: View, samples: int, rng: random.Random, at_random: bool
) -> dict[Any, tuple[float, ...]] | None:
    if (puzzle := puzzle_for(view, rng)) is None:
        return None
    options = puzzle.options(view)
    totals = np.zeros((len(options), view.players), np.int64)
    rollouts.rollouts(
        *(puzzle.r, puzzle.known, puzzle.cards, puzzle.owners, puzzle.allowed),
        *(ints(move for _, move in options), samples, at_random, new_rng(rng.getrandbits(64))),
        *(np.zeros((3, at.STATE_SIZE), np.int64), totals),
    )
    means = [
        (answer, tuple(row))
        for (answer, _), row in zip(options, (totals / samples).tolist(), strict=True)
    ]
    # Of a card's calls, the best comes last, and so stays.
    best = dict(sorted(means, key=lambda pair: view.margin(pair[1])))
    return {answer: best[answer] for answer in view.legal}
