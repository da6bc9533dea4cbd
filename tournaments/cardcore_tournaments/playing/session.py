"""Plays one game in which people and bots share a table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from cardcore import Game, InputError, View
from cardcore.engine.record import Fault
from cardcore.engine.referee import Referee
from cardcore.model.errors import explained
from cardcore.model.seeds import derive
from cardcore.model.wording import counted
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.pools.foreground import ForegroundPool
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.workers.job import Job, bot_seed
from cardcore_tournaments.playing.advice import Adviser
from cardcore_tournaments.playing.saving import saving


@dataclass(frozen=True)
class TablePlan:
    """Says which game is played, by whom, and under what limits for the bots."""

    game: Game
    players: int
    people: Mapping[int, str]
    """The name of each person, by seat."""
    entrants: Sequence[Entrant]
    """The bots, which take the other seats in turn."""
    limits: Limits

    def bots(self) -> dict[int, Entrant]:
        """Return the bot in each seat that no person has."""
        free = (seat for seat in range(self.players) if seat not in self.people)
        return dict(zip(free, cycle(self.entrants), strict=False))

    def names(self) -> list[str]:
        """Return a name for each seat. Copies of a bot are told apart by their seats."""
        names = {**self.people, **{seat: bot.name for seat, bot in self.bots().items()}}
        repeated = {name for name in names.values() if [*names.values()].count(name) > 1}
        return [
            f"{name} {seat}" if name in repeated and seat not in self.people else name
            for seat, name in sorted(names.items())
        ]


def check_room(players: int, people: int, bots: int) -> None:
    """Raise InputError unless a table has a seat for each person and each bot that was named."""
    if people + bots > players:
        who = "you" if people == 1 else f"{people} people"
        others = f" and {counted(bots, 'bot')}" * bool(bots)
        raise InputError(
            f"A table of {players} has no room for {who}{others}. Raise --players, or seat fewer."
        )


class Session:
    """Takes the referee through one game, and leaves the moves of some seats to people."""

    def __init__(self, referee: Referee, names: Sequence[str], people: Sequence[int]) -> None:
        self.referee, self.state, self.names = referee, referee.state, [*names]
        self.decisions: dict[int, list[tuple[View, Any]]] = {seat: [] for seat in people}
        """For each person's seat, every view in which they were asked, with their move."""
        self.adviser = Adviser(derive(self.state.seed, "hint"))
        self.save: Callable[[], None] = lambda: None
        """Is called after each deal, so that no finished deal is lost if the process is killed."""

    @property
    def awaits_person(self) -> bool:
        """Whether the next move is a person's."""
        return bool(self.state.legal) and self.state.actor in self.decisions

    def step(self, ask: Callable[[View], Any]) -> list[Fault]:
        """Deal or make one move, and return the bots' new faults. `ask` gets a person's move."""
        known = len(self.referee.faults)
        if self.awaits_person:
            move = ask(view := self.state.view(self.state.actor))
            self.decisions[view.seat].append((view, move))
            self.referee.move(move)
        else:
            self.referee.step()
        if not self.state.legal:
            self.save()
        return self.referee.faults[known:]


@contextmanager
def open_session(
    plan: TablePlan, seed: int, out: Path | None, say: Callable[[str], None]
) -> Iterator[Session]:
    """Load the bots for a game, whose deals are saved in `out` if that is given.

    An error in a rule plugin is raised as an InputError with the plugin's traceback.
    """
    game, bots = plan.game, plan.bots()
    job = Job(game.config, plan.players, (*bots.values(),), plan.limits, game.plugins)
    with closing(ForegroundPool(job, divert_output=False)) as pool, ExitStack() as stack:
        worker = pool.worker
        try:
            referee = Referee(worker.rules, seed, worker.status, worker.explain)
            for seat, entrant in bots.items():
                referee.seat(seat, partial(worker.seat, entrant, bot_seed(seed, 0, seat), seat))
                for fault in referee.faults:
                    raise InputError(f"The bot '{entrant.name}' cannot be loaded: {fault.message}")
            session = Session(referee, plan.names(), [*plan.people])
            if out:
                file = saving(out, game, session.names, bots, referee, job.limits, say)
                session.save = stack.enter_context(file)
            yield session
        except OSError:
            raise
        except Exception as error:
            raise InputError(explained(error)) from error
