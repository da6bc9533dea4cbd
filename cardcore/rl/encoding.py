"""Turns views into arrays, and numbers moves. docs/learning.md gives the layouts."""

import random
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardcore.engine.bot import Bot
from cardcore.engine.referee import play_game
from cardcore.engine.rules import Rules
from cardcore.engine.state import State
from cardcore.engine.trick_play import TrickPlay
from cardcore.engine.view import View
from cardcore.loading.game import at_every_table
from cardcore.model.cards import Suit
from cardcore.model.errors import InputError
from cardcore.model.moves import Move, action_name, number_moves
from cardcore.rl import standard
from cardcore.rl.auctions import for_auctions
from cardcore.rl.further import Survey
from cardcore.rl.pieces import Piece
from cardcore.rl.writers import PlayTally, Sight, Writer, by_action, write_all
from cardcore.simulation.tables import tables_of

Observation = dict[str, NDArray[Any]]
_TRIAL_GAMES, _TRIAL_DEALS = 3, 60
_SURVEYED_GAMES, _SURVEYED_VIEWS = 20, 500


def _trial_rules(rules: Rules) -> Rules:
    """Return the rules for random trial games.

    A game with an auction is cut short, because random bids fail and never reach the target.
    """
    phases = (phase for deal in rules.deals for phase in deal.phases)
    # A plugin's own auction is not cut short, because trained policies depend on the pieces that
    # whole games produce.
    if not any(phase.replaceable and "auction" in phase.questions for phase in phases):
        return rules
    return replace(rules, game_over=lambda past: len(past) >= _TRIAL_DEALS or rules.game_over(past))


def _most_tricks(rules: Rules) -> int:
    if any(deal.after_trick for deal in rules.deals):
        return len(rules.deck.cards) // rules.players
    return max(deal.hand_size for deal in rules.deals)


@lru_cache(maxsize=32)
def _most_unnamed(rules: Rules, named: frozenset[Move]) -> int:
    """Return the most undeclared legal moves that any question had in a few random games."""
    most = 0

    class MoveCounter(Bot):
        """Plays at random, and counts the undeclared legal moves."""

        def choose(self, view: View) -> Any:
            nonlocal most
            most = max(most, sum(action_name(move) not in named for move in view.legal))
            return self.rng.choice(view.legal)

        bid = play = choose

    # The moves of basic deals all have numbers.
    tables = (tables_of(rules, deal) for deal in dict.fromkeys(rules.deals))
    is_basic = all(not isinstance(t, str) and t.is_basic and not t.settled_at for t in tables)
    for seed in range(0 if is_basic else _TRIAL_GAMES):
        play_game(_trial_rules(rules), [MoveCounter] * rules.players, seed)
    return most


def _trial_views(rules: Rules) -> Iterator[View]:
    """Yield views from a few random games, which are the same in every process."""
    views: list[View] = []
    for seed in range(_SURVEYED_GAMES):
        state, rng = State(_trial_rules(rules), seed), random.Random(seed)
        while not state.over:
            state.next_deal()
            while state.legal:
                views.append(state.view(state.actor))
                # The legal moves may come from a set, whose order differs between processes.
                moves = sorted(state.legal, key=str)
                state.apply(moves[int(rng.random() * len(moves))])
        if len(views) > 4 * _SURVEYED_VIEWS:
            break
    # Reading views costs more than playing, so sample them. The first view of each question is the
    # most likely to show something new.
    asked, rng = None, random.Random(0)
    for view in views:
        if (view.phase, view.question) != asked or rng.random() * len(views) < _SURVEYED_VIEWS:
            yield view
        asked = view.phase, view.question


def _keeps_to_standard(part: Any) -> bool:
    """Return whether a phase or hook declares that the standard pieces cover all that it reveals.

    An inherited declaration does not count, since a subclass may reveal more.
    """
    own = {*vars(type(part)), *getattr(part, "__dict__", ())}
    if "standard_observations" in own:
        return bool(part.standard_observations)
    return type(part) is TrickPlay


class Encoding:
    """Numbers the moves of a game, and turns its views into arrays. Seats count from the viewer.

    Layout 1 has room for one table size, and layout 2 for all that the game allows.
    """

    def __init__(self, rules: Rules, layout: int = 1) -> None:
        if layout not in (1, 2):
            raise InputError(f"There is no layout {layout!r} of observations. Choose 1 or 2.")
        self.rules, self.layout = rules, layout
        tables = [rules] if layout == 1 else at_every_table(rules)
        deals = [deal for table in tables for deal in table.deals]
        self.seats = max(table.players for table in tables)
        self.most = max(map(_most_tricks, tables))
        """The most tricks that a deal can have."""
        self.highest = max(t.deck.cards.count(card) for t in tables for card in t.deck.ranking)
        """The upper bound of every value in an observation."""
        self.cards = sorted({card for table in tables for card in table.deck.cards})
        suits = [*dict.fromkeys(s for t in tables for s in t.deck.suits if s not in [*Suit])]
        declared = [item for d in deals for p in d.phases for item in p.questions.items()]
        answers = [move for _, moves in declared for move in moves]
        self.actions = number_moves(self.cards, self.most, answers, suits)
        # Moves that no phase declares get the following actions, by their index among the legal
        # moves.
        self.named = len(self.actions)
        self.size = self.named + 4 * max(_most_unnamed(t, frozenset(self.actions)) for t in tables)

        room = standard.Room(self.seats, self.most, self.cards, [*self.actions], declared)
        extended = bool(room.own_questions) or any(d.after_trick or d.hand_sizes for d in deals)
        parts = [part for d in deals for part in (*d.phases, *d.after_card, *d.after_trick)]
        self.is_open = self.size > self.named or not all(map(_keeps_to_standard, parts))
        """Whether the game may tell a seat more than the standard pieces hold."""
        planes, numbers = standard.planes_beyond_tricks(room), standard.numbers_beyond_tricks(room)
        writers = standard.planes(room) + planes * extended
        writers += standard.numbers(room, layout) + numbers * extended
        # The remaining pieces come last, so that they shift no standard piece.
        if suits:
            writers += standard.for_own_suits(room, suits)
        if self.is_open:
            writers += (planes + numbers) * (not extended)
            writers += Survey(room, (v for t in tables for v in _trial_views(t))).writers()
        else:
            trumps = [*dict.fromkeys(s for t in tables for s in t.deck.other_trumps)]
            writers += standard.for_special_cards(room, trumps) + for_auctions(room)
        self._lay_out(writers)

    def _lay_out(self, writers: list[Writer]) -> None:
        self.pieces: dict[str, Piece] = {}
        self.features = 0
        players, starts = self.rules.players, dict[Any, list[int]]()
        for name, labels, write, rows, step in writers:
            where = slice(self.features, self.features + rows * len(labels))
            shape = (rows, len(labels)) if rows > 1 else (len(labels),)
            self.pieces[name], self.features = Piece(where, shape, (*map(str, labels),)), where.stop
            # The pieces of a seat that is not at this table stay zero.
            if step < players:
                starts.setdefault(write, [where.start] * players)[step] = where.start
        self._writers = [
            [
                (write, {(viewer + step) % players: start for step, start in enumerate(own)})
                for write, own in starts.items()
            ]
            for viewer in range(players)
        ]
        """For each viewer, the writer functions, each with the offset of its piece for each
        seat.
        """

    def __reduce__(self) -> tuple[Any, ...]:
        # The writers are closures, which do not pickle.
        return encoding_of, (self.rules, self.layout)

    def options(self, view: View) -> dict[int, Move]:
        """Return a dict from actions to the legal moves."""
        options = by_action(self.actions, view.legal)
        return self._options_with_unnamed(view) if options is None else options

    def _options_with_unnamed(self, view: View) -> dict[int, Move]:
        spare = iter(range(self.named, self.size))
        numbered = [
            (self.actions[name] if (name := action_name(m)) in self.actions else next(spare, -1), m)
            for m in view.legal
        ]
        options = dict(numbered)
        if -1 in options:
            del options[-1]
            news = (
                f"In {self.rules.name}, the question '{view.question}' has more answers than the "
                f"{self.size - self.named} actions reserved for undeclared answers, so some "
                "cannot be chosen. List its answers in the phase's 'questions'."
            )
            if not options:
                raise InputError(news)
            warnings.warn(news, RuntimeWarning, 3)
        return options

    def move(self, view: View, action: Any) -> Move:
        options = self.options(view)
        if action is None or int(action) not in options:
            raise InputError(f"The action {action} is masked; allowed: {sorted(options)}.")
        return options[int(action)]

    def observe(self, view: View) -> Observation:
        values, mask = np.empty(self.features, np.float32), np.empty(self.size, np.int8)
        self.write(view, values, mask)
        return {"observation": values, "action_mask": mask}

    def write(self, view: View, values: NDArray[np.float32], mask: NDArray[Any]) -> None:
        """Overwrite these arrays with the observation and the action mask."""
        self.write_pieces(view, values)
        mask.fill(0)
        mask[[*self.options(view)]] = 1

    def write_pieces(
        self, view: View, values: NDArray[np.float32], tally: PlayTally | None = None
    ) -> None:
        """Overwrite an array with the observation. Reusing one `tally` for a game saves time."""
        values.fill(0)
        # Setting a single value is several times quicker in a memoryview than in an array.
        write_all(self._writers[view.seat], Sight(view, tally), values.data)
        if self.is_open:
            # A card that is taken back can be played more often than the deck has copies of it.
            np.minimum(values, self.highest, out=values)


@lru_cache(maxsize=32)
def encoding_of(rules: Rules, layout: int) -> Encoding:
    return Encoding(rules, layout)
