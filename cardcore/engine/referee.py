"""The game loop, which asks the bots for moves and records the game."""

from __future__ import annotations

from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import replace
from functools import partial
from operator import index
from time import perf_counter
from typing import Any, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from cardcore.engine.bot import Bot, listens, new_bot
from cardcore.engine.faults import STAND_IN, Failure, legal_move
from cardcore.engine.record import DealRecord, Fault, GameRecord
from cardcore.engine.rules import Rules
from cardcore.engine.state import State, next_cards
from cardcore.model.cards import Card
from cardcore.model.errors import InputError
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.moves import Move
from cardcore.model.seeds import derive

IDLE: Final = -1
"""The value of the turn marker while no bot is running.

Otherwise the marker is `step * MAX_PLAYERS + seat`. Step 0 is the constructors, and each later call
to a seat's bot has a higher step than the one before.
"""


def _explain(seat: int, error: BaseException) -> Failure:
    if isinstance(error, KeyboardInterrupt):
        raise error
    return Failure.of(error)


@mypyc_attr(serializable=True)
class Referee:
    """Plays one game. When a bot has a fault, it is recorded and the first legal move is made.

    `play` runs to the end of the game. To watch, or to move for some seats, use `step` and `move`.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        turn_marker: MutableSequence[int] | None = None,
        explain: Callable[[int, BaseException], Failure] = _explain,
        timed: bool = False,
        shuffles: list[tuple[Card, ...]] | None = None,
        keeps_events: bool = True,
    ) -> None:
        """Set up a game.

        `turn_marker[0]` lets another process see which bot is running. `explain` converts a bot's
        exception to a `Failure`. Games with the same seed can share a list of `shuffles`. If
        `keeps_events` is false, the record has only each deal's hands and result.
        """
        self.state = State(rules, seed)
        self.bots: list[Bot] = [STAND_IN] * rules.players
        self.seconds = [0.0] * rules.players
        self.decisions = [0] * rules.players
        """The number of moves that each seat has made."""
        self.faults: list[Fault] = []
        self._marker, self._step = turn_marker, 0
        self._explain, self._timed, self._keeps_events = explain, timed, keeps_events
        self._shuffles = [] if shuffles is None else shuffles
        self._listeners: list[int] = []
        self._deals: list[DealRecord] = []

    def seat(self, seat: int, make: Callable[[], Bot]) -> None:
        """Create the bot for a seat. Call this before the first deal."""
        self._mark(seat)
        try:
            self.bots[seat] = make()
        except BaseException as error:
            self._blame(seat, error)
        self._listeners += [seat] * listens(self.bots[seat])
        self._mark(None)

    def play(self) -> GameRecord:
        """Play to the end of the game, and return its record."""
        state = self.state
        while not state.over:
            if not state.legal:
                self._start_deal()
            self._ask_bots(once=False)
        return self._record(self.faults)

    def record(self) -> GameRecord:
        """Return the record of the finished deals, for a game that is abandoned before its end."""
        return self._record([fault for fault in self.faults if fault.deal < len(self._deals)])

    def _record(self, faults: list[Fault]) -> GameRecord:
        return GameRecord(tuple(self._deals), tuple(faults), len(self.state.rules.deck.cards))

    def step(self) -> Any:
        """Make and return the next bot's move.

        Between deals, start the next deal and return None.
        """
        if self.state.legal:
            return self._ask_bots(once=True)
        self._start_deal()
        return None

    def _ask_bots(self, once: bool) -> Any:
        """Let the bots move until the deal ends, or only `once`. Return the last move."""
        state, bots, marker, timed = self.state, self.bots, self._marker, self._timed
        decisions = self.decisions
        move: Any = None
        while legal := state.legal:
            seat = state.actor
            # If this were typed as `Bot`, mypyc would check the answers against the annotations.
            bot: Any = bots[seat]
            view = state._published_view(seat)
            if marker is not None:
                self._step += MAX_PLAYERS
                marker[0] = self._step + seat
            started = perf_counter() if timed else 0.0
            try:
                # This duplicates `answer`, to avoid a call into uncompiled code on every move.
                if state.question == "play":
                    given = bot.play(view)
                else:
                    given = bot.bid(view) if state.question == "bid" else bot.choose(view)
                if timed:
                    self.seconds[seat] += perf_counter() - started
                for move in legal:
                    if move is given:
                        break
                else:
                    move = legal_move(given, view)
            except BaseException as error:
                self._blame(seat, error)
                move = legal[0]
            if marker is not None:
                marker[0] = IDLE
            decisions[seat] = decisions[seat] + 1
            state._handler.carry_out(state, move)
            if not state.legal:
                self._end_deal()
            if once:
                break
        return move

    def move(self, move: Move) -> None:
        """Make a move from `state.legal` for the seat that is to move."""
        self.decisions[self.state.actor] += 1
        self.state.apply(move)
        if not self.state.legal:
            self._end_deal()

    def _start_deal(self) -> None:
        state, number = self.state, len(self._deals)
        if len(self._shuffles) == number:
            self._shuffles.append(next_cards(state))
        state.next_deal(self._shuffles[number])
        if not state.legal:
            self._end_deal()

    def _end_deal(self) -> None:
        state, result = self.state, self.state.history[-1]
        self._step += MAX_PLAYERS
        for seat in self._listeners:
            self._mark(seat)
            try:
                self.bots[seat].deal_ended(result)
            except BaseException as error:
                self._blame(seat, error)
            self._mark(None)
        events = state.events if self._keeps_events else ()
        self._deals.append(DealRecord(result, state.dealt, events))

    def _mark(self, seat: int | None) -> None:
        if self._marker:
            self._marker[0] = IDLE if seat is None else self._step + seat

    def _blame(self, seat: int, error: BaseException) -> None:
        fault = self._explain(seat, error).fault
        if fault.fatal:
            self.bots[seat] = STAND_IN
        # A bot that could not be created never took the stand-in's place.
        fatal = self.bots[seat] is STAND_IN
        deal, move = len(self._deals), sum(self.decisions)
        self.faults.append(replace(fault, seat=seat, deal=deal, move=move, fatal=fatal))


def play_game(rules: Rules, bots: Sequence[Bot | type[Bot]], seed: SupportsIndex = 0) -> GameRecord:
    """Play one game in this process, and return its record.

    `bots` holds a class or an instance for each seat. A bot's error or illegal move is recorded in
    the record's `faults`, rather than raised.
    """
    if len(bots) != rules.players:
        raise InputError(
            f"These rules need {rules.players} bots, one for each seat, not {len(bots)}."
        )

    def seat_bot(seat: int) -> Bot:
        bot, own_seed = bots[seat], derive(index(seed), "bot", seat)
        if isinstance(bot, type):
            return new_bot(bot, own_seed)
        bot.rng.seed(own_seed)
        return bot

    referee = Referee(rules, index(seed))
    for seat in range(rules.players):
        referee.seat(seat, partial(seat_bot, seat))
    return referee.play()
