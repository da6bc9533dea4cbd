"""The loop that puts questions to bots and keeps the record."""

from __future__ import annotations

from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from time import perf_counter
from typing import Any

from cardcore.bot import Bot, listens, new_bot
from cardcore.cards import Card, Suit
from cardcore.deck import Deck
from cardcore.errors import InputError
from cardcore.faults import STAND_IN, Failure, legal_move
from cardcore.record import Choice, DealRecord, Fault, GameRecord
from cardcore.rules import Move, Rules
from cardcore.seeds import derive
from cardcore.state import State
from cardcore.tricks import Trick
from cardcore.view import View

_new = tuple.__new__
# A pulse is `step * SEATS + seat`, or IDLE while no bot runs. Step 0 is the constructors, and
# every later call to a seat's bot has a higher step than the one before.
SEATS, IDLE = 16, -1


def _explain(seat: int, error: BaseException) -> Failure:
    if isinstance(error, KeyboardInterrupt):
        raise error
    return Failure.of(error)


class Referee:
    """Plays one game. A bot's fault is recorded, and the first legal move is made for it.

    Given a `pulse`, it keeps `pulse[0]` up to date, so that another process can see which bot is
    running. `explain` turns what a seat's bot raised into its fault.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        pulse: MutableSequence[int] | None = None,
        explain: Callable[[int, BaseException], Failure] = _explain,
        timed: bool = False,
    ) -> None:
        self.explain = explain
        self.state = State(rules, seed)
        self.watched, self.timed = pulse is not None, timed
        self.pulse = [IDLE] if pulse is None else pulse
        self.bots: list[Bot] = [STAND_IN] * rules.players
        self.seconds = [0.0] * rules.players
        self.faults: list[Fault] = []
        self._step = 0
        self._answers = [0] * rules.players
        self._rounds = 0

    @property
    def decisions(self) -> list[int]:
        """How many moves each seat has made."""
        return [answers + self._rounds for answers in self._answers]

    def play(
        self, makers: Sequence[Callable[[], Bot]], decks: list[tuple[Card, ...]]
    ) -> GameRecord:
        """`decks` keeps the shuffles, so that games with one seed can share them."""
        state, pulse = self.state, self.pulse
        for seat, make in enumerate(makers):
            pulse[0] = seat
            try:
                self.bots[seat] = make()
            except BaseException as error:
                self._blame(seat, error)
        listeners = [seat for seat, bot in enumerate(self.bots) if listens(bot)]
        pulse[0] = IDLE
        deals: list[DealRecord] = []
        while not state.over:
            if len(decks) == len(deals):
                decks.append(state._next_cards())
            state.next_deal(decks[len(deals)])
            moves, choices = self._play_deal()
            result = state.history[-1]
            deals.append(_new(DealRecord, (result, state.dealt, tuple(moves), choices)))
            self._step += SEATS
            for seat in listeners:
                pulse[0] = self._step + seat
                try:
                    self.bots[seat].deal_ended(result)
                except BaseException as error:
                    self._blame(seat, error, told=True)
                pulse[0] = IDLE
        return GameRecord(tuple(deals), tuple(self.faults))

    def _blame(
        self, seat: int, error: BaseException, uncounted: int = 0, told: bool = False
    ) -> None:
        failure = self.explain(seat, error)
        deal, move = len(self.state.history) - told, sum(self.decisions) + uncounted
        self.faults.append(replace(failure.fault, seat=seat, deal=deal, move=move))
        if failure.fatal:
            self.bots[seat] = STAND_IN

    def _play_deal(self) -> tuple[list[Move], tuple[Choice, ...]]:
        state, bots, pulse, watched = self.state, self.bots, self.pulse, self.watched
        moves: list[Move] = []
        choices: tuple[Choice, ...] = ()
        move: Move
        while legal := state.legal:
            seat, question = state.actor, state.question
            if question == "play" and _is_plain(state):
                self._play_plain_tricks(moves)
                continue
            view = state.view(seat)
            if watched:
                self._step += SEATS
                pulse[0] = self._step + seat
            started = perf_counter() if self.timed else 0.0
            try:
                if question == "bid":
                    move = bots[seat].bid(view)
                else:
                    move = bots[seat].play(view) if question == "play" else bots[seat].choose(view)
                if started:
                    self.seconds[seat] += perf_counter() - started
                for option in legal:
                    if option is move:
                        break
                else:
                    move = legal_move(move, view)
            except BaseException as error:
                self._blame(seat, error)
                move = legal[0]
            pulse[0] = IDLE
            if question not in ("bid", "play"):
                choices += (Choice(seat, question, str(move)),)
                moves.append(str(move))
            else:
                moves.append(move)
            self._answers[seat] += 1
            state._advance(state, move)
        return moves, choices

    def _play_plain_tricks(self, moves: list[Move]) -> None:
        """`_play_deal` and `TrickPlay` rolled into one loop, at a third of their cost.

        Most of a tournament is spent here. The conformance kit holds it to the views and the
        results of the state machine itself.
        """
        state, bots, pulse, seconds = self.state, self.bots, self.pulse, self.seconds
        hands, contexts, phase, step = state.hands, state._contexts, state.phase, self._step
        question, turned, trump, bids = state.question, state.turned, state.trump, state.bids
        said, aside = state.announcement, state.aside
        leader, won, tricks = state.leader, state.won, state.tricks
        suit_of, strengths = _plain_tables(state.rules.deck, trump)
        seats = []
        for seat, hand in enumerate(hands):
            holding: list[list[Card]] = [[], [], [], [], []]
            for card in hand:
                holding[suit_of[card]].append(card)
            seats.append((seat, hand, holding, contexts[seat]))
        players = len(seats)
        seats += seats
        counts, rounds, earlier, watched = [*won], len(hands[0]), len(moves), self.watched
        timed = self.timed
        move: Any
        before = perf_counter()
        for _ in range(rounds):
            trick: tuple[Card, ...] = ()
            common = (question, turned, trump, bids, said, won, leader, (), aside, tricks, phase)
            # Nobody holds suit 4, so the leader is free.
            led = 4
            step += SEATS
            for seat, hand, holding, context in seats[leader : leader + players]:
                followers = holding[led]
                view = View()
                view._hand = held = tuple(hand)
                view._legal = tuple(followers) if followers else held
                view._seat = seat
                view._trick = trick
                view._common = common
                view._context = context
                if watched:
                    pulse[0] = step + seat
                try:
                    move = bots[seat].play(view)
                    if type(move) is not Card:
                        move = legal_move(move, view)
                    try:
                        (followers or holding[suit_of[move]]).remove(move)
                    except (ValueError, KeyError):
                        legal_move(move, view)
                except BaseException as error:
                    self._blame(seat, error, len(moves) - earlier + len(trick))
                    move = followers[0] if followers else hand[0]
                    holding[suit_of[move]].remove(move)
                    before = perf_counter()
                if timed:
                    # One reading of the clock serves two moves, so a bot pays for this loop too.
                    now = perf_counter()
                    seconds[seat] += now - before
                    before = now
                hand.remove(move)
                if not trick:
                    led = suit_of[move]
                    strength = strengths[led]
                    trick, best, winner = (move,), strength[move], seat
                    continue
                trick += (move,)
                if (power := strength[move]) > best:
                    best, winner = power, seat
            moves += trick
            tricks += (_new(Trick, (leader, trick, winner, ())),)
            counts[winner] += 1
            leader, won = winner, tuple(counts)
        pulse[0] = IDLE
        self._step = step
        self._rounds += rounds
        state.leader, state.won, state.tricks = leader, won, tricks
        state.end_phase()


def _is_plain(state: State) -> bool:
    play = state.deal.play
    return (
        play is state.deal.phases[state.phase]
        and play._plain
        and not (state.trick or state.visible)
        and len({*map(len, state.hands)}) == 1
    )


@lru_cache(maxsize=64)
def _plain_tables(deck: Deck, trump: Suit | None) -> tuple[dict[Card, int], list[dict[Card, int]]]:
    """Each card's suit as a number, and the strengths by suit led."""
    return (
        {card: number for number, suit in enumerate(deck.suits) for card in deck.suited(suit)},
        [dict(deck.strength(trump, suit)) for suit in deck.suits],
    )


def play_game(rules: Rules, bots: Sequence[Bot | type[Bot]], seed: int = 0) -> GameRecord:
    """Play one game in this process. `bots` holds a class or an instance for each seat."""
    if len(bots) != rules.players:
        raise InputError(f"These rules are for {rules.players} seats, but {len(bots)} bots came.")

    def seat_bot(seat: int) -> Bot:
        bot, own_seed = bots[seat], derive(seed, "bot", seat)
        if isinstance(bot, type):
            return new_bot(bot, own_seed)
        bot.rng.seed(own_seed)
        return bot

    return Referee(rules, seed).play([partial(seat_bot, seat) for seat in range(rules.players)], [])
