"""Card counting: how likely each card is to take a trick.

The constants are round numbers near the best found in self-play at three to five players.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from cardcore import Card, Position, ScoreTable, Suit, View
from cardcore.simulation.card_sense import sparing_partners

# How often a player who can beat a card does so, if it wants the trick and if it does not.
_WANTING, _AVOIDING, _AVOIDING_TRUMP = 0.5, 0.35, 0.05


class CardCounter:
    """Estimates each card's chance of a trick from the cards that one seat has not seen."""

    def __init__(self, view: View) -> None:
        self.view, self.trump = view, view.trump
        self.ranking = view.deck.ranking
        self.ranks: dict[Suit | None, list[int]] = defaultdict(list)
        self.out = [*view.unseen]
        for seat, cards in enumerate(view.shown):
            if seat != view.seat:
                self.out += cards
        for suit, rank in map(self.ranking.__getitem__, self.out):
            self.ranks[suit].append(rank)
        for ranks in self.ranks.values():
            ranks.sort()
        self.left = max(view.hand_size - len(view.tricks), 1)
        self.others = view.players - 1
        # How likely a card that is out is to be in one given hand.
        self.share = min(self.left / max(len(self.out), 1), 1 / self.others)

    def higher(self, suit: Suit | None, rank: int) -> int:
        return len(self.ranks[suit]) - bisect(self.ranks[suit], rank)

    def holds_none(self, cards: int) -> float:
        """Return the chance that a given hand has none of `cards` outstanding cards."""
        return (1 - self.share * 0.999) ** cards

    def _at_most(self, most: int, cards: int) -> float:
        """Return the chance that a given hand has at most `most` of `cards` outstanding cards."""
        odds = self.share / (1 - self.share * 0.999)
        term = total = self.holds_none(cards)
        for held in range(min(most, cards)):
            term *= odds * (cards - held) / (held + 1)
            total += term
        return min(total, 1.0)

    def chances(self, hand: Sequence[Card], slack: float) -> list[float]:
        """Return each card's chance of a trick.

        `slack` is positive if the others want few tricks.
        """
        ranked = [self.ranking[card] for card in hand]
        trumps = len(self.ranks[self.trump]) if self.trump else 0
        in_play = self.share * self.others
        no_wizard = (1 - in_play / self.left) ** self.higher(None, 0)
        lift = 2.0**slack
        # The more suits there are, the less often each is led.
        leads = self.left * 4 / max(len(self.view.deck.suits), 4)
        chances = []
        for suit, rank in ranked:
            if suit is None:
                # In a long hand, a card that outranks it is likely to fall on some other trick.
                spared = (1 - in_play / self.left) ** self.higher(None, rank)
                chances.append(0.95 * spared if rank > 0 else 0.0)
                continue
            above = sum(s == suit and r > rank for s, r in ranked)
            if suit == self.trump:
                # In a long hand, a higher trump is likely to fall on some other trick.
                meets = self.left**-0.5 / (1 + above / 2)
                chance = (1 - in_play * meets) ** self.higher(suit, rank)
            else:
                void = self._at_most(above, len(self.ranks[suit]))
                trumped = void * (1 - self.holds_none(trumps))
                led = 1 - 0.65 ** (leads / (1 + above))
                highest = (1 - in_play * 0.75) ** self.higher(suit, rank)
                chance = highest * (1 - trumped) ** self.others * led
            chance *= no_wizard
            chances.append(max(chance * lift / (chance * lift + 1 - chance), 0.01))
        return chances

    @cached_property
    def _voids(self) -> tuple[frozenset[Suit], ...]:
        return self.view.voids

    def holds(self, seat: int, suit: Suit | None) -> float:
        """Return the chance that a seat holds a given outstanding card of this suit, given the
        voids.
        """
        if suit in self._voids[seat]:
            return 0.0
        lacking = sum(suit in voids for s, voids in enumerate(self._voids) if s != self.view.seat)
        return self.share / (1 - self.share * lacking)

    def survives(self, card: Card, wants: Sequence[bool]) -> float:
        """Return the chance that a card which is winning the trick so far will win it."""
        view = self.view
        led = view.deck.led((*view.trick, card))
        suit, rank = self.ranking[card]
        if suit is None and rank <= 0:
            return float(len(view.trick) == self.others)
        if suit is None:
            later = view.trick_order[len(view.trick) + 1 :]
            return self.holds_none(self.higher(None, rank) * sum(wants[seat] for seat in later))
        higher, chance = self.higher(suit, rank), 1.0
        for step in range(1, view.players - len(view.trick)):
            seat = (view.seat + step) % view.players
            if seat in view.partners:
                continue
            voids = self._voids[seat]
            void = 1.0 if led in voids else self.holds_none(len(self.ranks[led]))
            can = 0.0 if suit in voids else 1 - self.holds_none(higher)
            if suit != led:
                beats = void * can * (_WANTING if wants[seat] else _AVOIDING_TRUMP)
            else:
                # A player who wants no trick beats it only when holding nothing lower.
                forced = self.holds_none(len(self.ranks[led]) - higher)
                beats = can * (_WANTING if wants[seat] else forced + (1 - forced) * _AVOIDING)
                if self.trump and self.trump != led and self.trump not in voids:
                    trumping = void * (1 - self.holds_none(len(self.ranks[self.trump])))
                    beats += trumping * (_WANTING if wants[seat] else _AVOIDING_TRUMP)
            if wants[seat]:
                chance *= self.holds_none(self.higher(None, 0))
            chance *= max(1 - beats, 0.0)
        return chance


def jokers_in(view: View) -> list[Card]:
    """Return the cards in the hand that win or lose according to their call."""
    calls = view.deal.play and view.deal.play.calls
    return [card for card in view.hand if calls(card, Position(view.trump, ()))] if calls else []


def worth_playing(view: View, scores: Sequence[float]) -> Sequence[Card]:
    """Return the legal cards worth evaluating, if `k` more tricks score `scores[k]`."""
    wants_all = scores[0] < scores[-1] == max(scores)
    return sparing_partners(view) if wants_all else view.legal


def slack(view: View) -> float:
    """Return how many fewer tricks the others want than an even share, scaled to the hand."""
    left = max(view.hand_size - len(view.tricks), 1)
    wants = [
        max(bid - won, 0)
        for seat, (bid, won) in enumerate(zip(view.bids, view.won, strict=True))
        if bid is not None and seat != view.seat
    ]
    return float((len(wants) * left / view.players - sum(wants)) / left**0.5)


def spread(chances: Sequence[float]) -> list[float]:
    """Return the probability of each number of successes in independent trials."""
    odds = [1.0]
    for chance in chances:
        miss = 1 - chance
        odds = [a * miss + b * chance for a, b in zip([*odds, 0.0], [0.0, *odds], strict=True)]
    return odds


def with_bags(scoring: ScoreTable, bid: int) -> list[float]:
    """Return a bid's scores by tricks, including the expected cost of bags."""
    return [p + scoring.per_bag * max(t - bid, 0) for t, p in enumerate(scoring.points[bid])]


def expected(scores: Sequence[float], odds: Sequence[float], jokers: int = 0) -> float:
    """Return the expected score, if `k` more tricks score `scores[k]` and have probability
    `odds[k]`.

    Each joker adds a trick or not, whichever scores better.
    """
    # Avoid `sum`, whose rounding changed in Python 3.12. The last bit breaks ties between cards.
    total = 0.0
    for tricks, chance in enumerate(odds[: len(scores)]):
        total += chance * (max(scores[tricks : tricks + jokers + 1]) if jokers else scores[tricks])
    return total
