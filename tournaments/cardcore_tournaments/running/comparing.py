"""Plays two bots until a sequential test decides which is better."""

import math
import tempfile
from contextlib import ExitStack
from dataclasses import replace

from cardcore import InputError
from cardcore_tournaments.rating.comparison import Comparison, SequentialTest
from cardcore_tournaments.rating.outcomes import outcome
from cardcore_tournaments.rating.stats import bounds
from cardcore_tournaments.running.isolation import Purpose
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import Tournament
from cardcore_tournaments.running.start import open_run
from cardcore_tournaments.storage.blocks import PlayedBlock

MAX_GAMES, TOLERANCE = 20_000, 1.0


def run_comparison(tournament: Tournament, tolerance: float, listener: Listener) -> Comparison:
    """Compare the first two entrants, the new bot and the old one. Any others are the field."""
    if not 0 <= tolerance < math.inf:
        raise InputError(f"The tolerance must be 0 or more points a game, not {tolerance}.")
    field = tournament.entrants[2:]
    schedule = "paired" if field else "balanced"
    kept = tournament.settings.out is not None
    with ExitStack() as stack:
        if not kept:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="cardcore-"))
            settings = tournament.settings.model_copy(update={"out": f"{folder}/comparison.db"})
            tournament = replace(tournament, settings=settings)
        opening = open_run(tournament, schedule, 2, listener, Purpose.AUTHORING, kept)
        runner = stack.enter_context(opening)
        spec, state = runner.spec, runner.state
        new, old = spec.featured
        if field and sum(not bot.error for bot in spec.bots) == 2:
            raise InputError("No bot of the field can be loaded.")
        test = SequentialTest(new, old, bool(field), tolerance)
        for summary in runner.store.summaries():
            if len({new, old} & {*summary.table}) == (1 if field else 2):
                test.add(outcome(summary, spec.sides, spec.lowest_wins))

        def enough(played: PlayedBlock) -> bool:
            test.add(played.outcome)
            return test.verdict != "undecided" or bool(state.benched)

        if test.verdict == "undecided" and not state.benched:
            step = spec.players * (2 if field else 1)
            runner.play(-(-(tournament.settings.games or MAX_GAMES) // step) * step, enough)
    result = test.verdict
    if state.benched:
        result = "worse" if new in state.benched else "better"
    if len(state.benched) == 2:
        result = "undecided"
    mean, radius = test.margins.mean, test.margins.sequential_radius()
    low, high = bounds(mean, radius)
    return Comparison(
        verdict=result,
        games=state.blocks * spec.players,
        margin=mean,
        margin_low=low,
        margin_high=high,
        tolerance=tolerance,
        new=spec.bots[new].name,
        old=spec.bots[old].name,
        game=spec.game,
        players=spec.players,
        seed=spec.seed,
        faults={bot.name: t.faults for bot, t in zip(spec.bots, state.tally.totals, strict=True)},
        benched=[spec.bots[bot].name for bot in state.benched],
    )
