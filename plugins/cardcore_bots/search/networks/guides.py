"""Asks the networks about a view, whichever family they are of."""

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
        """What compiled code plays by."""

    @property
    def scale(self) -> float:
        """About the points that are at stake in such a deal."""

    @property
    def questions(self) -> Collection[int]:
        """Those that `choose_in_each` answers, as `best` would from a view."""

    @property
    def answers_all(self) -> bool:
        """Whether the deal has no others."""

    def knows(self, encoded: EncodedView) -> bool:
        """Whether the networks can play the rest of the deal from here."""

    def lags(self, encoded: EncodedView) -> tuple[dict[int, float], set[int]]:
        """The points by which each legal move is behind the best; and the moves for which no
        other stands in. Both are empty if the networks cannot tell."""

    def best(self, encoded: EncodedView) -> int | None:
        """The best of the moves that `lags` rates."""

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
    """Empty unless the networks can answer the view's question."""
    if not ((encoded := _known(guide, view, rng)) and (values := guide.lags(encoded)[0])):
        return {}
    answers, moves = encoded.options()
    # Of a card's calls, the best comes last, and so stays.
    pairs = zip(answers, map(values.__getitem__, moves.tolist()), strict=True)
    return dict(sorted(pairs, key=lambda pair: pair[1]))


def best_answer(guide: Guide, view: View, rng: random.Random) -> Any:
    """The best of `rate_answers`, found more quickly; None if there is none."""
    if view.question == "call":
        return next(reversed(rate_answers(guide, view, rng)), None)
    encoded = _known(guide, view, rng)
    move = guide.best(encoded) if encoded else None
    return None if not encoded or move is None else encoded.answer(move)


def warm_up(rules: Rules, evaluate: Callable[[View], object]) -> None:
    """Have each compiled function called once, by the first of each question and the last."""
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
