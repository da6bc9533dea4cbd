"""Reads a stored block for the report's analysis, and decodes its cards only when asked."""

from functools import cached_property

from cardcore import GameRecord
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.report.faults import spoilt_deals
from cardcore_tournaments.storage import codec
from cardcore_tournaments.storage.store import StoredBlock
from cardcore_tournaments.storage.stored_run import StoredRun


class BlockOutline:
    """Holds a block's bids and scores, and who sat where. Its lists are indexed by rotation."""

    def __init__(self, run: StoredRun, block: StoredBlock) -> None:
        self._run, self._block = run, block
        self.first_game = block.number * run.players
        self.games = codec.outlines(block.games)
        self.seats = [seated(tuple(block.summary.table), turn) for turn in range(run.players)]
        self.spoilt = self._find_spoilt() if any(map(any, block.summary.faults)) else set()
        """Each rotation, deal and seat in which a move was made for a bot of that seat's side."""

    @cached_property
    def records(self) -> list[GameRecord]:
        """The games with their events, which take many times longer to decode."""
        records, number = codec.decode(self._block.games), self._block.number
        if records[0].deck_size:
            return records
        # A game of format 1 must be played again to get the events that its replay shows.
        return [game.record for game in self._run.games(number, number + 1)]

    def _find_spoilt(self) -> set[tuple[int, int, int]]:
        return {
            (rotation, deal, partner)
            for rotation, record in enumerate(self.records)
            for deal, seat in spoilt_deals(record)
            for side in record.deals[deal].result.sides or self._run.spec.sides
            if seat in side
            for partner in side
        }
