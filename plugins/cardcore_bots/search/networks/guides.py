"""A common interface to both families of networks, for rating the moves of a view."""

import random
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any, Protocol

from cardcore import DealRules, Rules, State, View
from cardcore.simulation.kernel import EncodedView, KernelRules, encode_view, kernel_rules
from cardcore.simulation.kernel.primitives import Ints, Records
from cardcore_bots.search.networks.basic.ratings import BasicGuide
from cardcore_bots.search.networks.general.ratings import GeneralGuide
from cardcore_bots.search.networks.index import WeightsFile
from cardcore_bots.search.networks.playing import Player
from cardcore_bots.search.networks.trust import Source, source_for
from cardcore_bots.search.networks.weights import weights_in

_WARM_UP_DEALS = 5


class Guide(Protocol):
    """Rates the kernel's moves in one kind of deal."""

    @property
    def player(self) -> Player:
        """The networks and rules in the form that compiled code uses."""

    @property
    def scale(self) -> float:
        """Roughly the number of points at stake in such a deal."""

    @property
    def questions(self) -> Collection[int]:
        """The questions that `choose_in_each` answers, just as `best` would from a view."""

    @property
    def answers_all(self) -> bool:
        """Whether `questions` covers every question of the deal."""

    def knows(self, encoded: EncodedView) -> bool:
        """Return whether the networks can play the rest of the deal from here."""

    def lags(self, encoded: EncodedView) -> tuple[dict[int, float], set[int]]:
        """Return each legal move's value relative to the best, and the set of undominated moves.

        Both are empty if the networks do not apply.
        """

    def best(self, encoded: EncodedView) -> int | None:
        """Return the best of the moves that `lags` rates."""

    def choose_in_each(self, states: Records, rows: Ints, moves: Ints) -> None:
        """Set `moves[row]` to the best move in each `states[row]`."""


@lru_cache(maxsize=512)
def _guide(source: Source, rules: KernelRules) -> Guide:
    weights = weights_in(source.file)
    if source.game is not None:
        return GeneralGuide(rules, weights.games[source.game])
    assert weights.basic
    return BasicGuide(rules, weights.basic)


def guide_for(
    rules: Rules, deal: DealRules, file: WeightsFile, despite_doubt: bool = False
) -> Guide | None:
    source = source_for(rules, deal, file)
    if isinstance(source, str) or (source.doubt and not despite_doubt):
        return None
    own = kernel_rules(rules, deal)
    return _guide(source, own) if own else None


def _known(guide: Guide, view: View, rng: random.Random) -> EncodedView | None:
    encoded = encode_view(view, rng)
    return encoded if encoded and guide.knows(encoded) else None


def rate_answers(guide: Guide, view: View, rng: random.Random) -> dict[Any, float]:
    """Return each legal answer's value relative to the best, or {} if the networks do not apply."""
    if not ((encoded := _known(guide, view, rng)) and (values := guide.lags(encoded)[0])):
        return {}
    answers, moves = encoded.options()
    # Sort so that a card's best call comes last, and wins in the dict.
    pairs = zip(answers, map(values.__getitem__, moves.tolist()), strict=True)
    return dict(sorted(pairs, key=lambda pair: pair[1]))


def best_answer(guide: Guide, view: View, rng: random.Random) -> Any:
    """Return the best answer of `rate_answers` by a faster route, or None if there is none."""
    if view.question == "call":
        return next(reversed(rate_answers(guide, view, rng)), None)
    encoded = _known(guide, view, rng)
    move = guide.best(encoded) if encoded else None
    return None if not encoded or move is None else encoded.answer(move)


def warm_up(rules: Rules, evaluate: Callable[[View], object]) -> None:
    """Trigger compilation by evaluating sample views of each question."""
    if not any(kernel_rules(rules, deal) for deal in rules.deals):
        return
    views, rng, state = dict[str, View](), random.Random(0), State(rules)
    while not (state.over or "play" in views) and len(state.history) < _WARM_UP_DEALS:
        state.next_deal()
        while state.legal:
            view = views["last"] = state.view(state.actor)
            if view.hand and (len(view.legal) > 1 or view.question not in views):
                views.setdefault(view.question, view)
            state.apply(rng.choice(state.legal))
    for view in views.values():
        if encode_view(view, rng):
            evaluate(view)
