"""The one state machine behind tournaments, replays, search and human play."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import index
from typing import Any, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from cardcore.engine.draft import Draft
from cardcore.engine.facts import FACTS, Context, Facts, first_facts
from cardcore.engine.layout import Layout
from cardcore.engine.log import EventLog
from cardcore.engine.rules import DealResult, DealRules, Rules, Sides, deal_of
from cardcore.engine.view import View
from cardcore.model.cards import Card, Suit, suit_named
from cardcore.model.events import (
    Adjusted,
    Answered,
    Changed,
    Event,
    Exposed,
    Kept,
    Moved,
    Noted,
    Played,
    Shown,
    shared,
    storable,
)
from cardcore.model.moves import NO_TRUMP, Move, Play, cards_of
from cardcore.model.piles import (
    ASIDE,
    DISCARDS,
    PASSING,
    PLAYED,
    STOCK,
    TRICK,
    TURNED,
    UNDER_STOCK,
    WHOLE_STOCK,
    audience_of,
    audiences,
    holder_of,
)
from cardcore.model.seeds import shuffled
from cardcore.model.tricks import Position

Hands = tuple[tuple[Card, ...], ...]
# Given an empty tuple literal, mypyc would infer that the field is always empty.
_NO_MOVES: Final[tuple[Any, ...]] = ()
_FIELDS: Final = (
    *("rules", "seed", "totals", "history", "over", "deal", "dealer", "dealt", "sealed"),
    *("actor", "question", "legal", "trick", "_layout", "_draft", "_snapshot", "_shuffles"),
    *("_openly", "_answerer", "_answer", "_order", "_handler", "_masks"),
)


class Handler:
    """Applies the answer to the pending question.

    This base class passes it to the current phase.
    """

    def carry_out(self, state: State, move: Any) -> None:
        """Make a legal move, and publish all the resulting changes."""
        state._answerer, state._answer, state._handler = state.actor, move, BY_PHASE
        self.apply(state, move)
        state._publish()

    def apply(self, state: State, move: Any) -> None:
        state.deal.phases[state.phase].apply(state, move)


BY_PHASE: Final = Handler()


@mypyc_attr(serializable=True)
class State(Facts):
    """Holds a game in progress, including the hidden cards.

    `actor` is the seat to move, `question` is what it is asked, and `legal` lists its moves.
    `history` holds the results of the finished deals. This loop plays a whole game:

    while not state.over:
        state.next_deal()
        while state.legal:
            state.apply(state.legal[0])
    """

    __slots__ = _FIELDS

    def __init__(self, rules: Rules, seed: SupportsIndex = 0) -> None:
        self.rules = rules
        self.seed: Any = index(seed)
        self.totals: tuple[int, ...] = (0,) * rules.players
        self.history: tuple[DealResult, ...] = ()
        self.over = False
        self.dealer: int = integer_from(rules.first_dealer, _cuts(rules, self.seed))
        self._set_table(deal_of(rules, 0), ((),) * rules.players, ())

    def _set_table(self, deal: DealRules, dealt: Hands, stock: tuple[Card, ...]) -> None:
        rules, players = self.rules, len(dealt)
        self.deal: DealRules = deal
        self.dealt: Hands = dealt
        self.sealed: Any = ()
        self.actor: int = (self.dealer + 1) % players
        self.question: str = ""
        self.legal: tuple[Any, ...] = ()
        self.trick: tuple[Card, ...] = ()
        sizes = tuple(map(len, dealt))
        log = EventLog.empty(Context(rules, deal, self.dealer, self.totals, self.history, sizes))
        hands = [sorted(hand) for hand in dealt]
        self._layout: Layout = Layout(hands, {STOCK: stock}, audiences(deal.piles, players), log)
        self._draft: Draft | None = None
        self._snapshot: Facts = first_facts(players, self.actor)
        Facts.__init__(self, self._snapshot)
        self._shuffles: int = 0
        self._openly: bool = False
        # The seat whose answer is being applied and has not been recorded as an event, or -1.
        self._answerer: int = -1
        self._answer: Any = None
        # The seats of the unfinished trick, in order of play.
        self._order: tuple[int, ...] = ()
        self._handler: Handler = BY_PHASE
        # A bit mask for each suit of each hand, used while `PlainTricks` is the handler.
        self._masks: list[int] = []

    def next_deal(self, cards: Sequence[Card] | None = None) -> None:
        """Deal the next hands, and run the deal up to its first question.

        `cards` stacks the deck: seat 0's hand comes first, then seat 1's and so on, then the stock.
        Raise ValueError if the current deal is unfinished or the game is over.
        """
        if self.legal or self.over:
            raise ValueError("The game is over." if self.over else "This deal is not finished.")
        rules, players = self.rules, len(self.totals)
        if self.history:
            self.dealer = integer_from(rules.next_dealer, self.history[-1])
        deal, deck = deal_of(rules, len(self.history)), tuple(cards or next_cards(self))
        sizes = deal.hand_sizes or (deal.hand_size,) * players
        dealt, start = [], 0
        for seat in range(players):
            end = start + sizes[(seat - self.dealer) % players]
            dealt.append(deck[start:end])
            start = end
        self._set_table(deal, tuple(dealt), deck[start:])
        self.end_phase()
        self._publish()

    def apply(self, move: Move) -> None:
        """Make a move for the seat `actor`. Raise ValueError if the move is not in `legal`."""
        # Check identity first, which avoids comparing the move with each combination before it.
        for legal in self.legal:
            if legal is move:
                break
        else:
            if move not in self.legal:
                raise ValueError(f"{move!r} is not one of the legal moves {self.legal}")
            legal = self.legal[self.legal.index(move)]
        self._publish()
        self._handler.carry_out(self, legal)

    def view(self, seat: int) -> View:
        """Return an immutable view of what `seat` may know now."""
        self._publish()
        return self._published_view(seat)

    def _published_view(self, seat: int) -> View:
        layout = self._layout
        hand = tuple(layout.hands[seat] if layout.visible is None else layout.visible[seat])
        facts, memory = self._snapshot, layout.log.memories[seat]
        if seat != self.actor:
            return View(seat, "", (), False, hand, self.trick, facts, memory)
        return View(seat, self.question, self.legal, self._openly, hand, self.trick, facts, memory)

    @property
    def events(self) -> tuple[Event, ...]:
        """All the events of this deal so far, including hidden ones."""
        return tuple(self._publish().log.events)

    def copy(self) -> State:
        """Return an independent copy of the state."""
        twin: State = State.__new__(State)
        twin._layout, twin._draft = self._settled().copy(), None
        Facts.__init__(twin, self)
        twin.rules, twin.seed, twin.totals = self.rules, self.seed, self.totals
        twin.history, twin.over, twin.deal = self.history, self.over, self.deal
        twin.dealer, twin.dealt, twin.sealed = self.dealer, self.dealt, self.sealed
        twin.actor, twin.question, twin.legal = self.actor, self.question, self.legal
        twin.trick, twin._snapshot, twin._shuffles = self.trick, self._snapshot, self._shuffles
        twin._openly, twin._answerer, twin._answer = self._openly, -1, None
        twin._order, twin._handler, twin._masks = self._order, self._handler, self._masks.copy()
        return twin

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*FACTS, *_FIELDS) if name != "_handler"}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        Facts.__setstate__(self, fields | {"_handler": BY_PHASE})

    # Recording

    def _record_answer(self) -> None:
        seat, self._answerer = self._answerer, -1
        fields = None if self._openly else (seat,), seat, self.question, self._answer
        is_common = type(self._answer) is int or type(self._answer) is str
        self._layout.log.record(shared(Answered, *fields) if is_common else Answered(*fields))

    def _settled(self) -> Layout:
        """Record the pending answer and any direct edits of piles, so that they precede later
        events.
        """
        if self._answerer >= 0:
            self._record_answer()
        if self._draft is not None:
            self._draft.carry_out(self._layout)
        return self._layout

    def _publish(self) -> Layout:
        """Record a phase's changes as events, and take the snapshot that views share."""
        layout, old = self._settled(), self._snapshot
        if not self.has_facts_of(old):
            if self.trump is not old.trump:
                self.trump = _as_trump(self.trump)
            self._snapshot = new = Facts(self)
            for change in new.changes_since(old):
                layout.log.record(change)
            if new.sitting_out or new.choosers:
                # `PlainTricks` supports neither of these.
                self._handler = BY_PHASE
        return layout

    # Questions

    def ask(self, seat: int, question: str, legal: Iterable[Move], openly: bool = False) -> None:
        """Ask `seat` a question whose allowed answers are `legal`.

        The other seats see the answer only if the question is asked `openly`.
        """
        if not 0 <= seat < len(self.totals):
            raise ValueError(
                f"There is no seat {seat}. Seats run from 0 to {len(self.totals) - 1}."
            )
        if self._answerer >= 0:
            self._record_answer()
        self.actor, self.question, self._handler = seat, question, BY_PHASE
        self.legal, self._openly = tuple(legal), openly
        if not self.legal:
            raise ValueError(f"The question '{question}' needs at least one legal answer.")

    @property
    def asks_openly(self) -> bool:
        """Whether the pending question was asked `openly`, so that every seat sees its answer."""
        return self._openly

    def end_phase(self) -> None:
        """Start the next phase, or score the deal if this was the last phase."""
        self.phase, self.legal, phases = self.phase + 1, _NO_MOVES, self.deal.phases
        if self.phase >= len(phases):
            return self._score()
        phases[self.phase].start(self)
        if not self.legal and self.phase < len(phases):
            name = type(phases[self.phase]).__name__
            raise ValueError(f"{name}.start must end by calling state.ask or state.end_phase.")

    # Piles

    def pile(self, pile: str | int) -> tuple[Card, ...]:
        """Return the cards of a pile, top first.

        Wherever a method takes a pile, a seat number means that seat's hand.
        """
        layout = self._layout if self._draft is None else self._settled()
        return self.trick if pile == TRICK else layout.cards(layout.name_of(pile))

    def move(
        self,
        source: str | int,
        target: str | int,
        cards: Iterable[Card] | int | None = None,
        seen_by: Iterable[int] = (),
        bottom: bool = False,
    ) -> tuple[Card, ...]:
        """Move cards from one pile to another, and return the cards that moved.

        `cards` is the cards to move, a number of cards to take from the top (at random, from a
        hand), or None for all. They go on top of `target`, unless `bottom` is true. The seats that
        can see either pile, and the seats in `seen_by`, see which cards moved. Other seats see only
        how many.
        """
        layout, self._handler = self._publish(), BY_PHASE
        source, target = layout.name_of(source), layout.name_of(target)
        if TRICK in (source, target):
            raise ValueError(f"Only trick play moves the cards of the pile '{TRICK}'.")
        held, giver, taker = layout.cards(source), holder_of(source), holder_of(target)
        picked = giver is not None
        if cards is None:
            moved = held
        elif isinstance(cards, Card):
            moved, picked = (cards,), True
        elif isinstance(cards, int):
            moved = (self._shuffled(held) if picked else held)[: max(cards, 0)]
        else:
            moved, picked = tuple(cards), True
        if moved:
            audience = layout.onlookers(source, target)
            if seen_by != ():
                seats = range(len(layout.hands))
                others = audience_of(seen_by, len(seats))
                both = [seats if own is None else own for own in (audience, others)]
                audience = audience_of([*both[0], *both[1]], len(seats))
            layout.move(shared(Moved, audience, source, target, len(moved), moved, picked, bottom))
        if self._draft is not None:
            if giver is not None:
                self._draft.hands[giver][:] = layout.hands[giver]
            if taker is not None:
                self._draft.hands[taker] = layout.hands[taker].copy()
        return moved

    def shuffle(self, pile: str) -> None:
        """Shuffle a pile. The order is derived from the game's seed."""
        self._publish().reorder(pile, self._shuffled(self.pile(pile)))

    def _shuffled(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        self._shuffles += 1
        return shuffled(cards, self.seed, f"pile {len(self.history)}", self._shuffles)

    def show(
        self, owner: str | int, cards: Iterable[Card], to: Iterable[int] | None = None
    ) -> None:
        """Reveal that a hand or pile holds these cards, to the seats `to` or by default to all."""
        layout, wanted = self._publish(), [*cards]
        pile, shown = layout.name_of(owner), list[Card | None]()
        if holder_of(pile) is None:
            for card in layout.cards(pile):
                shown.append(wanted.pop(wanted.index(card)) if card in wanted else None)
            if wanted:
                raise ValueError(f"The pile '{pile}' does not hold {wanted[0]}.")
        if shown := shown or [*wanted]:
            layout.log.record(Shown(audience_of(to, len(layout.hands)), pile, tuple(shown)))

    def expose(self, pile: str | int, to: Iterable[int] | None = None) -> None:
        """Make a pile visible from now on to the seats `to`, or by default to all.

        This replaces the pile's previous audience, except that a seat always sees its own hand.
        """
        layout = self._publish()
        pile, audience = layout.name_of(pile), audience_of(to, len(layout.hands))
        if audience is not None and (owner := holder_of(pile)) is not None:
            audience = audience_of([*audience, owner], len(layout.hands))
        layout.audiences = layout.audiences | {pile: audience}
        layout.log.record(Exposed(None, pile, audience))
        layout.show_to_onlookers(pile)

    def give(self, gifts: Iterable[tuple[int, int, Iterable[Card]]]) -> None:
        """Pass cards between hands, face down and simultaneously.

        Each gift is a tuple `(giver, taker, cards)`.
        """
        listed = [(giver, taker, tuple(cards)) for giver, taker, cards in gifts]
        for giver, _, cards in listed:
            self.move(giver, f"{PASSING} {giver}", cards, bottom=True)
        for giver, taker, cards in listed:
            self.move(f"{PASSING} {giver}", taker, len(cards))

    def draw(self, seat: int, count: int = 1) -> tuple[Card, ...]:
        """Draw cards from the stock into a hand, and return them.

        The stock includes any face-up cards on top of it or under it. Fewer than `count` cards are
        drawn if it runs out.
        """
        drawn: tuple[Card, ...] = ()
        for pile in WHOLE_STOCK:
            if len(drawn) < count and self.pile(pile):
                drawn += self.move(pile, seat, count - len(drawn))
        return drawn

    def put_under_stock(self) -> None:
        """Place the top card of the stock face up under it, to be drawn last."""
        self.move(TURNED if self.pile(TURNED) else STOCK, UNDER_STOCK, 1, bottom=True)

    def discard(self, seat: int, cards: Iterable[Card]) -> None:
        """Discard cards from a hand, face down. Only that seat knows which cards they are."""
        self.move(seat, f"{DISCARDS} {seat}", cards, bottom=True)

    def play(self, seat: int, move: Move, pile: str = PLAYED) -> Play:
        """Make a public move outside trick play, and return it as a `Play`.

        The move's cards, if it has any, go from the seat's hand to the top of `pile`.
        """
        if self._answerer == seat and self._answer == move:
            self._openly = True
        event = shared(Played, None, seat, move) if type(move) is str else Played(None, seat, move)
        self._publish().log.record(event)
        if cards := cards_of(move):
            self.move(seat, pile, cards, seen_by=range(len(self.totals)))
        self.plays += (play := Play(seat, move),)
        return play

    # Piles as fields, which a phase may also edit

    def _drafted(self) -> Draft:
        if self._draft is None:
            self._draft, self._handler = Draft(self._layout), BY_PHASE
        return self._draft

    @property
    def hands(self) -> list[list[Card]]:
        """Each seat's hand, as a list. A phase may edit these lists directly."""
        return self._drafted().hands

    @hands.setter
    def hands(self, hands: Iterable[Iterable[Card]]) -> None:
        self._drafted().hands = [[*hand] for hand in hands]

    @property
    def stock(self) -> Sequence[Card]:
        """The cards that `draw` would take, in order."""
        edited = None if self._draft is None else self._draft.stock
        return self._layout.joined(WHOLE_STOCK) if edited is None else edited

    @stock.setter
    def stock(self, cards: Sequence[Card]) -> None:
        self._drafted().stock = tuple(cards)

    @property
    def aside(self) -> Sequence[Card]:
        """The cards that are face up and out of play, including any turned up from the stock."""
        edited = None if self._draft is None else self._draft.aside
        return self._layout.joined((TURNED, ASIDE)) if edited is None else edited

    @aside.setter
    def aside(self, cards: Sequence[Card]) -> None:
        self._drafted().aside = tuple(cards)

    @property
    def discards(self) -> Hands:
        """The cards that each seat has put away with `discard`."""
        return tuple([self.pile(f"{DISCARDS} {seat}") for seat in range(len(self.totals))])

    @property
    def visible(self) -> Sequence[Sequence[Card]] | None:
        """The cards that each seat can see of its own hand, or None if all can see their whole
        hands.
        """
        return self._layout.visible

    @visible.setter
    def visible(self, hands: Sequence[Sequence[Card]] | None) -> None:
        visible = None if hands is None else tuple([tuple(hand) for hand in hands])
        if visible != self._layout.visible:
            self._publish().log.record(Changed((), "visible", visible))
            self._layout.visible = visible

    # Other facts

    @property
    def position(self) -> Position:
        """The public situation in trick play, as a `Position`."""
        return Position(self.trump, self.trick, self.calls, self.tricks)

    @property
    def sides(self) -> Sides:
        """The true sides in this deal. A phase may replace them until the deal ends."""
        if self.called:
            return self.secret_sides(self._settled().hands, self.trick, complete=True)
        return self.own_sides or self.rules.sides

    @sides.setter
    def sides(self, sides: Iterable[Iterable[int]]) -> None:
        formed = tuple([tuple(side) for side in sides])
        if len(formed) < 2 or sorted(sum(formed, ())) != [*range(self.rules.players)]:
            raise ValueError(f"There must be two or more sides, with each seat once, not {formed}.")
        self.own_sides, self.called = formed, None

    def call_partners(self, seats: Iterable[int], cards: Iterable[Card]) -> None:
        """Form a side from `seats` and the holders of `cards`, whose identity stays secret."""
        self.own_sides, self.called = None, (tuple(seats), tuple(cards))

    @property
    def details(self) -> dict[str, Any]:
        """The public facts that `keep` has stored in this deal."""
        return dict(self.kept)

    def keep(self, key: str, value: Any) -> None:
        """Announce a number, text or sequence to all seats, and store it in the deal's
        `details`.
        """
        value = storable(value)
        self._publish().log.record(Kept(None, key, value))
        self.kept = tuple((self.details | {key: value}).items())

    def note(self, key: str, value: Move, to: Iterable[int] | None = None) -> None:
        """Store an immutable value until the deal ends.

        It appears in `view.notes` for the seats `to`, or by default for all seats.
        """
        self._publish().log.record(Noted(audience_of(to, len(self.totals)), key, value))

    def notes(self, seat: int) -> dict[str, Any]:
        """Return the notes that `seat` has been given in this deal."""
        memory = self._layout.log.memories[seat]
        return memory.knowledge(len(memory.events)).notes.copy()

    def _score(self) -> None:
        rules, log = self.rules, self._settled().log
        self.question, self.legal = "", ()
        scores = tuple(self.deal.scoring(self))
        if self.called:
            self.own_sides, self.called = self.sides, None
        result = DealResult(
            len(self.history),
            self.deal.hand_size,
            self.dealer,
            self.turned,
            self.trump,
            tuple(self.bids),
            self.announcement,
            self.tricks,
            tuple(self.won),
            scores,
            (0,) * len(self.totals),
            _sums(self.totals, scores),
            self.kept,
            self.own_sides,
        )
        self._publish()
        for adjust in rules.adjustments:
            if any(extra := tuple(adjust((*self.history, result)))):
                log.record(Adjusted(None, getattr(adjust, "name", ""), extra))
                result = adjusted(result, extra)
        self.totals = result.totals
        self.history += (result,)
        self.over = bool(rules.game_over(self.history))


def adjusted(result: DealResult, points: Sequence[int]) -> DealResult:
    """Return a copy of the result with these points added to each seat."""
    return replace(
        result,
        scores=_sums(result.scores, points),
        adjustments=_sums(result.adjustments, points),
        totals=_sums(result.totals, points),
    )


def integer_from(rule: Any, given: object) -> Any:
    """Call a plugin's rule, and convert a numpy integer in its answer to a plain int."""
    answer = rule(given)
    return answer if answer is None or type(answer) is int else index(answer)


def _as_trump(trump: object) -> Suit | None:
    """Convert a trump that a plugin has set, possibly by name, to a `Suit` or None."""
    if trump is None or isinstance(trump, Suit):
        return trump
    if not isinstance(trump, str):
        raise ValueError(f"Trump must be a Suit or None, not {trump!r}.")
    return None if trump == NO_TRUMP else suit_named(trump)


def _sums(some: Sequence[Any], more: Sequence[Any]) -> tuple[Any, ...]:
    return tuple([one + other for one, other in zip(some, more)])  # noqa: B905


def _cuts(rules: Rules, seed: int) -> Iterator[tuple[Card, ...]]:
    again = 0
    while True:
        yield shuffled(rules.deck.cards, seed, "cut", again)
        again += 1


def next_cards(state: State) -> tuple[Card, ...]:
    """Return the shuffled deck for the first deal that has not been scored."""
    return shuffled(state.rules.deck.cards, state.seed, "deal", len(state.history))
