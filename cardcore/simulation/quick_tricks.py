"""Plays the remaining tricks of a deal on bit sets, by a simple strategy that sees all hands.

It uses shortcuts where random trials show that the rules are the standard ones, and calls the rules
otherwise.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from cardcore.engine.rules import DealRules
from cardcore.engine.state import State
from cardcore.engine.trick_play import TrickPlay
from cardcore.engine.view import View
from cardcore.model.cards import Card, Suit
from cardcore.model.tricks import Position, Trick, trick_order
from cardcore.simulation.aims import Aims

STEPS_TO_A_MOVE = 8
"""The number of cards that this module plays in the time of one move through `State`."""
_STEPS_TO_ASK, _TRIALS, _MOST_REMEMBERED = 6, 60, 50_000


def is_quick(table: State | View) -> bool:
    """Return whether only tricks remain, with no card movement or change of trump between them."""
    deal, play, played = table.deal, table.deal.play, len(table.tricks) + len(table.trick)
    acts = *deal.after_card, *deal.after_trick
    is_usual = type(play) is TrickPlay and play is deal.phases[-1] and not play.until
    # A hook function sets `is_opening` to declare that it affects nothing after the first card.
    return is_usual and all(played and getattr(act, "is_opening", False) for act in acts)


def calls_by_strength(play: TrickPlay, position: Position, calls: Sequence[str]) -> list[str]:
    """Sort the calls for the last card of a trick from weakest to strongest.

    A call's strength is how many of the possible following cards it beats.
    """
    trick, place = position.trick, len(position.trick) - 1
    cards = [card for card in play.table.deck.ranking if card not in trick]

    def strength(call: str) -> tuple[bool, int]:
        now = position._replace(calls=(*position.calls, (place, call)))
        beaten = sum(play.winner(now._replace(trick=(*trick, card))) == place for card in cards)
        return play.winner(now) == place, beaten

    return sorted(calls, key=strength)


class CardOdds(NamedTuple):
    """Holds a card's odds for a seat that aims at an exact number of tricks."""

    chance: float
    """The chance that the card takes a trick if it is kept."""
    doubt: float
    """The variance that it adds to the hand's tricks. It is negative if the card takes a call."""
    holds: Sequence[float]
    """The chance that it stays the best card of a trick, by the number of seats still to play."""


class QuickTable(NamedTuple):
    """Describes the sides, and what each side plays for."""

    side_of: Sequence[int]
    needs: Sequence[Sequence[int]]
    """How many more tricks a side wants, indexed by side and by the tricks that it has won."""
    for_points: bool
    orders: Sequence[tuple[int, ...]]
    """The seats that play to a trick, indexed by its leader."""
    odds: Sequence[CardOdds] = ()
    """The odds of each card. They are given only if the sides aim at exact numbers of tricks."""

    @staticmethod
    def of(aims: Aims) -> QuickTable:
        sides, seats, needs = aims.outcome.sides, range(len(aims.outcome.won)), []
        for side in sides:
            own = [0]
            for won in range(aims.tricks - 1, -1, -1):
                own.append(own[-1] + 1 if aims.wants_trick(side[0], won) else 0)
            needs.append(own[::-1])
        side_of = [next(n for n, side in enumerate(sides) if seat in side) for seat in seats]
        for_points = aims.outcome.bids[0] is None and aims.weights(0)[1] > 0
        return QuickTable.around(side_of, needs, for_points, aims.outcome.sitting_out)

    @staticmethod
    def around(
        side_of: Sequence[int], needs: Sequence[Sequence[int]], for_points: bool, out: Sequence[int]
    ) -> QuickTable:
        orders = [trick_order(seat, len(side_of)) for seat in range(len(side_of))]
        playing = [tuple(seat for seat in order if seat not in out) for order in orders]
        return QuickTable(side_of, needs, for_points, playing)


class _Least(dict[int, int]):
    """Maps a bit set of cards to the index of the card with the smallest key, with caching."""

    def __init__(self, keys: Sequence[float]) -> None:
        self._order = sorted(range(len(keys)), key=keys.__getitem__)

    def __missing__(self, cards: int) -> int:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        for place in self._order:
            if cards >> place & 1:
                self[cards] = place
                return place
        raise KeyError(cards)


class QuickTricks:
    """Plays tricks under one trump. Each card has an index, and a set of cards is a bit set.

    The indices rise with strength: cards that lose to the suits, the plain suits, the trumps, and
    the cards that beat the suits.
    """

    def __init__(self, deal: DealRules, trump: Suit | None) -> None:
        assert deal.play
        self._play, self._counter, self.trump = deal.play, deal.card_points, trump
        deck = deal.play.table.deck.under(trump)
        self._calls = {card: self._extreme_calls(card) for card in deck.suited(None)}
        suits = [*(suit for suit in deck.suits if suit != trump), trump]
        levels = {
            card: (suits.index(suit), rank) if suit else self._level(card, len(suits))
            for card, (suit, rank) in deck.ranking.items()
        }
        self.cards = cards = sorted(deck.cards, key=lambda card: (levels[card], card))
        self.places = {card: cards.index(card) for card in deck.ranking}
        worth = deal.card_points.under(trump) if deal.card_points else {}
        self.points = [worth.get(card, 0) for card in cards]

        def such(test: Callable[[Card], object]) -> int:
            return sum(1 << place for place, card in enumerate(cards) if test(card))

        by_suit = {suit: such(deck.suited(suit).__contains__) for suit in (*deck.suits, None)}
        self._suits = [by_suit[suit] for suit in deck.suits if suit != trump]
        self._trumps, self._special = by_suit.get(trump, 0) if trump else 0, by_suit[None]
        self._top = such(lambda card: levels[card][0] == len(suits))
        self._called = such(self._calls.get)
        self._asks = [
            by_suit[suit] if suit else -(levels[card][0] == len(suits))
            for card in cards
            for suit in [deck.ranking[card].suit]
        ]
        """For each card led, the cards that follow it: -1 for any, and 0 if the next card
        decides.
        """
        self._above = []
        for card in cards:
            first = sum(levels[other] <= levels[card] for other in cards)
            higher, suit = (1 << len(cards)) - (1 << first), deck.ranking[card].suit
            self._above.append(higher & (by_suit[suit] | self._trumps | self._top if suit else -1))
        heights = [
            15 + place / 100 if self._top >> place & 1 else deck.heights[card]
            for place, card in enumerate(cards)
        ]
        ruffs = [bool((self._trumps | self._top) >> place & 1) for place in range(len(cards))]
        power = [height + 9 * ruff for height, ruff in zip(heights, ruffs, strict=True)]
        self.strong = sum(
            1 << place for place, own in enumerate(power) if own in (13, 14) or own > 17
        )
        """The cards that are likely to take a trick."""
        self._weakest, self._strongest = _Least(power), _Least([-own for own in power])
        self._cheapest = _Least([a + 2 * b for a, b in zip(power, self.points, strict=True)])
        gifts = zip(power, self.points, ruffs, strict=True)
        self._richest = _Least([a + 20 * ruff + 15 * (a == 14) - 2 * b for a, b, ruff in gifts])
        self._follows_plainly, self._wins_plainly = self._try_short_cuts(deal.hand_size)

    def _extreme_calls(self, card: Card) -> list[tuple[str, str]]:
        """Return the weakest and strongest call for a card, when it is led and when it is not."""
        play, found = self._play, []
        other = next((c for c, ranks in play.table.deck.ranking.items() if ranks.suit), card)
        for trick in (), (other,):
            calls = play.calls(card, Position(self.trump, trick)) if play.calls else ()
            ranked = calls_by_strength(play, Position(self.trump, (*trick, card)), calls)
            found.append((ranked[0], ranked[-1]) if ranked else ("", ""))
        return found if any(map(any, found)) else []

    def _level(self, card: Card, top: int) -> tuple[int, int]:
        """Return the sort key of a card with no suit.

        A card that takes a call ranks at its highest.
        """
        ranking = self._play.table.deck.under(self.trump).ranking
        rank = ranking[card].rank
        if calls := self._calls[card]:
            high = ((0, calls[0][1]),)
            rank = max(
                [1]
                + [
                    ranking[other].rank
                    for other in self._calls
                    if self._play.winner(Position(self.trump, (card, other), high)) == 0
                ]
            )
        return top if rank > 0 else -1, rank

    def mask(self, cards: Iterable[Card]) -> int:
        """Return the bit set of these cards. Copies of a card take consecutive bits."""
        found = 0
        for card in cards:
            bit = 1 << self.places[card]
            while found & bit:
                bit <<= 1
            found |= bit
        return found

    def without(self, cards: int, card: Card) -> int:
        return cards ^ 1 << (cards & self._copies(card)).bit_length() - 1

    def call(self, card: Card, turn: int, to_win: bool) -> str:
        """Return the call to make with a card at this turn of a trick, or "" if it takes no
        call.
        """
        calls = self._calls.get(card)
        return calls[turn > 0][to_win] if calls else ""

    def are_alike(self, card: Card, other: Card, live: int) -> bool:
        """Return whether two cards of a hand are equivalent, with no `live` card between them."""
        low, high = sorted((self.places[card], self.places[other]))
        between = (2 << high) - (1 << low)
        is_one_suit = self._asks[low] == self._asks[high] > 0
        return is_one_suit and self.points[low] == self.points[high] and not live & between

    def _cards_of(self, cards: int) -> list[Card]:
        found = []
        while cards:
            found.append(self.cards[place := cards.bit_length() - 1])
            cards ^= 1 << place
        return found

    def _standing(self, places: Sequence[int]) -> tuple[int, int]:
        """Return the set of cards that follow a trick, and the index of its strongest card."""
        led = best = 0
        for turn, place in enumerate(places):
            led = led or self._asks[place]
            if self._above[places[best]] >> place & 1:
                best = turn
        return led, best

    def _try_short_cuts(self, hand_size: int) -> tuple[bool, bool]:
        """Test by random trials whether each of two shortcuts is valid.

        The first is that seats need only follow suit. The second is that the strongest card wins
        just the cards' points, in a trick with no call and at most one card without a suit.
        """
        rng, play, follows, wins = random.Random(0), self._play, True, True
        players = play.table.players
        places = [place for place in range(len(self.cards)) if not self._called >> place & 1]
        specials = [place for place in range(len(self.cards)) if self._special >> place & 1]
        for _ in range(_TRIALS * (len(places) > players)):
            size = min(players + rng.randint(1, max(hand_size // 2, 2)), len(places))
            drawn = rng.sample(places, size)
            trick, own = tuple(self.cards[p] for p in drawn[:players]), drawn[players:]
            own += [p for p in specials if p not in drawn and rng.random() < 0.3]
            hand, turn = self.mask(self.cards[p] for p in own), rng.randrange(1, players)
            led = hand & self._standing(drawn[:turn])[0]
            legal = play.legal_plays(self._cards_of(hand), Position(self.trump, trick[:turn]))
            follows &= self.mask(legal) == (led | hand & self._special if led else hand)
            if sum(self._special >> place & 1 for place in drawn[:players]) < 2:
                points = sum(self.points[place] for place in drawn[:players])
                found = self._ask_winner(trick, (), trick_order(0, players))
                wins &= found == (self._standing(drawn[:players])[1], points)
        return follows, wins

    def _ask_winner(
        self, trick: tuple[Card, ...], calls: tuple[tuple[int, str], ...], order: tuple[int, ...]
    ) -> tuple[int | None, int]:
        """Return the seat that wins a trick under the real rules, and the points that it takes."""
        if (best := self._play.winner(Position(self.trump, trick, calls))) is None:
            return None, 0
        whole = Trick(order[0], trick, order[best], calls, order)
        return order[best], self._counter.of_trick(whole, self.trump) if self._counter else 0

    def _lead(self, hands: Sequence[int], seat: int, rivals: list[int], friends: list[int]) -> int:
        """Choose a lead for a seat that wants the trick: a top trump, a winner, or else a
        low card.
        """
        hand, above, trumps, theirs = hands[seat], self._above, self._trumps, 0
        for rival in rivals:
            theirs |= rival
        own = hand & trumps
        if own and theirs & trumps and not above[top := own.bit_length() - 1] & theirs:
            for rival in rivals:
                if (rival & trumps).bit_count() > own.bit_count():
                    break
            else:
                return top
        to_friend = 0
        for suit in self._suits:
            if held := hand & suit:
                threats = theirs & self._top
                for rival in rivals:
                    threats |= rival & suit or rival & trumps
                if not above[top := held.bit_length() - 1] & threats:
                    return top
                for friend in friends:
                    best = (friend & suit or friend & trumps).bit_length() - 1
                    if best >= 0 and not above[best] & threats:
                        to_friend |= held
        if to_friend:
            return self._richest[to_friend]
        return self._cheapest[hand & ~self._special or hand]

    def play(
        self,
        table: QuickTable,
        hands: list[int],
        leader: int,
        position: Position,
        won_so_far: Sequence[int],
        log: list[Trick] | None = None,
    ) -> tuple[list[int], list[int], int]:
        """Play until `hands` are empty, starting from a trick in progress. Append the tricks to
        `log`.

        Return each seat's tricks, the points that each seat took in this call, and the steps of
        work done.
        """
        side_of, needs, for_points, orders, odds = table
        above, asks, worth, cards = self._above, self._asks, self.points, self.cards
        special, called, trumps, top = self._special, self._called, self._trumps, self._top
        weakest, strongest = self._weakest, self._strongest
        cheapest, richest = (self._cheapest, self._richest) if for_points else (weakest, weakest)
        won, points, by_side, steps = [*won_so_far], [0] * len(hands), [0] * len(needs), 0
        for seat, tricks in enumerate(won):
            by_side[side_of[seat]] += tricks
        need = [own[min(tricks, len(own) - 1)] for own, tricks in zip(needs, by_side, strict=True)]
        surplus = [0.0] * len(needs)
        for seat in range(len(hands) if odds else 0):
            hand = hands[seat]
            while hand:
                surplus[side_of[seat]] += odds[place := hand.bit_length() - 1].chance
                hand ^= 1 << place
        order, calls = orders[leader], position.calls
        size = len(order)
        trick = [self.places[card] for card in position.trick]
        led, holder, beating = 0, -1, -1
        if trick:
            turn = self._play.winner(position) or 0
            low = {t for t, call in calls if call == self.call(cards[trick[t]], t, False)}
            led = self._standing([place for t, place in enumerate(trick) if t not in low])[0]
            holder, beating = order[turn], -1 if turn in low else above[trick[turn]]
        while trick or hands[order[0]]:
            for turn in range(len(trick), size):
                seat = order[turn]
                hand, side = hands[seat], side_of[seat]
                if not hand:
                    return won, points, steps
                legal = hand & led
                legal = legal | hand & special if legal else hand
                if turn and not self._follows_plainly and hand & hand - 1:
                    now = Position(self.trump, tuple([cards[place] for place in trick]), calls)
                    allowed = self._play.legal_plays(self._cards_of(hand), now)
                    legal = hand & sum({self._copies(card) for card in allowed}) or legal
                    steps += _STEPS_TO_ASK
                to_win = need[side] > 0
                if odds:
                    # Choose the card that minimizes the expected squared miss.
                    least, gap, later = inf, surplus[side] - need[side], size - 1 - turn
                    while legal:
                        legal ^= (bit := 1 << (option := legal.bit_length() - 1))
                        chance, doubt, holds = odds[option]
                        miss = gap - chance
                        if bit & called:
                            wins = float(to_win := need[side] > 0 and miss < -0.5)
                        else:
                            wins = holds[later] if bit & beating else 0.0
                        cost = miss * miss + wins * (2 * miss + 1) - doubt
                        if cost <= least:
                            least, place = cost, option
                    surplus[side] -= odds[place].chance
                    steps += 1
                elif not legal & legal - 1:
                    place = legal.bit_length() - 1
                elif not need[side]:
                    losers = legal & ~beating or legal & called
                    if losers and turn:
                        place = strongest[losers]
                    else:
                        place = strongest[legal] if turn == size - 1 else weakest[losers or legal]
                elif not turn:
                    rivals = [hands[s] for s in order if side_of[s] != side and need[side_of[s]]]
                    friends = [hands[s] for s in order[1:] if side_of[s] == side]
                    place = self._lead(hands, seat, rivals, friends)
                else:
                    threats = support = 0
                    for other in order[turn + 1 :]:
                        theirs = hands[other]
                        theirs = (theirs & led or theirs & trumps) | theirs & top
                        if side_of[other] == side:
                            support |= theirs
                        elif need[side_of[other]]:
                            threats |= theirs
                    # Among the cards that may still be played, a higher index is stronger.
                    threats &= beating
                    safe = beating & above[threats.bit_length() - 1] if threats else beating
                    if side_of[holder] == side and not threats:
                        place = richest[legal]
                    elif winners := legal & safe:
                        plain = for_points and winners & ~(trumps | top)
                        place = richest[plain] if plain else weakest[winners]
                    elif support & safe:
                        place = richest[legal]
                    else:
                        place = cheapest[legal]
                bit = 1 << place
                hands[seat] = hand ^ bit
                trick.append(place)
                if bit & called:
                    if call := self.call(cards[place], turn, to_win):
                        calls += ((turn, call),)
                    if not to_win:
                        holder = holder if turn else seat
                        continue
                led = led or asks[place]
                if bit & beating:
                    holder, beating = seat, above[place]
            played = taken = 0
            for place in trick:
                played |= 1 << place
                taken += worth[place]
            winner: int | None = holder
            played &= special
            if calls or played & played - 1 or not self._wins_plainly:
                winner, taken = self._ask_winner(tuple([cards[p] for p in trick]), calls, order)
                steps += _STEPS_TO_ASK
            if log is not None:
                log.append(Trick(order[0], tuple([cards[p] for p in trick]), winner, calls, order))
            if winner is not None:
                side = side_of[winner]
                won[winner] += 1
                points[winner] += taken
                by_side[side] += 1
                need[side] = needs[side][min(by_side[side], len(needs[side]) - 1)]
                order = orders[winner]
            trick, calls, led, holder, beating, steps = [], (), 0, -1, -1, steps + size
        return won, points, steps

    def _copies(self, card: Card) -> int:
        """Return the bit set of all the copies of a card."""
        first = last = self.places[card]
        while last < len(self.cards) and self.cards[last] == card:
            last += 1
        return (1 << last) - (1 << first)


quick_tricks = lru_cache(maxsize=64)(QuickTricks)
