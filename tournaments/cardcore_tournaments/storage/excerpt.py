"""Cuts one block out of a results file, for the author of one of its bots."""

import json
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cardcore import Fault
from cardcore_tournaments.planning.run_spec import EXCERPT, Entry
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.rating.outcomes import outcome
from cardcore_tournaments.storage import codec
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.store import Store
from cardcore_tournaments.storage.stored_run import StoredRun

_MOST_LINES = 300


def line_digest(source: bytes) -> str:
    """Return checksums of a file's lines, by which it can be recognised even after an edit."""
    sums = {f"{zlib.crc32(line.strip()):08x}" for line in source.splitlines() if line.strip()}
    # The lowest checksums are a sample of the lines that does not depend on their order.
    return " ".join(sorted(sums)[:_MOST_LINES])


def likeness(digest: str, source: bytes) -> float:
    """Return the share of lines that a source and a `line_digest` have in common."""
    old, new = {*digest.split()}, {*line_digest(source).split()}
    return 2 * len(old & new) / (len(old) + len(new) or 1)


def excerpt(
    run: StoredRun,
    block: int,
    own: Entry,
    label: Callable[[str], str],
    scrub: Callable[[Fault], Fault],
) -> bytes:
    """Return a results file of one block, in which only the bot `own` has faults or files.

    The file has the block's seed and not the run's, so it reveals no other cards. `own` replaces
    the run's entry of the same name. `label` renames each bot, and `scrub` rewrites each fault.
    """
    ((_, summary, _),), spec = run.blocks(block, block + 1), run.spec
    seat_names = [spec.bots[bot].name for bot in summary.table]
    names = [*dict.fromkeys(seat_names)]
    table = tuple(map(names.index, seat_names))
    bots = {name: Entry(label(name), "file", "", "", "", {}) for name in names}
    bots[own.name] = replace(own, name=label(own.name))
    games = []
    for rotation, game in enumerate(stored.record for stored in run.games(block, block + 1)):
        faults = (f for f in game.faults if names[seated(table, rotation)[f.seat]] == own.name)
        games.append(replace(game, faults=tuple(map(scrub, faults))))
    counts = [
        [count * (name == own.name) for count, name in zip(row, seat_names, strict=True)]
        for row in summary.faults
    ]
    summary = summary._replace(table=table, faults=counts)
    spec = replace(spec, seed=spec.block_seed(block), schedule=EXCERPT, later_seeds=())
    spec = replace(spec, bots=(*bots.values(),))
    with tempfile.TemporaryDirectory() as folder:
        with Store.create(path := Path(folder, "excerpt.db"), spec) as store:
            result = outcome(summary, spec.sides, spec.lowest_wins)
            store.pending.append(PlayedBlock(0, json.dumps(summary), codec.encode(games), result))
            store.commit(run=run.plan._replace(games=run.players, finished=True)._asdict())
        return path.read_bytes()
