"""What the blocks of one event say about the versions that played them."""

import sys
import zlib
from array import array
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cardcore.engine.faults import keeps_failing
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.rating.outcomes import Outcome, outcome
from cardcore_tournaments.rating.ratings import Ratings
from cardcore_tournaments.storage.store import Store

CHECKPOINT = "league"
# Raise the version when a field, or the way in which it is counted, changes.
_LAYOUT = {"version": 1, "byte_order": sys.byteorder}
_COUNTS = ("games", "faulty_games", "faults")


class EventTally:
    """Keeps each block's scores for the fit, and each version's counts and TrueSkill."""

    def __init__(self, spec: RunSpec) -> None:
        self.spec, self.width = spec, len(spec.sides)
        self.tables, self.scores = array("i"), array("d")
        """`width` for each block: its versions, and then -1; their mean scores, higher better."""
        self.games, self.faulty_games, self.faults = (Counter[int]() for _ in _COUNTS)
        self.benched: list[int] = []
        self.ratings = Ratings(0)

    @property
    def blocks(self) -> int:
        return len(self.tables) // self.width

    def groups(self) -> Iterator[list[int]]:
        """The versions of each block."""
        for start in range(0, len(self.tables), self.width):
            yield [version for version in self.tables[start : start + self.width] if version >= 0]

    def add(self, result: Outcome) -> None:
        players, sign = self.spec.players, -1 if self.spec.lowest_wins else 1
        versions, spare = sorted(result.shares), self.width - len(result.shares)
        self.tables.extend([*versions, *[-1] * spare])
        self.scores.extend(
            [sign * result.shares[v].score / players for v in versions] + [0] * spare
        )
        self.ratings.make_room(versions[-1] + 1)
        self.ratings.rate(result.ranking)
        for version, share in sorted(result.shares.items()):
            self.games[version] += players
            self.faulty_games[version] += share.faulty_games
            self.faults[version] += share.faults
            if keeps_failing(self.faulty_games[version], self.games[version]):
                self.benched.append(version)

    def checkpoint(self) -> dict[str, Any]:
        """The row of `meta` that saves rating every block again."""
        saved = {name: [*(+getattr(self, name)).items()] for name in _COUNTS}
        columns = [b64encode(zlib.compress(a, 1)).decode() for a in (self.tables, self.scores)]
        rest = {"columns": columns, "benched": self.benched, "ratings": self.ratings.save()}
        return {CHECKPOINT: _LAYOUT | saved | rest}

    def restore(self, saved: dict[str, Any]) -> None:
        for name in _COUNTS:
            getattr(self, name).update(dict(saved[name]))
        tables, scores = (zlib.decompress(b64decode(text)) for text in saved["columns"])
        self.tables, self.scores = array("i", tables), array("d", scores)
        self.benched, self.ratings = saved["benched"], Ratings(0, saved["ratings"])


def load_tally(store: Store) -> EventTally:
    """From the checkpoint and the blocks since, or from all the blocks if its layout is another."""
    tally, saved, spec = EventTally(store.spec), store.get(CHECKPOINT), store.spec
    if isinstance(saved, dict) and _LAYOUT.items() <= saved.items():
        tally.restore(saved)
    if tally.blocks > store.count():
        raise store.damaged("blocks are missing")
    for summary in store.summaries(tally.blocks):
        tally.add(outcome(summary, spec.sides, spec.lowest_wins))
    return tally
