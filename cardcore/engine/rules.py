"""Compiled rules: frozen tables and plain callables, with no plugin manager behind them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from pickle import PicklingError
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.limits import MAX_HAND
from cardcore.model.moves import Move
from cardcore.model.piles import Pile
from cardcore.model.tables import Tables
from cardcore.model.tricks import Trick

if TYPE_CHECKING:
    from cardcore.engine.state import State
    from cardcore.engine.trick_play import TrickPlay
    from cardcore.engine.view import View

T = TypeVar("T")


class Phase(ABC):
    """Runs one part of a deal. It keeps nothing itself: all that changes belongs in the state.

    Both methods end by calling either `state.ask` or `state.end_phase`.
    """

    order = 50
    """Phases before play run from low to high. Trump is settled first at 20, and bids at 40."""
    reveals: tuple[str, ...] = ()
    """The notes, and the fields of a view, that it sets from hidden cards on purpose."""
    questions: Mapping[str, Sequence[Move]] = MappingProxyType({})
    """The questions that it asks, each with every answer but a card that may ever be legal. This
    numbers the answers for learning, and tells the other rules that `bid` is asked."""
    replaceable = False
    """Whether it is left out of a deal in which another phase lists one of its `questions`."""

    @abstractmethod
    def start(self, state: State) -> None: ...

    def apply(self, state: State, move: Any) -> None:
        """Carry out a legal answer to the question that this phase asked."""
        raise NotImplementedError(f"{type(self).__name__} asks a question but has no apply()")

    def moves_with(self, state: State, cards: Sequence[Card]) -> Iterable[Move]:
        """Where one legal move stands for several: those of just these cards, listed or not."""
        return ()

    def play_out(self, state: State) -> bool:
        """For search: end the phase in one quick step, about as the rules of thumb would play it.

        Only the scores need be true afterwards. False, with the state untouched, declines.
        """
        return False


def _quickly_made(cls: type[T]) -> type[T]:
    """Let a frozen dataclass take all its fields at once, which saves 3% of a game's time."""
    made: Any = cls
    names, usual = [*made.__dataclass_fields__], made.__init__

    @wraps(usual)
    def __init__(self: T, *values: Any, **named: Any) -> None:
        if named or len(values) != len(names):
            usual(self, *values, **named)
        else:
            vars(self).update(zip(names, values))  # noqa: B905

    made.__init__ = __init__
    return cls


@_quickly_made
@dataclass(frozen=True)
class DealResult:
    """Records how a deal ended, as everybody at the table saw it."""

    number: int
    hand_size: int
    dealer: int
    turned: Card | None
    trump: Suit | None
    bids: tuple[int | None, ...]
    announcement: str | None
    tricks: tuple[Trick, ...]
    won: tuple[int, ...]
    scores: tuple[int, ...]
    """What the deal added to each total, `adjustments` included."""
    adjustments: tuple[int, ...]
    totals: tuple[int, ...]
    kept: tuple[tuple[str, Any], ...] = ()
    """The items of `details`."""
    sides: Sides | None = None
    """The sides of this deal, if it had its own."""

    @property
    def details(self) -> Mapping[str, Any]:
        """What the game's plugins kept of the deal, such as the places or the contract."""
        return dict(self.kept)


Adjustment = Callable[[Sequence[DealResult]], Sequence[int]]
GameOver = Callable[[Sequence[DealResult]], bool]
FirstDealer = Callable[[Iterator[Sequence[Card]]], int]
LegalBids = Callable[["State"], Sequence[int]]
RuleOfThumb = Callable[["View"], Move | None]
NextDealer = Callable[[DealResult], int]
Scoring = Callable[["State"], Sequence[int]]
Sides = tuple[tuple[int, ...], ...]


def _sides_in_play(sides: Sides, state: State) -> list[tuple[int, ...]]:
    """Those that are scored. One that sat out while the others bid has made no bid of zero."""
    bidders = {seat for seat, bid in enumerate(state.bids) if bid is not None}
    return [s for s in sides if not bidders or bidders & {*s} or {*s} - {*state.sitting_out}]


@dataclass(frozen=True)
class ScoreTable:
    """Scores a deal as `points[bid][tricks]`. With no bids there is only row 0.

    Partners add up their bids and their tricks, and each scores what the side does.
    """

    points: tuple[tuple[int, ...], ...]
    sides: Sides
    # A subclass may set these.
    nil: tuple[int, int] = field(default=(0, 0), init=False, repr=False)
    """Added for each seat that bids zero: if it takes no trick, and if it takes any."""
    per_bag: float = field(default=0, init=False, repr=False)
    """What each trick over the bid will add in later deals, on average. Only bots read this."""
    nil_tricks_count: bool = field(default=True, init=False, repr=False)
    """If false, the tricks of a seat that bids zero count only once its side has made its bid."""

    def scored_tricks(self, bids: Sequence[Any], won: Sequence[int]) -> Sequence[int]:
        """By seat, the tricks that count in its side's score."""
        if self.nil_tricks_count:
            return won
        tricks = [*won]
        for side in self.sides:
            if sum(won[seat] - bids[seat] for seat in side if bids[seat]) < 0:
                for seat in side:
                    tricks[seat] *= bool(bids[seat])
        return tricks

    def __call__(self, state: State) -> Sequence[int]:
        points, bids, won = self.points, state.bids, state.won
        if len(self.sides) == len(won) and self.nil == (0, 0) and not state.sitting_out:
            return [points[bids[seat] or 0][tricks] for seat, tricks in enumerate(won)]
        scores, tricks = [0] * len(won), self.scored_tricks(bids, won)
        for side in _sides_in_play(self.sides, state):
            score = points[sum(bids[s] or 0 for s in side)][sum(tricks[s] for s in side)]
            score += sum(self.nil[won[seat] > 0] for seat in side if bids[seat] == 0)
            for seat in side:
                scores[seat] = score
        return scores

    def tabulate(self, tables: Tables) -> bool:
        tables.scores, tables.nil, tables.per_bag = self.points, self.nil, self.per_bag
        tables.nil_tricks_count = self.nil_tricks_count
        return True


@dataclass(frozen=True)
class CardPoints:
    """Scores a deal by the cards in the tricks that each side takes."""

    points: Mapping[Card, int]
    sides: Sides
    carry_over: bool = field(default=False, kw_only=True)
    """Whether the cards of a trick that nobody wins go to the winner of the next."""

    def takers(self, tricks: Sequence[Trick]) -> list[int | None]:
        """For each trick, the seat that gets its cards."""
        takers = [trick.winner for trick in tricks]
        for place in range(len(takers) - 2, -1, -1) if self.carry_over else ():
            if takers[place] is None:
                takers[place] = takers[place + 1]
        return takers

    def under(self, trump: Suit | None) -> Mapping[Card, int]:
        """What each card is worth while this is trump."""
        return self.points

    def of_trick(self, trick: Trick, trump: Suit | None = None) -> int:
        """What a trick is worth to its winner."""
        points = self.under(trump)
        return sum(points.get(card, 0) for card in trick.cards)

    def taken(self, tricks: Sequence[Trick], trump: Suit | None = None) -> list[int]:
        """By seat, the points in these tricks."""
        taken = [0] * sum(map(len, self.sides))
        for trick, taker in zip(tricks, self.takers(tricks), strict=True):
            if taker is not None:
                taken[taker] += self.of_trick(trick, trump)
        return taken

    def at_end(self, state: State) -> Sequence[int]:
        """By seat, the points of a finished deal, with any for a kitty or the last trick."""
        return self.taken(state.tricks, state.trump)

    @property
    def is_by_trick(self) -> bool:
        """Whether `of_trick` accounts for all that is counted, with nothing more at the end."""
        return type(self).at_end is CardPoints.at_end and not self.carry_over

    def limits(self, deck: Deck) -> tuple[int, int]:
        """The least and the most that a side can have at the end of a deal."""
        points = [self.points.get(card, 0) for card in deck.cards]
        return sum(min(p, 0) for p in points), sum(max(p, 0) for p in points)

    def __call__(self, state: State) -> Sequence[int]:
        taken = self.at_end(state)
        by_seat = {seat: sum(taken[s] for s in side) for side in self.sides for seat in side}
        return [by_seat[seat] for seat in range(len(taken))]

    def tabulate(self, tables: Tables) -> bool:
        tables.card_points, tables.carry_over = self.points, self.carry_over
        return True


@dataclass(frozen=True)
class VaryingScores:
    """Scores a side's bid and tricks, where the points also depend on the rest of the deal."""

    row: Callable[[int, int, int, bool], Sequence[int]]
    """The points by tricks, given the side's bid, the total of all bids, the number of the deal
    from 1, and whether the side dealt."""
    sides: Sides

    def __call__(self, state: State) -> Sequence[int]:
        bids, number = [bid or 0 for bid in state.bids], len(state.history) + 1
        scores = dict.fromkeys(range(len(bids)), 0)
        for side in _sides_in_play(self.sides, state):
            row = self.row(sum(bids[s] for s in side), sum(bids), number, state.dealer in side)
            scores |= dict.fromkeys(side, row[sum(state.won[s] for s in side)])
        return [scores[seat] for seat in range(len(bids))]

    def rows(self, view: View, seat: int, bid: int) -> list[Sequence[int]]:
        """The rows for this bid of a seat's side, as the bids still unheard add up to 0, 1, 2 …"""
        side = next(side for side in self.sides if seat in side)
        others = [other for s, other in enumerate(view.bids) if s not in side]
        heard, unheard = bid + sum(filter(None, others)), others.count(None) * view.hand_size
        number, dealt = len(view.history) + 1, view.dealer in side
        return [self.row(bid, heard + more, number, dealt) for more in range(unheard + 1)]


@dataclass(frozen=True)
class Segment:
    """Groups a run of deals. `overrides` holds YAML sections that apply to these deals alone."""

    hand_sizes: tuple[int, ...]
    name: str = ""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    extra: ClassVar[bool] = False
    """Set by a subclass for a last segment of one deal, played while the game outlasts the rest."""


@dataclass(frozen=True)
class Table:
    """Tells hooks about the game being set up."""

    players: int
    deck: Deck
    sides: Sides
    clockwise: bool

    @property
    def largest_hand(self) -> int:
        """The most cards that each seat can be dealt."""
        return min(len(self.deck.cards) // self.players, MAX_HAND)


@dataclass(frozen=True)
class Deal:
    """Tells hooks about the deal being set up."""

    hand_size: int
    segment: Segment
    numbers: range
    """The places in the schedule that this deal's segment takes up."""


class _Compiled:
    """Compares and pickles by the call that compiles it again, since closures do neither."""

    _recipe: tuple[Callable[..., Any], tuple[Hashable, ...]] | None = None

    def __eq__(self, other: object) -> bool:
        return (self._recipe or id(self)) == (getattr(other, "_recipe", None) or id(other))

    def __hash__(self) -> int:
        return hash(self._recipe or id(self))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._recipe is None:
            raise PicklingError("Only rules that are as load_game made them can be pickled.")
        return self._recipe

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


@dataclass(frozen=True, eq=False)
class DealRules(_Compiled, Deal):
    """Holds the phases and the scoring of one kind of deal."""

    phases: tuple[Phase, ...]
    play: TrickPlay | None
    """None if a plugin has replaced trick play."""
    scoring: Scoring
    hand_sizes: tuple[int, ...] = ()
    """How many cards each seat is dealt, from the dealer on, if not `hand_size` each."""
    legal_bids: LegalBids | None = None
    piles: tuple[Pile, ...] = ()
    """Those that the plugins declare."""
    after_card: tuple[Callable[[State], None], ...] = ()
    after_trick: tuple[Callable[[State], None], ...] = ()
    rules_of_thumb: tuple[RuleOfThumb, ...] = ()
    card_points: CardPoints | None = None


@dataclass(frozen=True, eq=False)
class Rules(_Compiled, Table):
    """Holds one game at one table size. In `sides`, a seat with no partner stands alone."""

    name: str
    deals: tuple[DealRules, ...]
    """The schedule. If the game outlasts it, it starts again, or its `extra` deal repeats."""
    first_dealer: FirstDealer
    next_dealer: NextDealer
    adjustments: tuple[Adjustment, ...]
    game_over: GameOver
    lowest_wins: bool

    def __repr__(self) -> str:
        return f"<Rules of {self.name} for {self.players}>"


def with_recipe(rules: Rules, make: Callable[..., Rules], *arguments: Hashable) -> Rules:
    """Let `rules` and its deals be pickled, as the call `make(*arguments)`."""
    # Not through `vars`, after which Python reads an object's fields several times more slowly.
    object.__setattr__(rules, "_recipe", (make, arguments))
    for number, deal in enumerate(rules.deals):
        if deal._recipe is None:
            object.__setattr__(deal, "_recipe", (deal_of, (rules, number)))
    return rules


def deal_of(rules: Rules, number: int) -> DealRules:
    """The rules of a game's deal, counted from 0."""
    deals = rules.deals
    if number < len(deals):
        return deals[number]
    return deals[-1] if deals[-1].segment.extra else deals[number % len(deals)]


def scoring_parts(scoring: object) -> list[Any]:
    """The scorings that a sum is made of, or else just this one."""
    if type(parts := getattr(scoring, "parts", None)) is not tuple:
        return [scoring]
    return [leaf for part in parts for leaf in scoring_parts(part)]
