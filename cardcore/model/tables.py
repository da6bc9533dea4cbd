"""A deal's rules as plain data, which is the form that the kernel plays from."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, cast

from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.limits import MAX_DEALS

STEPS = (
    *("hide", "lay kitty", "trump", "cycle", "auction", "take kitty", "fill", "partner"),
    *("pass", "forehead", "bids", "makers", "under stock"),
)
"""The steps that may come before trick play. Each occurs at most once in a deal."""

TRUMP_RULES = (
    *("turn-up", "dealer-last-card", "called-card", "declarer-chooses"),
    *("dealer-chooses", "eldest-chooses", "highest-bidder-chooses"),
)
"""The ways to settle trump, other than a fixed suit or `none`."""

LEADERS = (
    *("eldest", "dealer", "first-bidder", "highest-bidder", "declarer", "after-declarer"),
    "holder",
)
KITTY_OWNERS = ("nobody", "declarer", "defenders", "last-trick")
NEXT_DEALERS = ("in-turn", "same", "last-trick-winner", "lowest-total")

VARIABLES = (
    *("bid", "tricks", "off", "cards", "players", "round", "dealer", "partners", "sits_out"),
    *("points", "their_points", "most_points", "their_tricks", "matadors"),
    *("total_bid", "highest_bid", "exact_count", "last_bidder", "total", "behind"),
    *("declarer", "bidder", "defending", "contract", "value", "stake", "made", "alone"),
    *("declarer_tricks", "kitty_left", "table_score", "card_score"),
    *("honours", "their_honours", "carried", "tricks_played"),
)
"""The variables that a formula in `Tables` may use. Most are those of the YAML key `scoring`.

`sits_out` is 1 if the seat's whole side sits out, and `alone` is 1 if any seat does. `defending` is
1 for the declarer's opponents. `matadors` counts the consecutive top trumps that the declarer and
the kitty have, or lack. `table_score` is the score from `scores` and `nil`. `card_score` is the
score from `card_points` and `sweep`, for the table's fixed sides. `tricks_played` includes tricks
that nobody won.
"""


class Tabulated(Protocol):
    """Protocol for a rule that can run on the kernel.

    Any phase, and any function that a hook returns, may implement it.
    """

    def tabulate(self, tables: Tables) -> bool:
        """Write this rule into `tables`, and return whether they now express it exactly."""


class CardFace(NamedTuple):
    """Describes one way to play a card that has no suit, and how the card then acts in a trick."""

    name: str
    rank: int
    """If positive, the card beats all suited cards, or only the cards of `suit` if that is set."""
    suit: Suit | None = None
    """The suit that it counts as."""
    opens: bool = False
    """Whether any card may follow when it is led. Otherwise the next card sets the suit."""
    later_wins: bool | None = None
    """Whether it beats an earlier card of the same rank. None means `Tables.later_wins`."""
    demands_highest: bool = False
    catches: frozenset[str] = frozenset()
    """If a face of one of these names would win the trick, this one wins instead."""
    destroys_trick: bool = False
    """Whether nobody wins the trick. The seat that would have won leads the next trick."""
    sets_trump: str | None = None
    """The new trump once the card is played.

    It is a suit, `none`, or `turn-up` for the next different suit turned up from the stock.
    """
    then_trump: str | None = None
    """Like `sets_trump`, but takes effect after the trick."""


class Contract(NamedTuple):
    """Describes one bid of an auction."""

    move: int | str
    height: int
    """The bid's rank in the auction. Each bid must be higher than the previous one."""
    level: int
    after: int | None = None
    """If set, the bid may be made only over a bid of at least this height."""
    names_trump: bool = False
    trump: Suit | None = None
    value: int = 0
    alone: bool = False
    is_open: bool = False
    """Whether the declarer's hand lies face up after the first trick."""


class HonourSet(NamedTuple):
    """Describes a set of distinct cards that earns points for a seat that has played them all."""

    points: int
    cards: frozenset[Card]
    is_taken: bool = False
    """If true, a side must have taken the cards instead."""
    highest_trump: bool = False
    """Whether the set also needs the highest trump played, as an additional card."""
    lowest_trump: bool = False


@dataclass
class GameTables:
    """Describes the rules between deals: who deals, score adjustments, and the end of the game.

    A value of 0 switches a rule off. Only batches of games read these tables. A bid is *made* if a
    fixed side takes exactly the sum of its bids. Only deals in which every seat has bid count for
    streaks, sets and bags.
    """

    first_dealer: int = 0
    most_cuts: int = 0
    """If positive, the seats cut for the first deal, and ties cut again up to this many times."""
    heights: Mapping[Card, int] = field(default_factory=dict)
    """How high each card is in the cut."""
    next_dealer: str = "in-turn"
    """One of `NEXT_DEALERS`, with the same meaning as in the YAML key `next_dealer`."""

    scheduled: int = 0
    """The number of deals after which the game ends, if there is no `target`."""
    target: int = 0
    floor: int = 0
    play_on: bool = False
    """Whether the game goes on while sides tie for the lead."""
    max_deals: int = MAX_DEALS

    streak: tuple[int, int, int] = (0, 0, 0)
    """The length of a streak, the points for a streak of made bids, and those for missed bids."""
    streak_hands: Collection[int] = ()
    """The hand sizes of the deals that count towards a streak."""
    clean_set: tuple[int, int] = (0, 0)
    """The reward for making every bid of a segment: a bonus, and a multiple of the best deal."""
    bags: tuple[int, int] = (0, 0)
    """The number of overtricks that brings a penalty, and the points that the penalty adds."""

    def fill(self, **fields: Any) -> bool:
        """Set these fields. Return False if another rule has already set any of them."""
        plain = GameTables()
        is_free = all(getattr(self, name) == getattr(plain, name) for name in fields)
        vars(self).update(fields)
        return is_free


@dataclass
class Tables:
    """Describes one deal for the kernel. The defaults mean following suit, no bids and no score.

    The ranking of the cards under each trump comes from the deck.
    """

    steps: list[str] = field(default_factory=list)
    """The `STEPS` of this deal, in order. Each phase appends its own step."""

    decks: Mapping[Suit | None, Deck] = field(default_factory=dict, repr=False)
    """The deck as it ranks under each possible trump and under none. Rules only read this."""

    # The play
    must_follow: bool = True
    must_trump: bool = False
    must_undertrump: bool = True
    must_beat: bool = False
    must_overtrump: bool = False
    must_break_trump: bool = False
    """Whether leading a trump is barred until one has been played, unless a hand has only
    trumps.
    """
    may_trump: bool = False
    may_undertrump: bool = True
    partner_excuses: bool = False
    exempt: Mapping[Suit | None, frozenset[Card]] = field(default_factory=dict)
    """For each trump, the cards that a seat can never be forced to play."""
    later_wins: bool = False
    """Whether the later of two equal cards wins."""
    equals_cancel: bool = False
    """Whether equal cards cancel out. If no card that could win is left, the leader leads again."""
    lead_sets_trump: bool = False
    """Whether the suit of the first card becomes trump, unless the contract has named one."""
    faces: Mapping[tuple[Card, bool], Mapping[str, CardFace]] = field(default_factory=dict)
    """The faces of each special card, keyed by `(card, is_led)` and then by call ("" for none)."""
    always_playable: frozenset[Card] = frozenset()
    only_when_void: frozenset[Card] = frozenset()
    """Cards with no suit that may not be played by a seat that can follow."""
    called: frozenset[Card] = frozenset()
    """Cards that are called high or low. This is a shorthand for their `faces`."""
    names_suit: bool = False
    """Whether a card in `called` also names a suit when it is led."""
    opening: Card | None = None
    """The card that must be led first."""
    first_trick_bars: frozenset[Card] = frozenset()
    """Cards that may not be played to the first trick while another may."""
    held_back: frozenset[Card] = frozenset()
    """Cards that may not be led until one of `breakers` has been played."""
    breakers: frozenset[Card] = frozenset()
    first_lead: str = "eldest"
    """One of `LEADERS`. `holder` means the seat that holds the `opening` card."""
    first_to_draw: int | None = None
    """Who draws first after a trick: 0 for its winner, 1 for the next seat, or None for no draw."""
    until: str = ""
    """A formula that ends the deal after a trick if it is true for any seat."""

    # The step `bids`
    first_bidder: int | None = None
    """The first bidder, counted in seats after the dealer, or None if there are no bids."""
    declarer_bids_first: bool = False
    min_bid: int = 0
    max_bid: int | None = None
    """The highest bid allowed. None means the number of tricks."""
    cap_sides: bool = False
    """Whether to bar a bid above `min_bid` that takes a side's bids past the hand size."""
    hook: bool = False
    bid_limits: tuple[str, str, str] | None = None
    """Formulas, evaluated for each bidder, that replace `min_bid`, `max_bid` and `hook`.

    If the limits leave no bid, the lowest is allowed. The limits take priority over the hook.
    """
    sealed: bool = False
    blind: bool = False
    """Whether the bids were made without knowing the hands as they are played."""

    # The steps `trump` and `cycle`, with the same values as the YAML key `trump`
    trump: str = "none"
    fallback: str = "none"
    if_turned: Mapping[Card, str] = field(default_factory=dict)
    trump_choices: Sequence[str] = ()
    after_cards: int = 0
    """How many of its cards each seat sees while trump is chosen; 0 for all."""
    cycle: Sequence[str] = ()
    cycle_start: int | None = None
    """The deal at which a segment's own cycle starts."""

    # The step `pass`
    pass_count: int = 0
    pass_steps: Sequence[int] = ()
    """How many seats ahead the cards are passed, for each deal in turn."""

    # The step `makers`, as in the YAML key of that name
    stick_the_dealer: bool = False
    discard_turned: bool = False
    may_go_alone: bool = False
    turned_to_maker: bool = False

    # The step `auction`, as in the YAML key of that name
    contracts: Sequence[Contract] = ()
    """The possible bids, lowest first."""
    first_caller: int = 1
    rounds: int | None = None
    pass_is_final: bool = True
    dealer_may_match: bool = False
    doubling: str = "none"
    all_pass: str = "void"

    # The steps `lay kitty`, `take kitty` and `partner`
    kitty_size: int = 0
    kitty_shown: bool = False
    kitty_optional: bool = False
    partner_card: Card | None = None
    partner_is_called: bool = False

    # The score
    scores: tuple[tuple[int, ...], ...] = ()
    """The scores, indexed by a side's bid and tricks. If empty, `card_points` give the score."""
    nil: tuple[int, int] = (0, 0)
    """The points added for a seat that bids zero: if it takes no trick, and if it takes any."""
    nil_tricks_count: bool = True
    """If false, the tricks of a seat that bids zero count only once its side has made its bid."""
    per_bag: float = 0
    """The value that search adds to the score for each overtrick."""
    card_points: Mapping[Card, int] = field(default_factory=dict)
    sweep: tuple[int, int] = (0, 0)
    """The effect of one side taking all the positive card points.

    The two numbers are the multiples of those points that are added to its own score, and to each
    other side's.
    """
    points_by_trump: Mapping[Suit | None, Mapping[Card, int]] = field(default_factory=dict)
    """The points of all the cards under each trump for which they differ from `card_points`."""
    carry_over: bool = False
    """Whether the points in a trick that nobody wins go to the winner of the next."""
    honours: Mapping[Suit | None, Sequence[HonourSet]] = field(default_factory=dict)
    """The honour sets under each trump. They score only through `formula`."""
    last_trick: int = 0
    captures: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """Bonus points, keyed by the names of a winning card or face and of another in its trick."""
    kitty_for: str = "nobody"
    """One of `KITTY_OWNERS`."""
    formula: str = ""
    """A formula for a seat's score, which replaces `scores` and `card_points` as the scoring.

    It is a Python expression of numbers, `VARIABLES`, `min`, `max`, `abs`, `floor` and `ceil`.
    `and` and `or` evaluate to 0 or 1.
    """
    needs_bids: bool = False
    """Whether the formula reads bids, so that some phase must ask for them."""
    made: str = "0"
    """The formula for the variable `made`, which is evaluated for the declarer."""
    carry: str = ""
    """A formula whose largest value over all seats becomes the next deal's `carried`."""
    given: Mapping[str, Callable[[Any], int]] = field(default_factory=dict)
    """Extra variables, each read from a view after the phases that the kernel does not play."""

    game: GameTables = field(default_factory=GameTables)
    """The rules between deals, which the dealer, adjustment and game-end rules fill in."""

    def add(self, rule: object) -> bool:
        """Call `rule.tabulate`, and return whether the tables now express the rule.

        An inherited `tabulate` does not count, because a subclass may play differently.
        """
        return "tabulate" in vars(type(rule)) and cast(Tabulated, rule).tabulate(self)

    def add_step(self, step: str, **fields: Any) -> bool:
        """Append one of `STEPS` and set its fields.

        Return False if the deal already has the step.
        """
        if step in self.steps:
            return False
        self.steps.append(step)
        for name, value in fields.items():
            getattr(self, name)
            setattr(self, name, value)
        return True

    def add_sum(self, scorings: Sequence[object]) -> bool:
        """Tabulate the sum of these scorings, and return whether that succeeded.

        At most one of them may be a score table, and at most one may count card points.
        """
        terms, table, points = [], self.scores, self.card_points
        for scoring in scorings:
            self.formula, self.scores, self.card_points = "", (), {}
            if not self.add(scoring) or (table and self.scores) or (points and self.card_points):
                return False
            terms.append(self.formula or ("table_score" if self.scores else "card_score"))
            table, points = table or self.scores, points or self.card_points
        self.scores, self.card_points = table, points
        self.formula = " + ".join(f"({term})" for term in terms)
        return True
