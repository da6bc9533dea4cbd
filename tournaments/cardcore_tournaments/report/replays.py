"""Games as the viewer steps through them."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cardcore import Card, InputError, Rules, State, load_game
from cardcore.cards import card_named
from cardcore.record import DealRecord
from cardcore_tournaments.results import Results, StoredGame
from cardcore_tournaments.text import printable
from cardcore_tournaments.transcript import in_suits

BUDGET = 2_500_000
# Preparing a replay takes far longer than counting a game.
_MOST_MOVES = 800_000


class Shelf:
    """Whole blocks, so that their rotations can be compared. Each is deflated, in base64."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.blocks: dict[int, str] = {}
        self._bytes = self._moves = 0
        self._rules: Rules | None = None
        with suppress(InputError):
            self._rules = load_game(results.config).rules(results.players)

    def add_all(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            self.add(block)

    def add(self, block: int, force: bool = False) -> None:
        if block in self.blocks or (
            not force and (self._bytes > BUDGET or self._moves > _MOST_MOVES)
        ):
            return
        games = [self._game(game) for game in self.results._read(block, block + 1)]
        text = json.dumps(games, separators=(",", ":"))
        self.blocks[block] = base64.b64encode(zlib.compress(text.encode())).decode()
        if not force:
            self._bytes += len(self.blocks[block])
            self._moves += sum(len(deal["steps"]) for game in games for deal in game["deals"])

    def _game(self, game: StoredGame) -> dict[str, Any]:
        steps = None
        if self._rules:
            with suppress(InputError):
                steps = _steps(game, self._rules, game.seed)
        deals = []
        for number, deal in enumerate(game.record.deals):
            result = deal.result
            deals.append(
                {
                    "cards": result.hand_size,
                    "dealer": result.dealer,
                    "dealt": [_words(hand, self._rules) for hand in deal.dealt],
                    "bids": result.bids,
                    "won": result.won,
                    "scores": result.scores,
                    "totals": result.totals,
                    "winners": [trick.winner for trick in result.tricks],
                    "steps": steps[number] if steps else _steps_without_rules(deal),
                }
            )
        faults = [[fault.move, fault.seat, fault.message] for fault in game.record.faults]
        return {"seats": [*map(printable, game.seats)], "deals": deals, "faults": faults}


def _words(cards: Iterable[Card], rules: Rules | None = None) -> str:
    return " ".join(map(str, in_suits(cards, rules)))


def _scene(state: State) -> dict[str, Any]:
    views = [state.view(seat) for seat in range(state.rules.players)]
    scene: dict[str, Any] = {
        "hands": [_words(hand, state.rules) for hand in state.hands],
        "trump": state.trump,
        "turned": state.turned and str(state.turned),
        "bids": state.bids,
        "call": state.announcement,
    }
    if state.visible is not None or any(any(view.shown) for view in views):
        # For each seat, the cards of each hand that it can see.
        scene["sees"] = [
            [
                _words(view.hand if owner == view.seat else cards)
                for owner, cards in enumerate(view.shown)
            ]
            for view in views
        ]
    return scene


def _steps(game: StoredGame, rules: Rules, seed: int) -> list[list[list[Any]]]:
    """A step is a seat, a question and an answer. A fourth item is the scene before it, where the
    viewer could not work that out from the cards played."""
    deals: list[list[list[Any]]] = [[] for _ in game.record.deals]
    for state, move in game.record.replay(rules, seed):
        steps = deals[len(state.history)]
        step: list[Any] = [state.actor, state.question, str(move)]
        if not (steps and state.deal.play and steps[-1][1] in ("play", "call")):
            step.append(_scene(state))
        steps.append(step)
    return deals


def _steps_without_rules(deal: DealRecord) -> list[list[Any]]:
    """If the game's plugin is gone, the record still shows the play, from after the bids."""
    result, players = deal.result, len(deal.dealt)
    steps: list[list[Any]] = []
    for trick in result.tricks:
        for place, card in enumerate(trick.cards):
            seat = (trick.leader + place) % players
            steps.append([seat, "play", str(card)])
            steps += [[seat, "call", call] for at, call in trick.calls if at == place]
    hands = [
        [card for s, asked, card in steps if s == seat and asked == "play"]
        for seat in range(players)
    ]
    scene = {
        "hands": [_words(map(card_named, hand)) for hand in hands],
        "trump": result.trump,
        "turned": result.turned and str(result.turned),
        "bids": result.bids,
        "call": result.announcement,
    }
    return [[*steps[0], scene], *steps[1:]] if steps else []
