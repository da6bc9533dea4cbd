"""Asks the basic networks about a view."""

from cardcore import View
from cardcore.simulation.kernel import EncodedView, KernelRules
from cardcore.simulation.kernel.primitives import BID, PLAY, Ints, Records
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.basic.shortlist import (
    BID_TEMPERATURE,
    PLAY_TEMPERATURE,
    Rating,
    choose_in_each,
    rate,
)
from cardcore_bots.search.networks.basic.targets import targets_of
from cardcore_bots.search.networks.weights import BasicWeights

# This is enough to rank a card behind the card that dominates it, and too small to display.
_SLIGHT = 1e-4


def policy_for(rules: KernelRules, weights: BasicWeights) -> Scorer:
    return Scorer(rules.record, targets_of(rules)[0], weights.small)


def rated(encoded: EncodedView, weights: BasicWeights, to_pass: int = 0) -> Rating:
    """Rate the moves of a view. `to_pass` is the number of cards still to pick for a pass."""
    rating = Rating.new()
    if to_pass:
        rating.work.to_pass, rating.work.pass_step = to_pass, encoded.view.notes["pass_step"]
    rate(policy_for(encoded.rules, weights), weights.large, encoded.known, rating)
    return rating


def shortfalls(encoded: EncodedView, rating: Rating) -> dict[int, float]:
    """Return each legal kernel move's value in points, relative to the best."""
    shortlist, found, scale = rating.shortlist, rating.found, targets_of(encoded.rules)[1]
    size = shortlist.size
    listed = dict(
        zip(shortlist.moves[:size].tolist(), shortlist.values[:size].tolist(), strict=True)
    )
    moves, logits = rating.work.moves[:found].tolist(), rating.work.values[:found].tolist()
    best, worst, top = max(listed.values()), min(listed.values()), max(logits)
    temperature = BID_TEMPERATURE if encoded.view.question == "bid" else PLAY_TEMPERATURE
    values = {}
    for place, stand_in in enumerate(rating.work.stand_ins[:found].tolist()):
        if (value := listed.get(moves[stand_in])) is None:
            value = min(best + temperature * (logits[stand_in] - top), worst - _SLIGHT)
        values[moves[place]] = (value - best) * scale - _SLIGHT * (place - stand_in)
    return values


class BasicGuide:
    """Rates bids and plays by the small and the large networks. See `Guide`."""

    def __init__(self, rules: KernelRules, weights: BasicWeights) -> None:
        self.rules, self.weights = rules, weights
        self.player, self.scale = policy_for(rules, weights), targets_of(rules)[1]
        tables = rules.tables
        can_bid = not (tables.has_late_steps or "hide" in tables.steps)
        self.questions = (BID, PLAY) if can_bid else (PLAY,)
        trumps = tables.trump, tables.fallback, *tables.if_turned.values()
        is_chosen = any(rule.endswith("chooses") for rule in trumps)
        self.answers_all = can_bid and not (is_chosen or any(tables.pass_steps))

    def knows(self, encoded: EncodedView) -> bool:
        view = encoded.view
        is_usual = not view.sitting_out and view.sides == view.rules.sides
        return is_usual and encoded.only_bids_and_play_follow

    @staticmethod
    def _can_rate(view: View) -> bool:
        """Return whether the networks can rate this view. They cannot if the hand is unseen."""
        return view.question == "call" or (view.question in ("bid", "play") and bool(view.hand))

    def lags(self, encoded: EncodedView) -> tuple[dict[int, float], set[int]]:
        if not self._can_rate(encoded.view):
            return {}, set()
        rating = rated(encoded, self.weights)
        distinct = rating.work.moves[rating.work.stand_ins[: rating.found]]
        return shortfalls(encoded, rating), {*distinct.tolist()}

    def best(self, encoded: EncodedView) -> int | None:
        if not self._can_rate(encoded.view):
            return None
        return rate(self.player, self.weights.large, encoded.known, Rating.new())

    def choose_in_each(self, states: Records, rows: Ints, moves: Ints) -> None:
        choose_in_each(self.player, self.weights.large, states, rows, Rating.new(), moves)
