"""What a report says of each bot, from one pass over every stored game."""

from __future__ import annotations

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from cardcore_tournaments import codec
from cardcore_tournaments.display import reproduce_command
from cardcore_tournaments.hosting.job import seated
from cardcore_tournaments.results import Results
from cardcore_tournaments.store import Store
from cardcore_tournaments.transcript import sort_of

_WORST, _FAULT_SORTS, _FAULTY_GAMES = 3, 5, 3000


class Analysis:
    def __init__(self, results: Results, featured: Sequence[int]) -> None:
        """`featured` are the bots of the head-to-head matrix."""
        terms = self.terms = results._terms
        self._featured = {bot: place for place, bot in enumerate(featured)}
        self._meetings: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0, 0])
        self._worst: list[list[tuple[Any, ...]]] = [[] for _ in terms.bots]
        self._sign = -1 if terms.lowest_wins else 1
        side = {seat: side for side in terms.sides for seat in side}
        self._opposed = [(a, b) for a in side for b in side if b not in side[a]]
        # By bot, hand size, seats after the dealer, and tricks over the bid.
        bids: Counter[tuple[int, int, int, int]] = Counter()
        players = terms.players
        places = [
            [(seat - dealer - 1) % players for seat in range(players)] for dealer in range(players)
        ]
        with Store(results._path) as store:
            for block, summary, blob in store.blocks(0, len(results) // players):
                table, totals, *_ = json.loads(summary)
                games = codec.outlines(blob)
                seats = [seated(tuple(table), rotation) for rotation in range(players)]
                bids.update(
                    chain.from_iterable(
                        zip(bots, repeat(size), places[dealer], map(int.__sub__, won, bid))
                        for bots, deals in zip(seats, games, strict=True)
                        for size, dealer, bid, won, _ in deals
                        if None not in bid
                    )
                )
                self._meet(table, totals)
                self._find_worst(block, seats, games)
        self._bids: list[list[tuple[int, int, int, int]]] = [[] for _ in terms.bots]
        for (bot, *key), count in bids.items():
            self._bids[bot].append((key[0], key[1], key[2], count))

    def _meet(self, table: Sequence[int], totals: Sequence[Sequence[int]]) -> None:
        sums = [sum(column) for column in zip(*totals, strict=True)]
        leads: dict[tuple[int, int], list[float]] = defaultdict(list)
        for a, b in self._opposed:
            if table[a] != table[b] and table[a] in self._featured and table[b] in self._featured:
                leads[table[a], table[b]].append(self._sign * (sums[a] - sums[b]))
        for pair, lead in leads.items():
            self._meetings[pair][0] += sum(lead) / len(lead)
            self._meetings[pair][1] += len(totals)

    def _find_worst(
        self, block: int, seats: Sequence[Sequence[int]], games: Sequence[Sequence[codec.Outline]]
    ) -> None:
        """A deal is bad by how far it fell below what the others scored with the same cards."""
        players, sign, pick = len(seats), self._sign, min if self._sign > 0 else max
        for number, deals in enumerate(zip(*games, strict=False)):
            for seat, scores in enumerate(zip(*[deal[4] for deal in deals], strict=True)):
                own = pick(scores)
                usual = (sum(scores) - own) / (players - 1)
                rotation = scores.index(own)
                heap, loss = self._worst[seats[rotation][seat]], sign * (usual - own)
                if loss > (heap[0][0] if len(heap) == _WORST else 0):
                    size, _, bids, won, _ = deals[rotation]
                    found = (
                        loss,
                        -(block * players + rotation),
                        number,
                        seat,
                        size,
                        bids[seat],
                        won[seat],
                        own,
                        usual,
                    )
                    (heapq.heapreplace if len(heap) == _WORST else heapq.heappush)(heap, found)

    def worst_deals(self, bot: int) -> list[dict[str, Any]]:
        keys = ("deal", "seat", "cards", "bid", "won", "score", "usual")
        return [
            {"game": -game, **dict(zip(keys, rest, strict=True))}
            for _, game, *rest in sorted(self._worst[bot], reverse=True)
        ]

    def bidding(self, bot: int) -> dict[str, Any]:
        """By hand size and by seat, how often the bot took fewer than, just, or over its bid."""
        tables: tuple[dict[int, list[int]], ...] = tuple(
            defaultdict(lambda: [0, 0, 0]) for _ in "ab"
        )
        surplus = 0
        for size, place, over, count in self._bids[bot]:
            surplus += over * count
            for table, key in zip(tables, (size, place), strict=True):
                table[key][1 + (over > 0) - (over < 0)] += count
        by_size, by_seat = ([[key, *table[key]] for key in sorted(table)] for table in tables)
        deals = sum(count for *_, count in self._bids[bot])
        return {"bySize": by_size, "bySeat": by_seat, "surplus": round(surplus / (deals or 1), 2)}

    def matrix(self) -> list[list[tuple[float, int] | None]]:
        """For each pair that met: the row's lead in points a game, and their games."""

        def cell(pair: tuple[int, int]) -> tuple[float, int] | None:
            lead, games = self._meetings.get(pair, (0, 0))
            return (round(lead / games, 1), int(games)) if games else None

        return [[cell((row, column)) for column in self._featured] for row in self._featured]


def fault_sorts(results: Results) -> dict[str, list[dict[str, Any]]]:
    """By bot, the first fault of each of a few sorts."""
    sorts: dict[str, dict[object, dict[str, Any]]] = defaultdict(dict)
    waiting = {row.name for row in results.standings if row.faults and not row.error}
    for seen, game in enumerate(results.faulty()):
        for number, fault in enumerate(game.record.faults):
            own = sorts[name := game.seats[fault.seat]]
            waiting.discard(name)
            if len(own) < _FAULT_SORTS and sort_of(fault) not in own:
                command = reproduce_command(results, game.index, number)
                own[sort_of(fault)] = {**vars(fault), "game": game.index, "command": command}
        if seen >= _FAULTY_GAMES and not waiting:
            break
    return defaultdict(list, {name: list(own.values()) for name, own in sorts.items()})
