"""Finds the deals in which each bot fell furthest below what the same cards scored elsewhere."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple

from cardcore import Rules
from cardcore.engine.rules import deal_of
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.report.block_outline import BlockOutline
from cardcore_tournaments.report.deal_facts import deal_facts, earned, seats_sitting_out
from cardcore_tournaments.storage.codec import Outline

WORST_LISTED = 3


class _Shortfall(NamedTuple):
    """Locates a bad result in a block. Shortfalls sort with the worst, then the earliest, first."""

    gain: float
    """The points better than the mean of the other games, which are always negative."""
    rotation: int
    deal: int
    seat: int
    compared: Sequence[int]
    """The rotations in which this seat played the same cards, including this one."""


class _BadDeal(NamedTuple):
    """Holds an entry of a bot's list."""

    gain: float
    cards: Hashable
    """Identifies the cards that the bot's copies held, so that the list has them only once."""
    shown: dict[str, Any]


class WorstDeals:
    """Keeps each bot's worst deals.

    A seat is compared with the games that rotations.js shows beside it: those of the block in which
    that seat was dealt the same cards. A game in which a move was made for the seat's side is
    neither listed nor compared with. A deal that the seat sat out is not listed.
    """

    def __init__(self, spec: RunSpec, rules: Rules | None) -> None:
        self._sides, self._rules = spec.sides, rules
        self._sign = -1 if spec.lowest_wins else 1
        self._lists: list[list[_BadDeal]] = [[] for _ in spec.bots]
        self._limits = [0.0] * len(spec.bots)
        """For each bot, the gain that a deal must fall below to enter its list."""

    def of(self, bot: int) -> list[dict[str, Any]]:
        """Return a bot's worst deals as bot.js draws them. `bots` numbers the bot in each seat."""
        return [entry.shown for entry in self._lists[bot]]

    def add(self, block: BlockOutline, seed: int) -> None:
        """Consider the next block, whose cards were dealt from `seed`."""
        for found in sorted(self._shortfalls(block)):
            bots = block.seats[found.rotation]
            if found.gain >= self._limits[bot := bots[found.seat]]:
                continue
            deal = block.records[found.rotation].deals[found.deal]
            if found.seat in seats_sitting_out(deal):
                continue
            side = next((s for s in deal.result.sides or self._sides if found.seat in s), ())
            copies = {found.seat, *(seat for seat in side if bots[seat] == bot)}
            held = frozenset((seat, *sorted(deal.dealt[seat])) for seat in copies)
            new = _BadDeal(found.gain, (seed, found.deal, held), self._shown(block, found))
            # The sort is stable, so of two equal losses the earlier stays.
            unique: dict[Hashable, _BadDeal] = {}
            for entry in sorted([*self._lists[bot], new], key=lambda entry: entry.gain):
                unique.setdefault(entry.cards, entry)
            self._lists[bot] = own = [*unique.values()][:WORST_LISTED]
            self._limits[bot] = own[-1].gain if len(own) == WORST_LISTED else 0

    def _shortfalls(self, block: BlockOutline) -> Iterator[_Shortfall]:
        """Yield each result of the block that is bad enough to enter its bot's list."""
        sign, limits, spoilt = self._sign, self._limits, block.spoilt
        limit = max(limits[bot] for bot in block.seats[0])
        worst_of = min if sign > 0 else max
        for number in range(max(map(len, block.games))):
            # The games of a block may end after different numbers of deals.
            deals = {r: game[number] for r, game in enumerate(block.games) if number < len(game)}
            for seat, rotations, scores in _same_cards(deals):
                fair, own = rotations, scores
                if spoilt:
                    is_fair = [(r, number, seat) not in spoilt for r in rotations]
                    fair, own = [*compress(rotations, is_fair)], [*compress(scores, is_fair)]
                count, total = len(own), sum(own)
                # In a long run, nearly every deal is ruled out by its worst score alone.
                if count < 2 or sign * (count * worst_of(own) - total) / (count - 1) >= limit:
                    continue
                for rotation, score in zip(fair, own, strict=True):
                    gain = sign * (count * score - total) / (count - 1)
                    if gain < limits[block.seats[rotation][seat]]:
                        yield _Shortfall(gain, rotation, number, seat, fair)

    def _shown(self, block: BlockOutline, found: _Shortfall) -> dict[str, Any]:
        _, rotation, number, seat, compared = found
        deals = {r: block.records[r].deals[number] for r in compared}
        scores = {r: earned(d.result.scores, d.result.adjustments)[seat] for r, d in deals.items()}
        rules = deal_of(self._rules, number) if self._rules else None
        return deal_facts(deals[rotation], rules, self._sides) | {
            "game": block.first_game + rotation,
            "deal": number,
            "seat": seat,
            "bots": block.seats[rotation],
            "score": scores[rotation],
            "others": [(block.seats[r][seat], scores[r]) for r in compared if r != rotation],
            "adjusted": any(deal.result.adjustments[seat] for deal in deals.values()),
        }


def _same_cards(deals: dict[int, Outline]) -> Iterable[tuple[int, Sequence[int], Sequence[int]]]:
    """Group the rotations by the cards that a seat was dealt, and give the seat's scores."""
    scores = {rotation: earned(deal.scores, deal.adjustments) for rotation, deal in deals.items()}
    hands = [deal.hands for deal in deals.values()]
    if hands.count(hands[0]) == len(hands):
        return zip(range(len(hands[0])), repeat([*deals]), zip(*scores.values(), strict=True))
    # Where hands differ in size, another dealer gives some seats other cards.
    groups: dict[tuple[int, str], list[int]] = defaultdict(list)
    for rotation, deal in deals.items():
        for seat, hand in enumerate(deal.hands):
            groups[seat, "".join(sorted(hand))].append(rotation)
    return [(seat, own, [scores[r][seat] for r in own]) for (seat, _), own in groups.items()]
