"""The one state machine behind tournaments, replays, search and human play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import count
from operator import add, itemgetter
from typing import Any

from cardcore.cards import Card, Suit
from cardcore.rules import DealResult, DealRules, Move, Rules
from cardcore.seeds import shuffled
from cardcore.tricks import Position, Trick
from cardcore.view import Context, View

_new = tuple.__new__
Hands = tuple[tuple[Card, ...], ...]


@cache
def _cutter(players: int, size: int) -> Callable[[tuple[Card, ...]], Hands]:
    """Cuts a deck into the hands and the stock."""
    hands = [slice(seat * size, (seat + 1) * size) for seat in range(players)]
    return itemgetter(*hands, slice(players * size, None))


class State:
    """A game in progress, hidden cards and all.

        while not state.over:
            state.next_deal()
            while state.legal:
                state.apply(state.legal[0])

    Only `hands` is changed in place. Every other field is replaced, which keeps `copy` cheap and
    lets views share them.
    """

    __slots__ = (
        *("rules", "seed", "totals", "history", "over"),
        *("deal", "dealer", "dealt", "stock", "hands", "visible", "sealed", "aside", "_contexts"),
        *("turned", "trump", "bids", "announcement", "won", "leader", "trick", "calls", "tricks"),
        *("phase", "_advance", "actor", "question", "legal"),
    )

    def __init__(self, rules: Rules, seed: int = 0) -> None:
        self.rules = rules
        self.seed = seed
        self.totals = (0,) * rules.players
        self.history: tuple[DealResult, ...] = ()
        self.over = False
        cuts = (shuffled(rules.deck.cards, seed, "cut", again) for again in count())
        self.dealer = rules.first_dealer(cuts)
        self._clear_table()

    @classmethod
    def _from_view(
        cls, view: View, hands: Sequence[Sequence[Card]], stock: Sequence[Card], seed: int
    ) -> State:
        """The state that gives `view`, if the hidden cards lie like this."""
        state, own = object.__new__(cls), view._context
        state.rules, state.deal, state.dealer, state.totals, state.history, revealed, notes = own
        state.seed, state.over, state.sealed = seed, False, ()
        state.actor, state.legal, state.trick = view.seat, view.legal, view.trick
        (
            state.question, state.turned, state.trump, state.bids, state.announcement, state.won,
            state.leader, state.calls, state.aside, state.tricks, state.phase,
        ) = view._common  # fmt: skip
        state._advance = state.deal.phases[state.phase].apply
        state.hands, state.stock = [*map(sorted, hands)], (*view.aside, *stock)
        state.dealt = tuple(
            (*hand, *played) for hand, played in zip(hands, view.played, strict=True)
        )
        state.visible = None
        if (seen := len(view.hand)) < len(hands[view.seat]):
            state.visible = tuple(tuple(sorted(hand[:seen])) for hand in hands)
        # The others know what was public, and not what this seat alone was told.
        public = own._replace(
            revealed=tuple(
                tuple(card for card in cards if card is view.turned) for cards in revealed
            ),
            notes=tuple(note for note in notes if note[2]),
        )
        state._contexts = tuple(own if seat == view.seat else public for seat in range(len(hands)))
        return state

    def _clear_table(self) -> None:
        rules = self.rules
        players = rules.players
        self.deal: DealRules = rules.deals[len(self.history) % len(rules.deals)]
        self.dealt: Hands = ((),) * players
        self.stock: tuple[Card, ...] = ()
        self.hands: list[list[Card]] = []
        self.visible: Hands | None = None
        context = (rules, self.deal, self.dealer, self.totals, self.history, self.dealt, ())
        self._contexts: tuple[Context, ...] = (_new(Context, context),) * players
        self.sealed: tuple[Any, ...] = ()
        self.aside: tuple[Card, ...] = ()
        self.turned: Card | None = None
        self.trump: Suit | None = None
        self.bids: tuple[int | None, ...] = (None,) * players
        self.announcement: str | None = None
        self.won = (0,) * players
        self.leader = (self.dealer + 1) % players
        self.trick: tuple[Card, ...] = ()
        self.calls: tuple[tuple[int, str], ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.phase = -1
        self._advance: Callable[[State, Any], None] = self.deal.phases[0].apply
        self.actor = self.leader
        self.question = ""
        self.legal: tuple[Any, ...] = ()

    def next_deal(self, cards: Sequence[Card] | None = None) -> None:
        """Deal the next hands. `cards` stacks the deck: seat 0's hand, seat 1's, …, the stock."""
        if self.legal or self.over:
            raise ValueError("the game is over" if self.over else "this deal is not finished")
        rules = self.rules
        if self.history:
            self.dealer = rules.next_dealer(self.history[-1])
        self._clear_table()
        deck = tuple(cards or self._next_cards())
        *hands, self.stock = _cutter(rules.players, self.deal.hand_size)(deck)
        self.dealt = tuple(hands)
        self.hands = [*map(sorted, hands)]
        self.end_phase()

    def _next_cards(self) -> tuple[Card, ...]:
        """The deck as the seed shuffles it for the next deal."""
        return shuffled(self.rules.deck.cards, self.seed, "deal", len(self.history))

    def apply(self, move: Move) -> None:
        """Make a move for the seat `actor`."""
        if move not in self.legal:
            raise ValueError(f"{move!r} is not one of the legal moves {self.legal}")
        self._advance(self, self.legal[self.legal.index(move)])

    def view(self, seat: int) -> View:
        view = View()
        view._seat = seat
        question, view._legal = (self.question, self.legal) if seat == self.actor else ("", ())
        view._hand = tuple(self.hands[seat]) if self.visible is None else self.visible[seat]
        view._trick = self.trick
        # fmt: off
        view._common = (
            question, self.turned, self.trump, self.bids, self.announcement, self.won, self.leader,
            self.calls, self.aside, self.tricks, self.phase,
        )
        # fmt: on
        view._context = self._contexts[seat]
        return view

    def copy(self) -> State:
        twin = object.__new__(State)
        for name in State.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.hands = [hand.copy() for hand in self.hands]
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    @property
    def position(self) -> Position:
        return _new(Position, (self.trump, self.trick, self.calls, self.tricks))

    # The rest is for phases.

    def ask(self, seat: int, question: str, legal: Iterable[Move]) -> None:
        """Put a question to a seat. Bots take `bid` and `play` by name, and others in `choose`."""
        self.actor = seat
        self.question = question
        self.legal = tuple(legal)
        if not self.legal:
            raise ValueError(f"the question '{question}' has no legal answer")

    def end_phase(self) -> None:
        self.phase += 1
        if self.phase < len(self.deal.phases):
            phase = self.deal.phases[self.phase]
            self._advance = phase.apply
            phase.start(self)
        else:
            self._score()

    def show(self, owner: int, cards: Iterable[Card], to: Iterable[int] | None = None) -> None:
        """Let the seats `to`, or all, know that a hand holds these cards."""
        shown = tuple(cards)
        if self.tricks or self.trick:
            # Views subtract every card that the owner has played, so a twin of one counts twice.
            shown += tuple(card for card in self.view(owner).played[owner] if card in shown)

        def change(old: Context) -> tuple[Any, ...]:
            known = old.revealed[owner]
            known = tuple((Counter(known) | Counter(shown)).elements()) if known else shown
            return *old[:-2], (*old.revealed[:owner], known, *old.revealed[owner + 1 :]), old.notes

        self._inform(change, to)

    def _inform(
        self, change: Callable[[Context], tuple[Any, ...]], to: Iterable[int] | None = None
    ) -> None:
        first, players = self._contexts[0], len(self._contexts)
        if to is None and self._contexts.count(first) == players:
            self._contexts = (_new(Context, change(first)),) * players
            return
        contexts = [*self._contexts]
        for seat in range(players) if to is None else to:
            contexts[seat] = _new(Context, change(contexts[seat]))
        self._contexts = tuple(contexts)

    def give(self, gifts: Iterable[tuple[int, int, Sequence[Card]]]) -> None:
        """Move cards between hands, face down and all at once. A gift is (giver, taker, cards)."""
        gifts = list(gifts)
        for giver, taker, cards in gifts:
            for card in cards:
                self.hands[giver].remove(card)
            self.hands[taker] = sorted([*self.hands[taker], *cards])
        # Nobody can be sure any more of a card that was known to be in a giver's hand.
        givers = {giver for giver, _, _ in gifts}
        self._contexts = tuple(
            context._replace(
                revealed=tuple(() if s in givers else c for s, c in enumerate(context.revealed))
            )
            for context in self._contexts
        )
        for giver, taker, cards in gifts:
            self.show(taker, cards, to=[giver])

    def note(self, key: str, value: Move, to: Iterable[int] | None = None) -> None:
        """Keep an immutable value until the deal ends, known to the seats `to`, or to all."""
        self._inform(lambda old: (*old[:-1], (*old.notes, (key, value, to is None))), to)

    def notes(self, seat: int) -> dict[str, Any]:
        return {key: value for key, value, _ in self._contexts[seat].notes}

    def _score(self) -> None:
        rules = self.rules
        self.question, self.legal = "", ()
        scores = tuple(self.deal.scoring(self))
        fields = (
            len(self.history),
            self.deal.hand_size,
            self.dealer,
            self.turned,
            self.trump,
            self.bids,
            self.announcement,
            self.tricks,
            self.won,
            scores,
            (0,) * rules.players,
            tuple(map(add, self.totals, scores)),
        )
        result = _new(DealResult, fields)
        for adjust in rules.adjustments:
            extra = adjust((*self.history, result))
            result = result._replace(
                scores=tuple(map(add, result.scores, extra)),
                adjustments=tuple(map(add, result.adjustments, extra)),
                totals=tuple(map(add, result.totals, extra)),
            )
        self.totals = result.totals
        self.history += (result,)
        self.over = rules.game_over(self.history)
