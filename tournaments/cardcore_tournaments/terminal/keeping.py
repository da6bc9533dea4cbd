"""Keeps a person's game in a results file of its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cardcore import Game, InputError
from cardcore.engine.referee import Referee
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.planning.run_spec import SINGLE_GAME, Entry
from cardcore_tournaments.running.start import spec_for
from cardcore_tournaments.storage.blocks import TimedGame, pack_block
from cardcore_tournaments.storage.store import RunTarget, Store


@contextmanager
def keeping(
    path: Path,
    game: Game,
    seed: int,
    names: list[str],
    bots: Sequence[Entrant],
    referee: Referee,
    limits: Limits,
) -> Iterator[None]:
    """Stores the deals that are finished when the block ends. With none, it leaves no file.

    The file is made first, so that a bad path is refused before the game and not after it.
    """
    players = len(names)
    named = [replace(bot, name=name) for bot, name in zip(bots, names[1:], strict=True)]
    spec = spec_for(game, players, seed, named, SINGLE_GAME, ())
    spec = replace(spec, bots=(Entry(names[0], "person", "", "", "", {}), *spec.bots))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {path}: {error}.") from None
    with Store.create(path, spec) as store:
        try:
            yield
        finally:
            if (record := referee.record()).deals:
                untimed = TimedGame(record, [0] * players, [0] * players)
                store.pending.append(
                    pack_block(0, [*range(players)], referee.state.rules, [untimed])
                )
                plan = RunTarget(1, limits.move_time, limits.memory, referee.state.over)
                store.commit(run=plan._asdict())
            else:
                store.close()
                path.unlink()
