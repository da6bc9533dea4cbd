"""Cuts one block out of a results file, for the author of one of its bots."""

import json
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from cardcore_tournaments.planning.run_spec import EXCERPT, Entry
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.rating.outcomes import outcome
from cardcore_tournaments.storage import codec
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.store import Store
from cardcore_tournaments.storage.stored_run import StoredRun


def excerpt(
    run: StoredRun,
    block: int,
    own: str,
    files: Iterable[str],
    label: Callable[[str], str],
    scrub: Callable[[str], str],
) -> bytes:
    """A results file of that block alone, in which only the bot `own` has faults or files.

    It has the block's seed and not the run's, so it tells nothing of other cards. `label` renames
    each bot, and the texts of a fault pass through `scrub`. `files` are the paths of that bot's own
    files, from its folder.
    """
    ((_, summary, _),), spec = run.blocks(block, block + 1), run.spec
    entries = [spec.bots[bot] for bot in summary.table]
    names = [*dict.fromkeys(entry.name for entry in entries)]
    table = tuple(names.index(entry.name) for entry in entries)
    bots = {name: Entry(label(name), "file", "", "", "", {}) for name in names}
    mine = next(entry for entry in entries if entry.name == own)
    bots[own] = replace(mine, name=label(own), folder="", home="", digests=dict.fromkeys(files, ""))
    games = []
    for rotation, game in enumerate(stored.record for stored in run.games(block, block + 1)):
        faults = (
            replace(
                f, message=scrub(f.message), traceback=scrub(f.traceback), output=scrub(f.output)
            )
            for f in game.faults
            if names[seated(table, rotation)[f.seat]] == own
        )
        games.append(replace(game, faults=tuple(faults)))
    counts = [
        [n * (e is mine) for n, e in zip(row, entries, strict=True)] for row in summary.faults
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
