"""The conformance kit: checks that any game, built in or not, must pass."""

from __future__ import annotations

import gc
import json
import pickle
import random
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from cardcore.bot import Bot
from cardcore.game import Game
from cardcore.position import position
from cardcore.record import GameRecord
from cardcore.referee import play_game
from cardcore.rules import Rules
from cardcore.state import State
from cardcore.view import View

__all__ = ["check_game", "check_rules", "position"]

_MOST_MOVES = 100_000


class _Endless(KeyboardInterrupt):
    """The one kind of exception that gets past the referee."""


class _Recorder(Bot):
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
    # Not `assert`, which -O removes.
    if not holds:
        where = f" (deal {len(state.history) + 1}, question '{state.question}')" if state else ""
        raise AssertionError(f"{rule}{where}")


def check_game(game: Game, games: int = 2, seed: int = 0) -> None:
    """Run `check_rules` at every table size."""
    for players in game.table_sizes:
        check_rules(game.rules(players), games, seed)


def check_rules(rules: Rules, games: int = 2, seed: int = 0, moves: int = 200) -> list[GameRecord]:
    """Play random games, and raise AssertionError at the first rule of the framework that breaks.

    The costly checks are made at about `moves` positions of each game.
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
    _require(record == _play(rules, seed, []), "one seed must give one game")
    _check_scores(rules, record)
    json.dumps(record.to_json())
    rng, state = random.Random(seed), None
    asked = set()
    for kept, (state, move) in zip(views, record.replay(rules, seed), strict=True):
        # Views were kept from the first playing, so this also shows that they never change.
        _require(kept == state.view(state.actor), "the referee and the state must agree", state)
        _require(
            len({*map(str, state.legal)}) == len(state.legal), "moves must differ as text", state
        )
        if state.question not in asked or rng.random() * len(views) < moves:
            asked.add(state.question)
            _check_cards(state)
            _check_copy(state, move)
            _check_secrets(state, rng.randrange(rules.players), rng)
            _check_secrets(state, state.actor, rng)
    if state is not None:
        results = tuple(deal.result for deal in record.deals)
        _require(state.history == results and state.over, "a replay must end as its game did")
    return record


def _check_scores(rules: Rules, record: GameRecord) -> None:
    totals = [0] * rules.players
    for deal in record.deals:
        scores = deal.result.scores
        _require(len(scores) == rules.players, f"each seat must get a score, not {scores}")
        _require(all(type(score) is int for score in scores), f"scores must be whole, not {scores}")
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        _require(tuple(totals) == deal.result.totals, "totals must be the sum of the scores")


def _check_cards(state: State) -> None:
    played = [card for trick in state.tricks for card in trick.cards]
    cards = Counter(
        [*played, *state.trick, *state.stock, *(c for hand in state.hands for c in hand)]
    )
    _require(cards <= Counter(state.rules.deck.cards), "no card may be in two places", state)
    if state.question == "play" and state.deal.play:
        _require(
            {*state.legal} <= {*state.hands[state.actor]}, "only held cards may be played", state
        )


def _everything(state: State) -> tuple[Any, ...]:
    views = [state.view(seat) for seat in range(state.rules.players)]
    # As text, so that a list which a phase put here cannot change along with its snapshot.
    return views, repr((state.hands, state.stock, state.sealed)), state.history


def _check_copy(state: State, move: Any) -> None:
    before, first, second = _everything(state), state.copy(), state.copy()
    first.apply(move)
    _require(_everything(state) == before, "a move on a copy must leave the original alone", state)
    second.apply(move)
    _require(_everything(first) == _everything(second), "a phase must keep nothing itself", state)


def _contents(value: object, rules: Rules) -> Iterator[object]:
    yield value
    if isinstance(value, View | tuple | frozenset):
        for part in gc.get_referents(value):
            if (
                part is not rules
                and not isinstance(part, type)
                and all(part is not d for d in rules.deals)
            ):
                yield from _contents(part, rules)


def _check_secrets(state: State, seat: int, rng: random.Random) -> None:
    view = state.view(seat)
    parts = view._parts()
    context = view._context._replace(history=())
    for part in _contents((*parts[:-1], context), state.rules):
        _require(not isinstance(part, list | dict | set | State), "a view must be immutable", state)
    pickle.dumps((view.legal, view.notes))
    known = [Counter(cards) for cards in view.shown]
    known[seat] |= Counter(view.hand)
    for owner, hand in enumerate(state.hands):
        _require(known[owner] <= Counter(hand), "a card shown in a hand must be there", state)
    # Deal the cards that this seat cannot see to other places.
    hidden = [
        [*(Counter(hand) - cards).elements()]
        for hand, cards in zip(state.hands, known, strict=True)
    ]
    stock = [*(Counter(state.stock) - Counter(view.aside)).elements()]
    pool = [card for cards in (*hidden, stock) for card in cards]
    _require(Counter(pool) <= Counter(view.unseen), "a hidden card must count as unseen", state)
    rng.shuffle(pool)
    other = state.copy()
    other.hands = [
        sorted([*cards.elements(), *(pool.pop() for _ in held)])
        for cards, held in zip(known, hidden, strict=True)
    ]
    other.stock, other.seed = (*view.aside, *pool), state.seed + 1
    _require(other.view(seat) == view, "changing hidden cards must leave a view unchanged", state)
    if not state.tricks and not state.trick:
        _check_dealt_secrets(state, seat, rng)


def _check_dealt_secrets(state: State, seat: int, rng: random.Random) -> None:
    """Deal again with the unseen cards swapped about: phases must not have leaked any of them."""
    deck = [*(card for hand in state.dealt for card in hand), *state.stock]

    def dealt_again(cards: list[Any]) -> State:
        again = state.copy()
        again.legal = ()
        again.next_deal(cards)
        return again

    first = dealt_again(deck)
    view = first.view(seat)
    seen = {*view.hand, *view.aside, *(card for cards in view.shown for card in cards)}
    places = [place for place, card in enumerate(deck) if card not in seen]
    swapped = list(deck)
    for place, source in zip(places, rng.sample(places, len(places)), strict=True):
        swapped[place] = deck[source]
    second = dealt_again(swapped)
    other = second.view(seat)
    same = other == view
    if (first.actor, first.leader) != (second.actor, second.leader):
        # Who begins may rightly depend on who holds what.
        told = attrgetter("hand", "shown", "aside", "turned", "trump", "notes")
        same = told(other) == told(view)
    _require(same, "changing hidden cards must leave a view unchanged", state)
