"""Builds the table `deals` from many encoded blocks at once, without decoding any card."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np

from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.storage import codec
from cardcore_tournaments.storage.columns import (
    BATCH_ROWS,
    Column,
    ColumnChunk,
    Numbers,
    column_of,
    number_column,
    used_values,
)
from cardcore_tournaments.storage.store import StoredBlock

COLUMNS = (
    *("game", "block", "deal", "hand_size", "dealer", "turned", "trump", "announcement"),
    *("seat", "bot", "side", "bid", "tricks", "score", "adjustment", "total", "faults", "details"),
)
_details_text = json.JSONEncoder(ensure_ascii=False).encode


def side_numbers(sides: Iterable[Iterable[int]]) -> list[int]:
    """Return, for each seat, the lowest seat of its side."""
    lowest = {seat: min(side) for side in sides for seat in side}
    return [lowest[seat] for seat in range(len(lowest))]


class _Deals:
    """Gathers the deals of consecutive blocks, and turns them into columns."""

    def __init__(self, spec: RunSpec) -> None:
        self.spec = spec
        self.width = codec.HEADING + 3 * spec.players
        self.codes: dict[Any, int] = defaultdict(count().__next__)
        # These lists have one item for each block.
        self.numbers: list[int] = []
        self.tables: list[Iterable[int]] = []
        self.first_words: list[int] = []
        # The code of each word of each block, and the number of deals in each game.
        self.words: list[int] = []
        self.lengths: list[int] = []
        # These are indexed by deal.
        self.letters: list[str] = []
        self.hand_sizes: list[int] = []
        self.rare: dict[str, dict[int, Any]] = {"adjustments": {}, "sides": {}}
        self.details: dict[int, str] = {}
        # Details repeat, and their `repr` is quicker to make than their JSON.
        self.texts: dict[str, str] = {}
        self.faults: list[int] = []
        """The row number of each fault."""

    def add(self, block: StoredBlock) -> None:
        words, hands, games = codec.parts(block.games)
        self.numbers.append(block.number)
        self.tables.append(block.summary.table)
        self.first_words.append(len(self.words))
        self.words += map(self.codes.__getitem__, words)
        sizes = [len(deal[0]) for deal in hands]
        for deals, extras, faults in games:
            first = len(self.letters)
            self.letters += deals
            self.lengths.append(len(deals))
            self.hand_sizes += sizes[: len(deals)]
            for deal, key, value in extras:
                if key in self.rare:
                    self.rare[key][first + deal] = value
                elif key == "details":
                    if (shown := repr(value)) not in self.texts:
                        self.texts[shown] = _details_text(dict(value))
                    self.details[first + deal] = self.texts[shown]
                elif key == "hands":
                    self.hand_sizes[first + deal] = len(value[0])
                elif key == "hand_size":
                    self.hand_sizes[first + deal] = value
            for seat, deal, *_ in faults:
                self.faults.append((first + min(deal, len(deals) - 1)) * self.spec.players + seat)

    def _headings(self, lengths: Numbers) -> Numbers:
        """Return, for each deal, the codes of its values from the dealer to the last score."""
        # A string type of this width cuts off the moves.
        points = np.array(self.letters, f"U{self.width}").view(np.uint32).reshape(-1, self.width)
        starts = np.repeat(self.first_words, self.spec.games_per_block).repeat(lengths)
        codes: Numbers = np.array(self.words)[codec.place_of(points) + starts[:, None]]
        return codes

    def _by_seat(self, usual: Iterable[int], deals: dict[int, Any]) -> Numbers:
        rows = np.tile([*usual], (len(self.letters), 1))
        if deals:
            rows[[*deals]] = [*deals.values()]
        return rows.ravel()

    def _details(self) -> Column:
        texts, places = column_of(self.details.values())
        codes = np.zeros(len(self.letters), np.int64)
        codes[np.array([*self.details], np.int64)] = places + 1
        return Column([None, *texts], codes)

    def batch(self) -> ColumnChunk:
        spec, players, values = self.spec, self.spec.players, [*self.codes]
        lengths, seats = np.array(self.lengths), np.arange(players)
        first_deals = (lengths.cumsum() - lengths).repeat(lengths)
        headings = self._headings(lengths)
        bids, won, scores = (
            used_values(values, part.ravel()) for part in np.hsplit(headings[:, codec.HEADING :], 3)
        )
        points = np.array(scores.values)[scores.codes].reshape(-1, players)
        sums = points.cumsum(0)
        totals = sums - (sums - points)[first_deals]
        rotations = seats[: spec.games_per_block]
        games = np.add.outer(np.array(self.numbers) * players, rotations).ravel()
        game_of_row = np.arange(len(games)).repeat(lengths * players)
        bots = np.array(self.tables)[:, np.add.outer(rotations, seats) % players]
        bots = bots.reshape(-1, players)
        own_sides = {deal: side_numbers(sides) for deal, sides in self.rare["sides"].items()}
        faults = np.bincount(np.array(self.faults, np.int64), minlength=len(game_of_row))
        by_deal = [
            number_column(np.arange(len(first_deals)) - first_deals),
            number_column(np.array(self.hand_sizes)),
            *(used_values(values, headings[:, place]) for place in range(4)),
        ]
        return [
            Column(games.tolist(), game_of_row),
            Column((games // players).tolist(), game_of_row),
            *(column.repeated(players) for column in by_deal),
            Column(range(players), self._by_seat(seats, {})),
            used_values([bot.name for bot in spec.bots], bots.repeat(lengths, 0).ravel()),
            Column(range(players), self._by_seat(side_numbers(spec.sides), own_sides)),
            *(bids, won, scores),
            number_column(self._by_seat([0] * players, self.rare["adjustments"])),
            number_column(totals.ravel()),
            number_column(faults),
            self._details().repeated(players),
        ]


def batches(spec: RunSpec, blocks: Iterable[StoredBlock]) -> Iterator[ColumnChunk]:
    deals = _Deals(spec)
    for block in blocks:
        deals.add(block)
        if len(deals.letters) * spec.players >= BATCH_ROWS:
            yield deals.batch()
            deals = _Deals(spec)
    if deals.letters:
        yield deals.batch()
