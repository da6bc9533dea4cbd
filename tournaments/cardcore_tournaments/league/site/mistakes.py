"""Screens the moves of a league's versions with a shipped bot, and groups the suspect ones by kind.

The screening is quick and noisy, so `confirming` checks a move again before a page shows it.
"""

import statistics
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardcore import Registry, Rules, View
from cardcore.engine.bot import new_bot
from cardcore.engine.view import with_legal
from cardcore.loading.registry import require_offer
from cardcore.model.seeds import derive
from cardcore_tournaments.league.site.mistake_kinds import kind_of
from cardcore_tournaments.report.faults import spoilt_deals
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun


class _Judge(NamedTuple):
    """Names a bot that screens moves, and says how far it is used and trusted."""

    name: str
    decisions: int
    """How many decisions of each version it screens over all events, in a class of 100. This is
    a count and not a time, so that the same games always give the same site."""
    noise: float
    """The cost up to which a move passes, in standard deviations of a deal's scores."""
    looks: Sequence[Mapping[str, Any]]
    """The bot's options for each look at a decision. The best of many noisy values seems better
    than it is, so a second look compares the first one's choice afresh."""
    skipped: Collection[str] = ()
    """The questions that it leaves alone, because its verdicts on them cannot be confirmed."""


_JUDGES = (
    # To evaluate a pass, `search` only tries the sets of cards that `policy` likes best.
    _Judge("policy", 800, 0.1, [{}], ["pass"]),
    _Judge("search", 16, 0.2, [{"samples": 8}, {"samples": 48}]),
)
_USUAL_CLASS, _MOST_FACTOR, _LEAST_DECISIONS = 100, 4, 10
_PROBED = 12
_COSTLIEST, _SAMPLE = 3, 6


class LocatedDecision(NamedTuple):
    """Holds a choice that a bot made, and its place in an event's games."""

    game: int
    deal: int
    seat: int
    move: int
    """How many moves the game had seen before this one."""
    view: View
    made: object


class Mistake(NamedTuple):
    """Holds a decision, the move that the judge prefers, and the difference in points."""

    decision: LocatedDecision
    better: object
    cost: float

    @property
    def seed(self) -> int:
        """A random number that depends only on the decision's place."""
        return derive("mistake", self.decision.game, self.decision.move)


@dataclass
class Suspects:
    """Counts a version's suspected mistakes of one kind, and holds a few of them."""

    count: int = 0
    cost: float = 0
    costliest: list[Mistake] = field(default_factory=list)
    sample: list[Mistake] = field(default_factory=list)
    """A random sample of them."""

    def add(self, mistake: Mistake) -> None:
        self.count += 1
        self.cost += mistake.cost
        self.costliest = sorted([*self.costliest, mistake], key=lambda m: -m.cost)[:_COSTLIEST]
        self.sample = sorted([*self.sample, mistake], key=lambda m: m.seed)[:_SAMPLE]


@dataclass
class Review:
    """Holds what a judge suspects in one version's moves in one event."""

    judge: str
    least_cost: float
    deviation: float
    """The standard deviation of a deal's scores, which makes different games comparable."""
    asked: int = 0
    priced: int = 0
    """How many of the decisions that it was asked about the judge could evaluate."""
    suspects: dict[str, Suspects] = field(default_factory=dict)
    """The suspected mistakes, by kind."""

    def add(self, decision: LocatedDecision, bots: Sequence[Any]) -> None:
        """Screen a decision. It is suspect if each of the bots in turn finds it costly."""
        self.asked += 1
        view = decision.view
        for bot in bots:
            values = {move: v for move, v in bot.evaluate(view).items() if move in view.legal}
            # Where there are very many legal moves, a judge may evaluate only some.
            if decision.made not in values:
                return
            better = max(values, key=values.__getitem__)
            if (cost := values[better] - values[decision.made]) <= self.least_cost:
                break
            view = with_legal(view, (decision.made, better))
        self.priced += 1
        if cost > self.least_cost:
            kind = kind_of(decision.view, decision.made, better)
            self.suspects.setdefault(kind, Suspects()).add(Mistake(decision, better, cost))

    def weight(self, cost: float) -> float:
        """Convert a total cost to one per decision, on a scale that all games share."""
        return cost / self.priced / self.deviation


def review_event(
    run: StoredRun, rules: Rules, blocks_of: dict[str, list[int]], events: int
) -> dict[str, Review]:
    """Screen the latest games of each bot in `blocks_of`. So many `events` share the effort."""
    blocks = sorted({block for own in blocks_of.values() for block in own}, reverse=True)
    if not blocks or not (found := _judge_for(run, rules, blocks[0])):
        return {}
    judge, bots = found
    factor = min(_USUAL_CLASS / len(blocks_of), _MOST_FACTOR)
    wanted = max(judge.decisions * factor / events, _LEAST_DECISIONS)
    latest = (game for block in blocks[:5] for game in run.games(block, block + 1))
    deviation = statistics.pstdev(
        s for g in latest for d in g.record.deals for s in d.result.scores
    )
    reviews = {
        name: Review(judge.name, judge.noise * deviation, deviation or 1) for name in blocks_of
    }
    waiting = {name: set(own) for name, own in blocks_of.items()}
    for block in blocks:
        if not any(block in own for own in waiting.values()):
            continue
        for game in run.games(block, block + 1):
            for name, decisions in _decisions(game, rules, waiting).items():
                review = reviews[name]
                fit = [own for own in decisions if own.view.question not in judge.skipped]
                for decision in _spread(fit, int(wanted) - review.asked):
                    review.add(decision, bots)
                if review.asked >= int(wanted):
                    del waiting[name]
    return reviews


def _judge_for(run: StoredRun, rules: Rules, block: int) -> tuple[_Judge, list[Any]] | None:
    """Return the quickest judge that can evaluate most of a game's moves, and its bots."""
    game = run.game(block * run.players)
    decisions = _spread([*_choices(game, rules, range(run.players))], _PROBED)
    for judge in _JUDGES:
        kind = require_offer(Registry(), "bot", judge.name).value
        bots: list[Any] = [new_bot(kind, seed, own) for seed, own in enumerate(judge.looks)]
        if 2 * sum(bool(bots[0].evaluate(own.view)) for own in decisions) > len(decisions):
            return judge, bots
    return None


def _spread(decisions: list[LocatedDecision], most: int) -> list[LocatedDecision]:
    """Pick decisions evenly through a game, because its first moves are unlike the rest."""
    if len(decisions) <= most:
        return decisions
    return [decisions[number * len(decisions) // most] for number in range(most)]


def _decisions(
    game: StoredGame, rules: Rules, names: Collection[str]
) -> dict[str, list[LocatedDecision]]:
    """Return each named bot's decisions, from the deals in which it made all its moves itself."""
    found: dict[str, list[LocatedDecision]] = {name: [] for name in game.seats if name in names}
    seats, spoilt = [s for s, n in enumerate(game.seats) if n in found], spoilt_deals(game.record)
    for decision in _choices(game, rules, seats) if seats else ():
        if (decision.deal, decision.seat) not in spoilt:
            found[game.seats[decision.seat]].append(decision)
    return found


def _choices(game: StoredGame, rules: Rules, seats: Collection[int]) -> Iterator[LocatedDecision]:
    for number, (state, move) in enumerate(game.record.replay(rules, game.seed)):
        if (seat := state.actor) in seats and len(state.legal) > 1:
            yield LocatedDecision(
                game.index, len(state.history), seat, number, state.view(seat), move
            )
