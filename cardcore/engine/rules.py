"""Compiled rules: frozen tables and plain callables, independent of the plugin manager."""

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
    """Base class for one part of a deal, such as bidding.

    `start` and `apply` must each end by calling `state.ask` or `state.end_phase`. A phase must be
    stateless, because copies of a state share it: store anything that changes in the state.
    """

    order = 50
    """The sort key of phases before play. Trump is settled at 20, and bids are made at 40."""
    reveals: tuple[str, ...] = ()
    """The names of the notes and view fields that this phase deliberately derives from hidden
    cards.
    """
    questions: Mapping[str, Sequence[Move]] = MappingProxyType({})
    """Maps each question that the phase asks to all its possible answers other than cards.

    The learning environments number these answers, and other rules look here to see whether `bid`
    is asked.
    """
    replaceable = False
    """Whether to omit this phase when another phase lists one of the same `questions`."""

    @abstractmethod
    def start(self, state: State) -> None:
        """Begin the phase, and either ask its first question or end it."""

    def apply(self, state: State, move: Any) -> None:
        """Apply a legal answer to the question that this phase asked."""
        raise NotImplementedError(f"{type(self).__name__} asks a question but has no apply()")

    def moves_with(self, state: State, cards: Sequence[Card]) -> Iterable[Move]:
        """Return the moves that consist of exactly these cards, whether or not they are in `legal`.

        Override this if one listed move represents several equivalent moves. `testing.position`
        needs it.
        """
        return ()

    def play_out(self, state: State) -> bool:
        """Finish the phase in one fast step, roughly as the rules of thumb would, and return True.

        Search calls this to speed up rollouts, so only the scores must be correct afterwards. To
        decline, leave the state unchanged and return False, as the default does.
        """
        return False


def _quickly_made(cls: type[T]) -> type[T]:
    """Give a frozen dataclass a constructor that sets all fields at once.

    This saves 3% of a game's time.
    """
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
    """Records the public result of a deal. Its sequences of numbers are indexed by seat."""

    number: int
    """The number of the deal in its game, from 0."""
    hand_size: int
    dealer: int
    turned: Card | None
    trump: Suit | None
    bids: tuple[int | None, ...]
    announcement: str | None
    tricks: tuple[Trick, ...]
    won: tuple[int, ...]
    """The number of tricks that each seat won."""
    scores: tuple[int, ...]
    """The points that the deal added to each total, including `adjustments`."""
    adjustments: tuple[int, ...]
    """The points that rules such as streaks added to each score."""
    totals: tuple[int, ...]
    """Each seat's total after this deal."""
    kept: tuple[tuple[str, Any], ...] = ()
    """The key and value pairs behind `details`."""
    sides: Sides | None = None
    """The sides in this deal, or None if they were the game's fixed sides."""

    @property
    def details(self) -> Mapping[str, Any]:
        """The public facts that plugins stored for this deal, such as the contract."""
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
    """Return the sides to score.

    A side that sat out while others bid is not scored as bidding zero.
    """
    bidders = {seat for seat, bid in enumerate(state.bids) if bid is not None}
    return [s for s in sides if not bidders or bidders & {*s} or {*s} - {*state.sitting_out}]


@dataclass(frozen=True)
class ScoreTable:
    """Scores a deal as `points[bid][tricks]`. A game without bids has only row 0.

    Partners add up their bids and their tricks, and each partner gets the side's score.
    """

    points: tuple[tuple[int, ...], ...]
    sides: Sides
    # A subclass may set these.
    nil: tuple[int, int] = field(default=(0, 0), init=False, repr=False)
    """The points added for a seat that bids zero: if it takes no trick, and if it takes any."""
    per_bag: float = field(default=0, init=False, repr=False)
    """The points that each overtrick is expected to add in later deals. Only bots read this."""
    nil_tricks_count: bool = field(default=True, init=False, repr=False)
    """If false, the tricks of a seat that bids zero count only once its side has made its bid."""

    def scored_tricks(self, bids: Sequence[Any], won: Sequence[int]) -> Sequence[int]:
        """Return, by seat, the number of tricks that count towards its side's score."""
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
        """Write this scoring into the kernel's tables. See `Tabulated`."""
        tables.scores, tables.nil, tables.per_bag = self.points, self.nil, self.per_bag
        tables.nil_tricks_count = self.nil_tricks_count
        return True


@dataclass(frozen=True)
class CardPoints:
    """Scores a deal by the cards in the tricks that each side takes."""

    points: Mapping[Card, int]
    sides: Sides
    carry_over: bool = field(default=False, kw_only=True)
    """Whether the cards of a trick that nobody wins go to the winner of the next trick."""

    def takers(self, tricks: Sequence[Trick]) -> list[int | None]:
        """Return the seat that gets the cards of each trick, or None where nobody does."""
        takers = [trick.winner for trick in tricks]
        for place in range(len(takers) - 2, -1, -1) if self.carry_over else ():
            if takers[place] is None:
                takers[place] = takers[place + 1]
        return takers

    def under(self, trump: Suit | None) -> Mapping[Card, int]:
        """Return each card's points under this trump."""
        return self.points

    def of_trick(self, trick: Trick, trump: Suit | None = None) -> int:
        """Return the points that a trick is worth to its winner."""
        points = self.under(trump)
        return sum(points.get(card, 0) for card in trick.cards)

    def taken(self, tricks: Sequence[Trick], trump: Suit | None = None) -> list[int]:
        """Return the points that each seat has taken in these tricks."""
        taken = [0] * sum(map(len, self.sides))
        for trick, taker in zip(tricks, self.takers(tricks), strict=True):
            if taker is not None:
                taken[taker] += self.of_trick(trick, trump)
        return taken

    def at_end(self, state: State) -> Sequence[int]:
        """Return each seat's points in a finished deal, including any for a kitty or last trick."""
        return self.taken(state.tricks, state.trump)

    @property
    def is_by_trick(self) -> bool:
        """Whether `of_trick` accounts for all the points, so that none are added at the end."""
        return type(self).at_end is CardPoints.at_end and not self.carry_over

    def limits(self, deck: Deck) -> tuple[int, int]:
        """Return the fewest and the most points that a side can have at the end of a deal."""
        points = [self.points.get(card, 0) for card in deck.cards]
        return sum(min(p, 0) for p in points), sum(max(p, 0) for p in points)

    def __call__(self, state: State) -> Sequence[int]:
        taken = self.at_end(state)
        by_seat = {seat: sum(taken[s] for s in side) for side in self.sides for seat in side}
        return [by_seat[seat] for seat in range(len(taken))]

    def tabulate(self, tables: Tables) -> bool:
        """Write this scoring into the kernel's tables. See `Tabulated`."""
        tables.card_points, tables.carry_over = self.points, self.carry_over
        return True


@dataclass(frozen=True)
class VaryingScores:
    """Scores a side's bid and tricks, where the points also depend on the rest of the deal."""

    row: Callable[[int, int, int, bool], Sequence[int]]
    """A function that returns a side's points, indexed by tricks taken.

    Its arguments are the side's bid, the total of all bids, the number of the deal from 1, and
    whether the side dealt.
    """
    sides: Sides

    def __call__(self, state: State) -> Sequence[int]:
        bids, number = [bid or 0 for bid in state.bids], len(state.history) + 1
        scores = dict.fromkeys(range(len(bids)), 0)
        for side in _sides_in_play(self.sides, state):
            row = self.row(sum(bids[s] for s in side), sum(bids), number, state.dealer in side)
            scores |= dict.fromkeys(side, row[sum(state.won[s] for s in side)])
        return [scores[seat] for seat in range(len(bids))]

    def rows(self, view: View, seat: int, bid: int) -> list[Sequence[int]]:
        """Return the rows for this bid by `seat`'s side, one for each total of the unknown bids."""
        side = next(side for side in self.sides if seat in side)
        others = [other for s, other in enumerate(view.bids) if s not in side]
        heard, unheard = bid + sum(filter(None, others)), others.count(None) * view.hand_size
        number, dealt = len(view.history) + 1, view.dealer in side
        return [self.row(bid, heard + more, number, dealt) for more in range(unheard + 1)]


@dataclass(frozen=True)
class Segment:
    """Describes consecutive deals of a schedule. `overrides` holds YAML for these deals only."""

    hand_sizes: tuple[int, ...]
    name: str = ""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    extra: ClassVar[bool] = False
    """True in a subclass for a final segment of one deal, which repeats until the game ends."""


@dataclass(frozen=True)
class Table:
    """Describes the game that is being set up. Hooks receive it as `table`."""

    players: int
    deck: Deck
    sides: Sides
    clockwise: bool

    @property
    def largest_hand(self) -> int:
        """The largest number of cards that can be dealt to every seat."""
        return min(len(self.deck.cards) // self.players, MAX_HAND)


@dataclass(frozen=True)
class Deal:
    """Describes the deal that is being set up. Hooks receive it as `deal`."""

    hand_size: int
    segment: Segment
    numbers: range
    """The indices in the schedule of all the deals in this deal's segment."""


class _Compiled:
    """Base class for rules that compare and pickle as the call that compiles them.

    Compiled rules contain closures, which can be neither compared nor pickled.
    """

    _recipe: tuple[Callable[..., Any], tuple[Hashable, ...]] | None = None

    def __eq__(self, other: object) -> bool:
        return (self._recipe or id(self)) == (getattr(other, "_recipe", None) or id(other))

    def __hash__(self) -> int:
        return hash(self._recipe or id(self))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._recipe is None:
            raise PicklingError("Only unmodified rules from load_game can be pickled.")
        return self._recipe

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


@dataclass(frozen=True, eq=False)
class DealRules(_Compiled, Deal):
    """Holds the phases and the scoring of one kind of deal."""

    phases: tuple[Phase, ...]
    play: TrickPlay | None
    """The phase of trick play, or None if a plugin has replaced it."""
    scoring: Scoring
    hand_sizes: tuple[int, ...] = ()
    """The number of cards for each seat, starting at the dealer. Empty if all get `hand_size`."""
    legal_bids: LegalBids | None = None
    piles: tuple[Pile, ...] = ()
    """The piles that plugins declare, in addition to the built-in piles."""
    after_card: tuple[Callable[[State], None], ...] = ()
    after_trick: tuple[Callable[[State], None], ...] = ()
    rules_of_thumb: tuple[RuleOfThumb, ...] = ()
    card_points: CardPoints | None = None


@dataclass(frozen=True, eq=False)
class Rules(_Compiled, Table):
    """Holds the compiled rules of one game at one table size. Get it from `Game.rules`.

    In `sides`, a seat without a partner is a side by itself.
    """

    name: str
    deals: tuple[DealRules, ...]
    """The schedule. A game that outlasts it starts it again, or repeats its `extra` deal."""
    first_dealer: FirstDealer
    next_dealer: NextDealer
    adjustments: tuple[Adjustment, ...]
    game_over: GameOver
    lowest_wins: bool

    def __repr__(self) -> str:
        return f"<Rules of {self.name} for {self.players}>"


def with_recipe(rules: Rules, make: Callable[..., Rules], *arguments: Hashable) -> Rules:
    """Make `rules` and its deals picklable as the call `make(*arguments)`, and return `rules`."""
    # Avoid `vars` here: after it is used, Python reads the object's fields several times more
    # slowly.
    object.__setattr__(rules, "_recipe", (make, arguments))
    for number, deal in enumerate(rules.deals):
        if deal._recipe is None:
            object.__setattr__(deal, "_recipe", (deal_of, (rules, number)))
    return rules


def deal_of(rules: Rules, number: int) -> DealRules:
    """Return the rules of the deal with this number, counted from 0."""
    deals = rules.deals
    if number < len(deals):
        return deals[number]
    return deals[-1] if deals[-1].segment.extra else deals[number % len(deals)]


def scoring_parts(scoring: object) -> list[Any]:
    """Return the scorings that a summed scoring is made of, or a list of the scoring itself."""
    if type(parts := getattr(scoring, "parts", None)) is not tuple:
        return [scoring]
    return [leaf for part in parts for leaf in scoring_parts(part)]
