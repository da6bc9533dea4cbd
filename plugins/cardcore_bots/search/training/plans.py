"""Decides which networks are trained on which deals, and the weights that they start from."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cardcore import DealRules, Game, InputError, Rules
from cardcore.simulation.tables import search_path, tables_of
from cardcore_bots.search.networks.basic.doubts import doubt
from cardcore_bots.search.networks.index import SHIPPED_BASIC, SHIPPED_GENERAL, Repertoire
from cardcore_bots.search.networks.traits import distance
from cardcore_bots.search.networks.weights import (
    BasicWeights,
    GameWeights,
    Weights,
    load_weights,
    new_networks,
)
from cardcore_bots.search.training.basic import course as basic
from cardcore_bots.search.training.basic.self_play import Kind
from cardcore_bots.search.training.general import course as general
from cardcore_bots.search.training.general.course import Lesson


@dataclass
class Curriculum:
    """Lists the deals to train on, for the basic networks and for each game's general networks."""

    rounds: int
    seed: int
    all_general: bool
    kinds: list[Kind] = field(default_factory=list)
    lessons: list[tuple[str, list[Lesson]]] = field(default_factory=list)

    def _is_basic(self, rules: Rules, deal: DealRules) -> bool:
        tables = tables_of(rules, deal)
        if isinstance(tables, str) or self.all_general:
            return False
        return tables.is_basic and not doubt(rules, deal, tables)

    def add(self, game: Game, sizes: Sequence[int | None], share: float = 1) -> None:
        lessons, rng = list[Lesson](), random.Random(self.seed)
        for rules in map(game.rules, sizes):
            if all(isinstance(tables_of(rules, deal), str) for deal in rules.deals):
                why = search_path(rules)
                raise InputError(
                    f"The networks cannot play {game.name}, which does not run on the kernel. {why}"
                )
            usual = [deal for deal in rules.deals if self._is_basic(rules, deal)]
            self.kinds += basic.kinds_of(rules, usual, share / len(sizes))
            rest = [deal for deal in rules.deals if deal not in usual]
            lessons += general.lessons_of(rules, rest, self.rounds, rng)
        self.lessons += [(game.name, lessons)] * bool(lessons)

    def _first_basic(self, start: Weights, anew: str | None) -> BasicWeights:
        begun, weights = start.basic or load_weights(SHIPPED_BASIC).basic, BasicWeights.zeros()
        assert begun
        if anew != "all":
            weights.small[:] = begun.small
        if anew is None:
            weights.large[:] = begun.large
        return weights

    def follow(
        self, start: Weights, anew: str | None, threads: int
    ) -> Iterator[tuple[str, int, Weights]]:
        """Train, and after each round yield the networks' name, the rounds done and the weights.

        Networks in `start` that are not trained are kept unchanged.
        """
        weights = start
        if self.kinds:
            weights = start._replace(basic=(own := self._first_basic(start, anew)))
            rounds = basic.train(own, self.kinds, self.rounds, anew != "large", self.seed, threads)
            yield from (("the basic networks", done, weights) for done in rounds)
        for name, lessons in self.lessons:
            deals, networks = [lesson.traits for lesson in lessons], new_networks()
            if anew != "all":
                known = [*start.games, *load_weights(SHIPPED_GENERAL).games]
                networks[:] = _most_similar(known, lessons).networks
            others = [g for g in weights.games if any(d not in deals for d in g.repertoire.deals)]
            scales = general.teach(networks, lessons, self.rounds, self.seed, threads)
            for done, scale in enumerate(scales, 1):
                # The first networks that know a deal are the ones that play it.
                games = [GameWeights(Repertoire(name, scale, deals), networks), *others]
                yield name, done, (weights := weights._replace(games=games))


def _most_similar(known: Sequence[GameWeights], lessons: Sequence[Lesson]) -> GameWeights:
    def difference(game: GameWeights) -> int:
        deals = game.repertoire.deals
        return sum(min(distance(lesson.traits, deal) for deal in deals) for lesson in lessons)

    return min(known, key=difference)
