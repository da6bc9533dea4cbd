"""Tournaments with made-up scores, which exercise the real schedule and statistics quickly."""

from cardcore_tournaments.league.play.schedule import Field, Schedule
from cardcore_tournaments.planning.run_spec import Entry, RunSpec
from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.rating.anchored import fit
from cardcore_tournaments.rating.meetings import Meetings
from cardcore_tournaments.rating.outcomes import Summary
from cardcore_tournaments.rating.run_state import RunState


def spec(bots, players=4, schedule="balanced", seed=1, sides=None):
    return RunSpec(
        game="made up",
        players=players,
        seed=seed,
        rules={},
        description=[],
        sides=sides or tuple((seat,) for seat in range(players)),
        lowest_wins=False,
        clockwise=True,
        bots=tuple(Entry(f"{bot:04}", "plugin", "", "", "", {}) for bot in range(bots)),
        schedule=schedule,
        featured=(0,) if schedule == "gauntlet" else (),
    )


def summary(table, totals):
    zeros = [0] * len(table)
    return Summary(table, totals, [zeros] * len(table), zeros, zeros, zeros, zeros)


def play(state, blocks, score):
    """Go on to `blocks` blocks. `score(bot)` draws one game's total."""
    while state.blocks < blocks:
        period = state.period
        for table in tables(state.spec, period, state.blocks):
            state.add_summary(summary(table, [[score(bot) for bot in table] for _ in table]))
            if state.blocks == blocks or state.period is not period:
                break
    return state


def tournament(strengths, blocks, rng, noise=10, **options):
    state = RunState(spec(len(strengths), **options), list)
    return play(state, blocks, lambda bot: round(rng.gauss(strengths[bot], noise)))


class Term:
    """One event of a league. Versions 0 and 1 are the anchors, and strengths are in points."""

    def __init__(self, rng, sides=4, gap=50):
        self.rng, self.sides, self.seed = rng, sides, rng.getrandbits(32)
        self.points, self.noises = [0, gap], [12, 8]
        self.groups, self.scores = [], []

    def enter(self, strength):
        """A new version, with a noise of its own."""
        self.points.append(strength * self.points[1] / 100)
        self.noises.append(self.rng.uniform(5, 15))
        return len(self.points) - 1

    def play(self, versions, blocks, anchors=(0, 1)):
        field = Field([*anchors, *versions], anchors)
        for group in Schedule(field, self.sides, self.seed, [*self.groups]).groups(blocks):
            luck = self.rng.gauss(0, 30)
            self.groups.append(group)
            self.scores.append(
                [self.rng.gauss(self.points[v] + luck, self.noises[v]) for v in group]
            )

    def design(self):
        meetings = Meetings(self.sides)
        for group, scores in zip(self.groups, self.scores, strict=True):
            margins = [own - (sum(scores) - own) / (len(group) - 1) for own in scores]
            meetings.add([[bot] for bot in group], dict(zip(group, margins, strict=True)))
        return meetings.design(len(self.points))

    def fit(self, anchors=((0,), (1,))):
        return fit(self.design(), anchors)

    def covered(self, strengths, versions):
        truths = ((strengths[v], 100 * self.points[v] / self.points[1]) for v in versions)
        return [own.low <= truth <= own.high for own, truth in truths]


def improving_class(rng, size, weeks, blocks, sides=4):
    """Gives the term after each week. Version 2 never changes, while all the others improve."""
    term = Term(rng, sides)
    steady = term.enter(40)
    for week in range(weeks):
        others = [term.enter(rng.gauss(20 + 100 * week / weeks, 20)) for _ in range(size - 1)]
        term.play([steady, *others], blocks)
        yield term
