"""Takes a bot through a stored game again, in this process, with the seed that its seat had."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from cardcore import Bot, DealResult, View, load_game
from cardcore.referee import SEATS
from cardcore.rules import Move
from cardcore_tournaments.entrants import Entrant, read_one
from cardcore_tournaments.hosting.job import Job, bot_seed
from cardcore_tournaments.hosting.loader import registry
from cardcore_tournaments.hosting.pool import Foreground
from cardcore_tournaments.hosting.watch import Limits
from cardcore_tournaments.results import Results, StoredGame


class Decision(NamedTuple):
    number: int
    """How many moves the game had seen before it."""
    view: View
    played: Move


def moments(results: Results, game: StoredGame, seat: int) -> Iterator[Decision | DealResult]:
    """What one seat was asked and told, in order."""
    rules = load_game(results.config, registry()).rules(results.players)
    deals, told = game.record.deals, 0
    for number, (state, move) in enumerate(game.record.replay(rules, game.seed)):
        yield from (deal.result for deal in deals[told : len(state.history)])
        told = len(state.history)
        if state.actor == seat:
            yield Decision(number, state.view(seat), move)
    yield from (deal.result for deal in deals[told:])


def entrant_of(results: Results, name: str) -> Entrant:
    """The bot that played as `name`, as its code is now."""
    entry = next(bot for bot in results._terms.bots if bot.name == name)
    return read_one(entry.spec, registry(), Path(entry.folder))


@contextmanager
def seating(
    results: Results, game: StoredGame, seat: int, entrant: Entrant
) -> Iterator[Callable[[], Bot]]:
    """Gives a function that makes the bot, ready for its next call each time it is used."""
    job = Job(results.config, results.players, (entrant,), Limits(), "worker")
    seed = bot_seed(game.seed, game.index % results.players, seat)
    with closing(Foreground(job)) as pool:
        worker, made = pool.worker, list[Bot]()

        def bot() -> Bot:
            worker.pulse[0] = seat + SEATS * len(made)
            if not made:
                made.append(worker.seat(entrant, seed, seat, alone=False))
                worker.pulse[0] = seat + SEATS
            return made[0]

        try:
            yield bot
        finally:
            worker.end_game()
