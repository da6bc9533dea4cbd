"""Reads a results file as the flat tables `games`, `deals` and `moves`. See docs/results.md."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cardcore import InputError
from cardcore.engine.record import DealRecord
from cardcore.model.events import Answered, CardPlayed, TrickEnded
from cardcore.model.wording import listing
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.storage import codec, deal_table
from cardcore_tournaments.storage.columns import BATCH_ROWS, ColumnChunk, column_of
from cardcore_tournaments.storage.stored_run import StoredRun

_Row = tuple[Any, ...]
_NO_TRICK: _Row = None, None, None
_GAMES = ("game", "block", "seat", "bot", "side", "deals", "total", "place", "faults")
_MOVES = (
    *("game", "block", "deal", "turn", "seat", "bot"),
    *("question", "move", "trick", "owner", "winner", "fault"),
)


class FlatTable(NamedTuple):
    """Names a table's columns, and reads its rows a batch at a time."""

    columns: Sequence[str]
    batches: Iterator[ColumnChunk]

    def rows(self) -> Iterator[dict[str, Any]]:
        for batch in self.batches:
            for row in zip(*(column.cells() for column in batch), strict=True):
                yield dict(zip(self.columns, row, strict=True))

    def lists(self) -> dict[str, list[Any]]:
        """Return each column as a list.

        Polars needs one type in a column, so a column of both numbers and text becomes all text.
        """
        lists: dict[str, list[Any]] = {name: [] for name in self.columns}
        kinds: dict[str, set[type]] = {name: set() for name in self.columns}
        for batch in self.batches:
            for name, column in zip(self.columns, batch, strict=True):
                lists[name] += column.cells()
                kinds[name].update(map(type, column.values))
        for name in (name for name in lists if kinds[name] >= {int, str}):
            lists[name] = [cell if cell is None else str(cell) for cell in lists[name]]
        return lists


def flat_table(run: StoredRun, name: str) -> FlatTable:
    tables: dict[str, Callable[[], FlatTable]] = {
        "games": lambda: FlatTable(_GAMES, _batched(_game_rows(run))),
        "deals": lambda: FlatTable(deal_table.COLUMNS, deal_table.batches(run.spec, run.blocks())),
        "moves": lambda: FlatTable(_MOVES, _batched(_move_rows(run))),
    }
    if name not in tables:
        raise InputError(f"There is no table {name!r}. The tables are {listing([*tables])}.")
    return tables[name]()


def _batched(rows: Iterator[_Row]) -> Iterator[ColumnChunk]:
    while some := [*islice(rows, BATCH_ROWS)]:
        yield [*map(column_of, zip(*some, strict=True))]


def _game_rows(run: StoredRun) -> Iterator[_Row]:
    spec, sign = run.spec, 1 if run.spec.lowest_wins else -1
    side_of = deal_table.side_numbers(spec.sides)
    for block, summary, blob in run.blocks():
        for rotation, (deals, _, _) in enumerate(codec.parts(blob)[2]):
            bots, totals, faults = (
                seated(tuple(by_place), rotation)
                for by_place in (summary.table, summary.totals[rotation], summary.faults[rotation])
            )
            # As in the standings, a side with a fault places last.
            results = {
                min(side): (any(faults[s] for s in side), sign * sum(totals[s] for s in side))
                for side in spec.sides
            }
            order, game = sorted(results.values()), block * spec.players + rotation
            for seat, side in enumerate(side_of):
                name, place = spec.bots[bots[seat]].name, order.index(results[side]) + 1
                yield game, block, seat, name, side, len(deals), totals[seat], place, faults[seat]


def _move_rows(run: StoredRun) -> Iterator[_Row]:
    for game in run.games():
        faults = {(f.deal, f.move, f.seat): f.kind for f in game.record.faults}
        final = {f.seat: f for f in game.record.faults if f.fatal}
        seen = 0
        for number, deal in enumerate(game.record.deals):
            heading = game.index, game.block, number
            for turn, (answer, trick) in enumerate(_moves_of(deal)):
                seat, asked = answer.seat, (answer.question, str(answer.move))
                gone = seat in final and final[seat].move <= seen
                fault = final[seat].kind if gone else faults.get((number, seen, seat))
                yield *heading, turn, seat, game.seats[seat], *asked, *trick, fault
                seen += 1


def _moves_of(deal: DealRecord) -> Iterator[tuple[Answered, _Row]]:
    """Yield each move with its trick's number, the card's owner and the winner, or with Nones."""
    winners = [event.winner for event in deal.events if isinstance(event, TrickEnded)]
    # A plugin may end a deal in the middle of a trick.
    winners.append(None)
    number, trick = 0, _NO_TRICK
    for event in deal.events:
        if isinstance(event, CardPlayed):
            trick = number, event.owner, winners[number]
        elif isinstance(event, TrickEnded):
            number, trick = number + 1, _NO_TRICK
        if isinstance(event, Answered):
            yield event, trick if event.question in ("play", "call") else _NO_TRICK
