"""Fills the records of a batch from the tables of a game and the layout of its arrays."""

from collections.abc import Mapping, Sequence
from inspect import get_annotations
from typing import NamedTuple

import numpy as np

from cardcore.engine.rules import Rules
from cardcore.model.moves import Move
from cardcore.model.tables import NEXT_DEALERS, GameTables
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.batch import records
from cardcore.simulation.kernel.batch.records import DECLARE, NOWHERE, Batch, Numbering, Setup
from cardcore.simulation.kernel.jit import Record
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord
from cardcore.simulation.kernel.setup.rules import KernelRules


class ArrayLayout(NamedTuple):
    """Describes where the pieces of an observation are, and how the actions are numbered."""

    pieces: Mapping[str, tuple[int, Sequence[str]]]
    """Each piece's offset and labels, by name."""
    actions: Mapping[Move, int]
    most: int
    """The most tricks that the observation has room for."""
    total_scale: int

    def places(self, *names: str) -> dict[str, int]:
        """Return each label's index in the observation, for all the labels of these pieces."""
        found = [self.pieces[name] for name in names if name in self.pieces]
        return {label: at for start, labels in found for at, label in enumerate(labels, start)}

    def offsets(self, name: str) -> dict[str, int]:
        """Return each label's index within a piece."""
        return {label: at for at, label in enumerate(self.pieces.get(name, (0, ()))[1])}


def new_batch(
    rules: Rules,
    kinds: Sequence[KernelRules],
    game: GameTables | None,
    arrays: ArrayLayout,
    size: int,
) -> Batch:
    """Return a batch in which no game has begun.

    `kinds` holds the rules of each distinct deal, in schedule order. If `game` is None, the caller
    must score and begin the deals.
    """
    players = rules.players
    batch = Batch(
        Setup.new(),
        records.Buffers.new(),
        records.TablePlaces.new(),
        records.SeatPlaces.zeros(players),
        records.ScheduledDeal.zeros(len(rules.deals)),
        RulesRecord.zeros(len(kinds)),
        Numbering.zeros(len(kinds)),
        records.Match.zeros(size),
        records.GameCourse.zeros(size),
        StateRecord.zeros(size),
        records.Seat.zeros(size * players).reshape(size, players),
        records.Account.zeros(size * players).reshape(size, players),
        np.zeros((size, players, layout.BITS, players + 1), np.int8),
    )
    for number, kind in enumerate(kinds):
        batch.rules[number] = kind.record
        _number_moves(batch.numberings[number], kind, arrays)
    batch.setup.followed, game = game is None, game or GameTables()
    _set_cards(batch.setup, kinds[0], arrays)
    _set_places(batch, kinds[0], arrays)
    _set_game(batch.setup, game, kinds[0])
    _set_schedule(batch, rules, kinds, game)
    return batch


def _found(places: Mapping[str, int], labels: Sequence[object]) -> list[int]:
    return [places.get(str(label), NOWHERE) for label in labels]


def _number_moves(numbering: Numbering, kind: KernelRules, arrays: ArrayLayout) -> None:
    numbering.action[:] = numbering.word[:] = NOWHERE
    for question, answers in {**kind.answers, DECLARE: kind.calls}.items():
        numbering.action[question, : len(answers)] = [
            arrays.actions.get(answer, NOWHERE) for answer in answers
        ]
        if records.ALOUD >> question & 1:
            numbering.word[question, : len(answers)] = _found(arrays.offsets("word 0"), answers)
    bids = [contract.move for contract in kind.tables.contracts]
    numbering.contract[: len(bids)] = _found(arrays.offsets("contract"), bids)
    for step in range(kind.record.players):
        places = arrays.places(f"call {step}", f"own call {step}", f"special call {step}")
        numbering.by_call[step, : len(kind.calls)] = _found(places, kind.calls)


def _set_cards(setup: Setup, kind: KernelRules, arrays: ArrayLayout) -> None:
    setup.players, setup.most = kind.record.players, arrays.most
    setup.total_scale = arrays.total_scale
    for card, bits in kind.bits.items():
        setup.column[bits] = column = arrays.actions[card]
        setup.twins[column], setup.copies[column] = kind.mask([card]), len(bits)


def _set_starts(record: Record, arrays: ArrayLayout, ending: str = "") -> None:
    for field, kind in get_annotations(type(record)).items():
        if kind is int:
            piece = arrays.pieces.get(field.replace("_", " ") + ending)
            setattr(record, field, piece[0] if piece else NOWHERE)


def _set_places(batch: Batch, kind: KernelRules, arrays: ArrayLayout) -> None:
    _set_starts(batch.places, arrays)
    questions = [*layout.QUESTIONS, "", "call"]
    suits = [*kind.suits, *[""] * (layout.TRUMPS - len(kind.suits))]
    batch.places.by_question[:] = _found(arrays.places("question", "own question"), questions)
    batch.places.by_trump[:] = _found(arrays.places("trump", "own trump", "special trump"), suits)
    for step, own in enumerate(batch.seat_places):
        _set_starts(own, arrays, f" {step}")
        voids = arrays.places(f"voids {step}", f"own voids {step}", f"special voids {step}")
        own.by_void[:] = _found(voids, suits)


def _set_game(setup: Setup, game: GameTables, kind: KernelRules) -> None:
    for name in "first_dealer", "most_cuts", "scheduled", "target", "floor", "play_on", "max_deals":
        setattr(setup, name, getattr(game, name))
    setup.heights[: len(kind.cards)] = [game.heights.get(card, 0) for card in kind.cards]
    setup.next_dealer = NEXT_DEALERS.index(game.next_dealer)
    setup.streak_length, setup.streak_made, setup.streak_missed = game.streak
    setup.set_bonus, setup.set_best_deal = game.clean_set
    setup.bag_limit, setup.bag_penalty = game.bags


def _cards_needed(kind: KernelRules) -> int:
    tables, record = kind.tables, kind.record
    if tables.first_to_draw is not None or "turn-up" in tables.if_turned.values():
        return record.deck_size
    return min(record.hand_size * record.players + tables.kitty_size + 1, record.deck_size)


def _set_schedule(
    batch: Batch, rules: Rules, kinds: Sequence[KernelRules], game: GameTables
) -> None:
    numbers = {deal: number for number, deal in enumerate(dict.fromkeys(rules.deals))}
    batch.setup.has_extra_deal = rules.deals[-1].segment.extra
    for place, (plan, deal) in enumerate(zip(batch.schedule, rules.deals, strict=True)):
        plan.kind, plan.cards_needed = numbers[deal], _cards_needed(kinds[numbers[deal]])
        plan.counts_for_streak = game.streak[0] > 0 and deal.hand_size in game.streak_hands
        plan.starts_set = place == deal.numbers[0]
        plan.ends_set = place == deal.numbers[-1] and not deal.segment.extra
