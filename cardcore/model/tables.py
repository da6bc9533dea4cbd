"""A deal's rules as plain data, which is the form in which the kernel plays them."""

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
"""What may happen in a deal before its tricks, each at most once."""

TRUMP_RULES = (
    *("turn-up", "dealer-last-card", "called-card", "declarer-chooses"),
    *("dealer-chooses", "eldest-chooses", "highest-bidder-chooses"),
)
"""How trump may be settled, besides naming a suit or `none`."""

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
"""What a formula of the tables may read. Most are the variables of the key `scoring`.

`sits_out` is 1 if the seat's whole side does, and `alone` if any seat does. `defending` is 1 for
the opponents of a declarer. `matadors` counts the top trumps in a row that the declarer and the
kitty have, or lack. `table_score` is what `scores` and `nil` give, and `card_score` what
`card_points` and `sweep` give to the table's fixed sides. `tricks_played` includes those that
nobody won.
"""


class Tabulated(Protocol):
    """Offers the kernel a rule's compiled form. Any phase, or function that a hook gives, may."""

    def tabulate(self, tables: Tables) -> bool:
        """Write this rule into `tables`, and say whether they now express it exactly."""


class CardFace(NamedTuple):
    """Says how a card with no suit acts in a trick, when it is played in one of its ways."""

    name: str
    rank: int
    """Above 0, it beats the suited cards; or those of its `suit`, if it has one."""
    suit: Suit | None = None
    """The suit that it counts as."""
    opens: bool = False
    """Whether any card may follow when it is led. Otherwise the next card sets the suit."""
    later_wins: bool | None = None
    """Whether it beats an earlier card of its rank; by default as in `Tables`."""
    demands_highest: bool = False
    catches: frozenset[str] = frozenset()
    """If a face of one of these names would win the trick, this one wins instead."""
    destroys_trick: bool = False
    """Whether nobody wins the trick. The seat that would have won it leads to the next."""
    sets_trump: str | None = None
    """What trump becomes when it is played: a suit, `none`, or `turn-up` for the next other suit
    that comes from the stock."""
    then_trump: str | None = None
    """The same, after its trick."""


class Contract(NamedTuple):
    """Describes one bid of an auction."""

    move: int | str
    height: int
    """A bid must be higher than the last."""
    level: int
    after: int | None = None
    """It may be made only over a bid of this height or more."""
    names_trump: bool = False
    trump: Suit | None = None
    value: int = 0
    alone: bool = False
    is_open: bool = False
    """Whether the declarer's hand lies face up after the first trick."""


class HonourSet(NamedTuple):
    """Gives points to a seat that has played all of some different cards."""

    points: int
    cards: frozenset[Card]
    is_taken: bool = False
    """Whether a side must have taken them instead."""
    highest_trump: bool = False
    """Whether the highest trump that was played is needed too, as a further card."""
    lowest_trump: bool = False


@dataclass
class GameTables:
    """Describes who deals, what adjusts the scores, and when the game ends. 0 stands for none.

    Only batches of games read it. A bid is *made* if a fixed side takes exactly its bids, and only
    deals in which every seat has bid count for streaks, sets and bags.
    """

    first_dealer: int = 0
    most_cuts: int = 0
    """If above 0, the highest card deals first instead. Ties cut again, up to so often."""
    heights: Mapping[Card, int] = field(default_factory=dict)
    """How high each card is in the cut."""
    next_dealer: str = "in-turn"
    """One of `NEXT_DEALERS`, as under that key."""

    scheduled: int = 0
    """With no `target`, the game ends after so many deals."""
    target: int = 0
    floor: int = 0
    play_on: bool = False
    """Whether the game goes on while sides tie for the lead."""
    max_deals: int = MAX_DEALS

    streak: tuple[int, int, int] = (0, 0, 0)
    """Its length, and its points if the bids were made and if they were missed."""
    streak_hands: Collection[int] = ()
    """The hand sizes of the deals that count for it."""
    clean_set: tuple[int, int] = (0, 0)
    """For making every bid of a segment: a bonus, and how often its best deal counts again."""
    bags: tuple[int, int] = (0, 0)
    """How many tricks over the bids bring a penalty, and the points that it adds."""

    def fill(self, **fields: Any) -> bool:
        """Set these fields. False if another rule has set one of them already."""
        plain = GameTables()
        is_free = all(getattr(self, name) == getattr(plain, name) for name in fields)
        vars(self).update(fields)
        return is_free


@dataclass
class Tables:
    """Describes one deal. The defaults are following suit, with no bids and no score.

    How the cards rank under each trump is read from the deck.
    """

    steps: list[str] = field(default_factory=list)
    """Those of `STEPS` that the deal has, in order. A phase appends its own."""

    decks: Mapping[Suit | None, Deck] = field(default_factory=dict, repr=False)
    """For rules to read: the deck as it ranks under each trump that it allows, and under none."""

    # The play
    must_follow: bool = True
    must_trump: bool = False
    must_undertrump: bool = True
    must_beat: bool = False
    must_overtrump: bool = False
    must_break_trump: bool = False
    """Whether a trump may not be led until one has been played, unless all the hand is trumps."""
    may_trump: bool = False
    may_undertrump: bool = True
    partner_excuses: bool = False
    exempt: Mapping[Suit | None, frozenset[Card]] = field(default_factory=dict)
    """By trump, the cards that never have to be played."""
    later_wins: bool = False
    """Whether the later of two equal cards wins."""
    equals_cancel: bool = False
    """Whether neither counts. If no card that could win is left, the leader leads again."""
    lead_sets_trump: bool = False
    """Whether the suit of the first card becomes trump, unless the contract has named one."""
    faces: Mapping[tuple[Card, bool], Mapping[str, CardFace]] = field(default_factory=dict)
    """By special card and by whether it is led, its faces by their calls; "" if none is made."""
    always_playable: frozenset[Card] = frozenset()
    only_when_void: frozenset[Card] = frozenset()
    """Cards with no suit that may not be played by a seat that can follow."""
    called: frozenset[Card] = frozenset()
    """Cards that are called high or low. This is short for their `faces`."""
    names_suit: bool = False
    """Whether such a card names a suit when it is led."""
    opening: Card | None = None
    """The card that must be led first."""
    first_trick_bars: frozenset[Card] = frozenset()
    """Cards that may not be played to the first trick while another may."""
    held_back: frozenset[Card] = frozenset()
    """Cards that may not be led until one of `breakers` has been played."""
    breakers: frozenset[Card] = frozenset()
    first_lead: str = "eldest"
    """One of `LEADERS`. The `holder` is that of the opening card."""
    first_to_draw: int | None = None
    """0 for the winner of a trick, 1 for the next seat, or None if nobody draws."""
    until: str = ""
    """A formula. The deal ends after a trick if it holds for any seat."""

    # The step `bids`
    first_bidder: int | None = None
    """Seats after the dealer, or None if there are no bids."""
    declarer_bids_first: bool = False
    min_bid: int = 0
    max_bid: int | None = None
    """None for as many tricks as there are."""
    cap_sides: bool = False
    """Whether a bid above `min_bid` is barred if it takes a side's bids past the cards."""
    hook: bool = False
    bid_limits: tuple[str, str, str] | None = None
    """Formulas that are worked out for each bidder, in place of `min_bid`, `max_bid` and `hook`.
    Limits that leave no bid give way to the lowest, and the hook gives way to the limits."""
    sealed: bool = False
    blind: bool = False
    """Whether the bids were made without knowing the hands as they are played."""

    # The steps `trump` and `cycle`, in the words of the key `trump`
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
    """How many seats on the cards go, deal by deal."""

    # The step `makers`, as under that key
    stick_the_dealer: bool = False
    discard_turned: bool = False
    may_go_alone: bool = False
    turned_to_maker: bool = False

    # The step `auction`, as under that key
    contracts: Sequence[Contract] = ()
    """From the lowest."""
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
    """By a side's bid and tricks. If it is empty, `card_points` score."""
    nil: tuple[int, int] = (0, 0)
    """Added for each seat that bids zero: if it takes no trick, and if it takes any."""
    nil_tricks_count: bool = True
    """If false, the tricks of a seat that bids zero count only once its side has made its bid."""
    per_bag: float = 0
    """What search counts for each trick over a side's bid, beside the score."""
    card_points: Mapping[Card, int] = field(default_factory=dict)
    sweep: tuple[int, int] = (0, 0)
    """If one side takes all the positive card points: how often they are added again to its own
    score, and to that of each other side."""
    points_by_trump: Mapping[Suit | None, Mapping[Card, int]] = field(default_factory=dict)
    """For a trump, all the cards' points, if they differ under it."""
    carry_over: bool = False
    """Whether the points in a trick that nobody wins go to the winner of the next."""
    honours: Mapping[Suit | None, Sequence[HonourSet]] = field(default_factory=dict)
    """By trump. They count only in a formula."""
    last_trick: int = 0
    captures: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By the names of a winning card and of another in its trick, or of their faces."""
    kitty_for: str = "nobody"
    """One of `KITTY_OWNERS`."""
    formula: str = ""
    """A seat's score, in place of the two above: an expression in Python's syntax, of numbers,
    `VARIABLES`, `min`, `max`, `abs`, `floor` and `ceil`. `and` and `or` give 0 or 1."""
    needs_bids: bool = False
    """Whether the formula reads bids that some phase takes."""
    made: str = "0"
    """The formula of the variable `made`, which is worked out for the declarer."""
    carry: str = ""
    """A formula. The most that it gives for any seat is the next deal's `carried`."""
    given: Mapping[str, Callable[[Any], int]] = field(default_factory=dict)
    """Further variables, each read from a view once the phases outside the kernel are over."""

    game: GameTables = field(default_factory=GameTables)
    """What lies between the deals. The dealers, the adjustments and the end fill it."""

    def add(self, rule: object) -> bool:
        """Tabulate `rule` if it can be. A subclass may play differently, so it must say so anew."""
        return "tabulate" in vars(type(rule)) and cast(Tabulated, rule).tabulate(self)

    def add_step(self, step: str, **fields: Any) -> bool:
        """Append one of `STEPS` and set its fields. False if the deal has that step already."""
        if step in self.steps:
            return False
        self.steps.append(step)
        for name, value in fields.items():
            getattr(self, name)
            setattr(self, name, value)
        return True

    def add_sum(self, scorings: Sequence[object]) -> bool:
        """Tabulate the sum of these scorings. At most one may be a table, and one count cards."""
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
