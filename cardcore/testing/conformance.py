"""The conformance kit: checks that any game, built in or not, must pass."""

from __future__ import annotations

import json
import pickle
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from cardcore.engine.bot import Bot
from cardcore.engine.record import GameRecord
from cardcore.engine.referee import play_game
from cardcore.engine.rules import Rules
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.loading.game import Game
from cardcore.model.cards import Card
from cardcore.model.moves import Combination, Move, action_name, cards_of
from cardcore.testing.leaks import find_leak
from cardcore.testing.observations import find_unobserved
from cardcore.testing.truth import false_belief, false_sample, piles_of

_MOST_MOVES = 100_000
_LEAK = (
    "changing hidden cards must leave a view unchanged, but it changed '{}'. If a phase reveals "
    "that on purpose, name it in the phase's `reveals`. For a secret partner, use `call_partners`"
)
_UNOBSERVED = "different facts must give different observations, but they leave out {}"


class _Endless(KeyboardInterrupt):
    """Stops a deal that does not end. The referee would catch any other kind of exception."""


class _Recorder(Bot):
    """Plays at random, and records every view."""

    def __init__(self, views: list[View]) -> None:
        self.views, self.deal_began = views, 0

    def choose(self, view: View) -> Any:
        self.views.append(view)
        if len(self.views) - self.deal_began > _MOST_MOVES:
            raise _Endless
        return self.rng.choice(view.legal)

    bid = play = choose

    def deal_ended(self, result: object) -> None:
        self.deal_began = len(self.views)


def _require(holds: object, rule: str, state: State | None = None) -> None:
    # An `assert` statement would be removed under `python -O`.
    if not holds:
        where = f" (deal {len(state.history) + 1}, question '{state.question}')" if state else ""
        raise AssertionError(f"{rule}{where}")


def check_game(game: Game, games: int = 2, seed: int = 0) -> None:
    """Run `check_rules` at every table size. Raise AssertionError at the first failed check."""
    for players in game.table_sizes:
        check_rules(game.rules(players), games, seed)


def check_rules(rules: Rules, games: int = 2, seed: int = 0, moves: int = 200) -> list[GameRecord]:
    """Play random games, check that they conform to the framework, and return their records.

    Raise AssertionError at the first failed check. The expensive checks run at about `moves`
    positions of each game.
    """
    return [_check_one(rules, seed + number, moves) for number in range(games)]


def _play(rules: Rules, seed: int, views: list[View]) -> GameRecord:
    try:
        return play_game(rules, [_Recorder(views) for _ in range(rules.players)], seed)
    except _Endless:
        raise AssertionError(f"a deal must end, but one passed {_MOST_MOVES:,} moves") from None


def _check_one(rules: Rules, seed: int, moves: int) -> GameRecord:
    views: list[View] = []
    record = _play(rules, seed, views)
    _require(not record.faults, f"a legal move must be accepted: {record.faults[:1]}")
    _require(record == _play(rules, seed, []), "the same seed must give the same game")
    _check_scores(rules, record)
    json.dumps(record.to_json())
    rng, asked, observed = random.Random(seed), set(), []
    steps: list[tuple[State, Move]] = []
    for kept, (state, move) in zip(views, record.replay(rules, seed), strict=True):
        steps = (
            [*steps, (state, move)]
            if steps and steps[0][0].history is state.history
            else [(state, move)]
        )
        _require(
            len({*map(str, state.legal)}) == len(state.legal), "moves must differ as text", state
        )
        # A position is likeliest to show a mistake when it is the first of its kind.
        novel = (kind := (state.phase, state.question, *state.notes(state.actor))) not in asked
        if novel or rng.random() * len(views) < moves:
            asked.add(kind)
            # The views come from the first playthrough, so this also checks that they are
            # immutable.
            _require(kept == state.view(state.actor), "the referee and the state must agree", state)
            _check_cards(state)
            _check_actions(state)
            _check_copy(state, move)
            for seat in [*range(rules.players)] * 3 if novel else [rng.randrange(rules.players)]:
                _check_view(steps, seat)
                leak = find_leak(steps, seat, rng)
                _require(not leak, _LEAK.format(leak), state)
            _check_sample(state, rng)
            if novel or len(steps) % 10 == 5:
                observed.append(state.copy())
    for state in observed:
        fact = find_unobserved(state, rng.choice(views), rng)
        _require(not fact, _UNOBSERVED.format(fact), state)
    for state, move in steps[-1:]:
        state.apply(move)
        _require(
            state.history[-1] == record.deals[len(state.history) - 1].result,
            "a replay must end as its game did",
        )
    return record


def _check_scores(rules: Rules, record: GameRecord) -> None:
    totals = [0] * rules.players
    for deal in record.deals:
        scores = deal.result.scores
        _require(len(scores) == rules.players, f"each seat must get a score, not {scores}")
        _require(
            all(type(score) is int for score in scores), f"scores must be integers, not {scores}"
        )
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        _require(tuple(totals) == deal.result.totals, "totals must be the sum of the scores")


def _check_cards(state: State) -> None:
    deck = Counter(state.rules.deck.cards)
    cards = Counter(card for pile in piles_of(state).values() for card in pile)
    _require(cards == deck, "no card may be in two places", state)
    held = Counter(state.hands[state.view(state.actor).acting_for])
    for move in state.legal:
        if isinstance(move, Combination) or (state.question == "play" and state.deal.play):
            _require(
                cards_of(move) and Counter(cards_of(move)) <= held,
                "only held cards may be played",
                state,
            )


def _check_actions(state: State) -> None:
    declared = state.deal.phases[state.phase].questions.get(state.question)
    if declared is not None:
        names = [action_name(move) for move in state.legal if not isinstance(move, Card)]
        _require(len({*names}) == len(names), "legal moves must differ in their `action`", state)
        _require({*names} <= {*declared}, "a phase's `questions` must list every answer", state)


def _everything(state: State) -> tuple[Any, ...]:
    views = [state.view(seat) for seat in range(state.rules.players)]
    # Compare as text, so that a list which a phase stored here cannot change along with its
    # snapshot.
    return views, repr((piles_of(state), state.sealed)), state.history


def _check_copy(state: State, move: Any) -> None:
    before, first, second = _everything(state), state.copy(), state.copy()
    first.apply(move)
    _require(_everything(state) == before, "a move on a copy must leave the original alone", state)
    second.apply(move)
    _require(_everything(first) == _everything(second), "a phase must be stateless", state)


def _contents(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, tuple | frozenset):
        for part in value:
            yield from _contents(part)


def _check_view(steps: Sequence[tuple[State, Move]], seat: int) -> None:
    """Check that this seat's view of the last state is true. `steps` is the deal so far."""
    state = steps[-1][0]
    view = state.view(seat)
    for part in _contents((view.legal, view.plays, view.to_beat, *view.notes.values())):
        _require(not isinstance(part, list | dict | set | State), "a view must be immutable", state)
    pickle.dumps((view.legal, view.notes))
    mistake = false_belief(view, state)
    _require(not mistake, mistake, state)
    ever_held = [{card for old, _ in steps for card in old.pile(s)} for s in range(view.players)]
    for played, held in zip(view.played, ever_held, strict=True):
        _require({*played} <= held, "`played` must say who played what", state)


def _check_sample(state: State, rng: random.Random) -> None:
    view = state.view(state.actor)
    sample = view.sample(rng)
    mistake = false_sample(view, sample)
    _require(not mistake, mistake, state)
    # A sample lacks the notes that only other seats were given, which a phase may need.
    if not state.sealed and all(state.notes(s) == view.notes for s in range(view.players)):
        for _ in range(_MOST_MOVES):
            if not sample.legal:
                return
            sample.apply(rng.choice(sample.legal))
