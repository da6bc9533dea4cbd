"""Saves a game that people play in a results file of its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cardcore import Game, InputError
from cardcore.engine.referee import Referee
from cardcore.model.atomic import drafting
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.output.text import command
from cardcore_tournaments.planning.run_spec import SINGLE_GAME, Entry, RunSpec
from cardcore_tournaments.running.start import spec_for
from cardcore_tournaments.storage.blocks import TimedGame, pack_block
from cardcore_tournaments.storage.store import RunTarget, Store


@contextmanager
def saving(
    path: Path,
    game: Game,
    names: Sequence[str],
    bots: Mapping[int, Entrant],
    referee: Referee,
    limits: Limits,
    say: Callable[[str], None],
) -> Iterator[Callable[[], None]]:
    """Yield a function that atomically saves the finished deals, under the current `names`.

    The file is created first, so that a bad path is refused before the game and not after it. If
    no deal has been finished when the block ends, the file is removed. `say` is told the outcome.
    """
    players = len(names)
    spec = spec_for(game, players, referee.state.seed, [*bots.values()], SINGLE_GAME, ())
    entries = dict(zip(bots, spec.bots, strict=True))

    def named() -> RunSpec:
        person = Entry("", "person", "", "", "", {})
        seated = (replace(entries.get(seat, person), name=name) for seat, name in enumerate(names))
        return replace(spec, bots=tuple(seated))

    def save() -> None:
        untimed = TimedGame(referee.record(), [0] * players, [0] * players)
        target = RunTarget(1, limits.move_time, limits.memory, referee.state.over)
        with drafting(path) as draft, Store.create(draft, named()) as store:
            store.pending.append(pack_block(0, [*range(players)], referee.state.rules, [untimed]))
            store.commit(run=target._asdict())

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {path}: {error}.") from None
    Store.create(path, named()).close()
    try:
        yield save
    finally:
        if referee.record().deals:
            save()
            name = next(name for seat, name in enumerate(names) if seat not in bots)
            review = command("cardcore", "replay", path, 0, "--ask", "search", "--seat", name)
            say(f"The game is saved. To review it: {review}")
        else:
            path.unlink(missing_ok=True)
            say(f"No deal was finished, so {path} was not written.")
