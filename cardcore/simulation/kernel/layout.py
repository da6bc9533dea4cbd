"""The kernel's records of a deal's rules and of its state, and how it numbers cards and moves.

Each card is one bit, and a set of cards is one word. `tables.card_bits` gives the order.
"""

from typing import Annotated

from cardcore.model import tables
from cardcore.model.cards import Suit
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.moves import CALLS, Call
from cardcore.model.tables import STEPS
from cardcore.simulation.kernel.jit import Bytes, Doubles, Ints, Record, Shorts
from cardcore.simulation.tables import (
    LONGEST_CHOICE,
    LONGEST_CYCLE,
    LONGEST_FORMULA,
    MOST_CAPTURES,
    MOST_CARDS,
    MOST_GIVEN,
    MOST_HONOURS,
    MOST_SUITS,
)

BITS = 64
# Placeholders for an unknown card, and for a position in the stock whose card has been taken.
NO_CARD, GONE = -1, -2
NOBODY = -1

# Kinds of card beyond the suits: those that beat every suit, and those that lose to them. As the
# suit led, they mean that any card may follow, and that no suit has been led yet.
TOP, OPEN = MOST_SUITS, MOST_SUITS + 1
NO_SUIT = TOP
TRUMPS = NO_SUIT + 1

# A play is a card's bit, plus CALL times the number of what is declared with it. Its *face*, which
# decides how it ranks, is the card's bit if there is no call, and otherwise BITS plus that number.
CALL_SHIFT = 6
CALL = 1 << CALL_SHIFT
FACES = 2 * BITS
HIGH, LOW, HIGH_SUIT, LOW_SUIT = (
    [*CALLS].index(str(Call(high, suit))) + 1
    for suit in (None, Suit.CLUBS)
    for high in (True, False)
)
MOST_MOVES = LONGEST_CHOICE

# The moves of the questions below are, in the same order: a number of tricks; a play; a trump's
# number; a card; DECLINE or ACCEPT; DECLINE, or FIRST_SUIT plus a suit; a card; DECLINE or ACCEPT;
# DECLINE, DOUBLE, REDOUBLE, or FIRST_CONTRACT plus a contract's index; ACCEPT or DECLINE; a card.
QUESTIONS = (
    *("bid", "play", "trump", "pass", "order", "trump", "discard", "alone", "auction", "kitty"),
    "partner",
)
BID, PLAY, TRUMP, PASS, ORDER, NAME, DISCARD, ALONE, AUCTION, KITTY, PARTNER, OVER = range(12)
DECLINE, ACCEPT, FIRST_SUIT = 0, 1, 1
DOUBLE, REDOUBLE, FIRST_CONTRACT = 1, 2, 3
MOST_CONTRACTS = MOST_MOVES - FIRST_CONTRACT

(
    HIDING, LAYING, SETTLING, CYCLING, CALLING, TAKING, FILLING, PARTNERING,
    PASSING, SHOWING, BIDDING, MAKING, TUCKING, PLAYING,
) = range(len(STEPS) + 1)  # fmt: skip

# A rule for trump is a trump's number, or one of these.
TRUMP_RULES = tables.TRUMP_RULES
(
    TURN_UP, LAST_CARD, CALLED_CARD, DECLARER_CHOOSES,
    DEALER_CHOOSES, ELDEST_CHOOSES, BIDDER_CHOOSES, OWN_SUIT,
) = range(TRUMPS, TRUMPS + len(TRUMP_RULES) + 1)  # fmt: skip

LEADERS = tables.LEADERS
ELDEST, DEALER, FIRST_BIDDER, HIGHEST_BIDDER, DECLARER, AFTER_DECLARER, HOLDER = range(len(LEADERS))

KITTY_OWNERS = tables.KITTY_OWNERS
FOR_NOBODY, FOR_DECLARER, FOR_DEFENDERS, FOR_LAST_TRICK = range(len(KITTY_OWNERS))


class StateRecord(Record):
    """Holds a deal in progress. A set of seats is a word with a bit for each."""

    question: int
    actor: int
    tricks_left: int
    """The number of tricks left, which is positive until the deal is over."""
    trump: int
    trumps: int
    """The cards that follow the suit `trump`."""
    wild: int
    """The cards of no suit, under this trump."""
    sitting_out: int
    playing: int
    """How many seats play to each trick."""
    tricks_done: int
    leader: int
    place: int
    """How many cards the trick has so far."""
    led: int
    beaters: int
    """The cards that would be the strongest in this trick."""
    call_beaters: int
    """The calls that would be the strongest in this trick."""
    strongest: int
    """The seat whose card is the strongest so far."""
    winner: int
    """`strongest`, unless its card is caught or cancelled. If `unwon`, the seat that leads next."""
    unwon: bool
    """Whether nobody is winning this trick or, between tricks, whether nobody won the last."""
    must_play_top: bool
    """Whether the lead calls for each hand's highest card of its suit."""
    played: int
    """The cards that have been played."""
    nil_bidders: int
    takers: int
    """The seats that have taken a trick."""
    trick_points: int
    trick_penalties: int
    out: int
    """The cards that have been neither played nor left face up."""
    out_twice: int
    out_more: int
    bids_left: int
    """The number of bids still to come, which is positive only during the bidding."""
    bid_total: int
    min_bid: int
    """This and the next two fields are as in the rules, unless `bid_limits` set them for
    the actor.
    """
    max_bid: int
    hook: bool
    dealer: int
    visible: int
    """How many of its cards each seat sees, in the order dealt; negative for all."""

    # By seat.
    hand: Annotated[Ints, MAX_PLAYERS]
    twice: Annotated[Ints, MAX_PLAYERS]
    """The cards of which it holds two copies or more."""
    bid: Annotated[Shorts, MAX_PLAYERS]
    """The seat's bid, or a negative number while it is unknown."""
    tricks: Annotated[Shorts, MAX_PLAYERS]
    move_of: Annotated[Shorts, MAX_PLAYERS]
    """Its play to this trick, or `NO_CARD`."""
    points: Annotated[Ints, MAX_PLAYERS]
    played_by: Annotated[Ints, MAX_PLAYERS]
    """The cards that it has played."""
    not_followed: Annotated[Ints, MAX_PLAYERS]
    """The cards of the suits that it has failed to follow.

    Networks read this; sampling does not.
    """

    # By the table's fixed sides.
    contract: Annotated[Shorts, MAX_PLAYERS]
    """The sum of its bids."""
    won: Annotated[Shorts, MAX_PLAYERS]
    """The tricks that help to make its contract."""
    nil_tricks: Annotated[Shorts, MAX_PLAYERS]
    """Its other tricks: those of a failed nil, where they do not help."""
    card_points: Annotated[Ints, MAX_PLAYERS]
    penalties: Annotated[Ints, MAX_PLAYERS]
    """The sum of the side's positive card points."""

    # What comes before the tricks.
    step: int
    """The index of the current step in the rules' `steps`."""
    number: int
    """The number of the deal, from 0."""
    first_bidder: int
    first_leader: int
    """The seat that leads first if that is known in advance, and otherwise `NOBODY`."""
    opener: int
    """If this is a seat, it is asked first in steps where the order makes no difference."""
    forehead: bool
    """Whether each hand is seen by the other seats."""
    turned: int
    """The card that was last turned or shown for trump."""
    last_card: int
    """The dealer's card that everybody has seen."""
    proposed: int
    """The trump that may be ordered."""
    pass_step: int
    picked: int
    """How many cards have been picked for the pass, by all seats together."""
    declarer: int
    """The declarer or the maker of trump. During an auction, the highest bidder so far."""
    offer: int
    """The index of the highest bid among the contracts, or a negative number if there is none."""
    level: int
    value: int
    stake: int
    last_to_act: int
    passed: int
    """The seats that have passed in the auction."""
    kitty_left: bool
    called_card: int
    """The card whose holder is the declarer's secret partner."""
    given: Annotated[Ints, MOST_GIVEN]
    carried: int
    """The value of `carried_after` for the previous deal."""
    exposed: int
    """The seats whose hands an open contract has laid face up."""
    lost_penalties: int
    """The penalty points in tricks that nobody has taken."""

    # Places in `cards`.
    top: int
    turned_at: int
    turned_end: int
    kitty_at: int
    discards_at: int
    discards_made: int
    discards_due: int
    discarder: int
    cards: Annotated[Bytes, MOST_CARDS]
    """The shuffled deck: the hands, and then the stock. Discards reuse the stock's positions."""
    picks: Annotated[Bytes, MOST_CARDS]
    """The cards that each seat passes, seat after seat. They leave the hand as they are picked."""

    # By seat.
    more: Annotated[Ints, MAX_PLAYERS]
    """Its copies beyond two, in a counter of four bits for each card that can have any."""
    shown: Annotated[Ints, MAX_PLAYERS]
    """The cards that everybody has seen it take. It may have played them since."""
    team: Annotated[Ints, MAX_PLAYERS]
    """The seats of its side in this deal, except a secret partner."""
    totals: Annotated[Ints, MAX_PLAYERS]
    """Its total before this deal."""
    taken: Annotated[Ints, MAX_PLAYERS]
    """The cards in its tricks. They are tracked only if the rules have twists."""
    sealed_bid: Annotated[Shorts, MAX_PLAYERS]
    turns: Annotated[Shorts, MAX_PLAYERS]
    """How often it has spoken in the auction, or on the making of trump."""
    offered: Annotated[Shorts, MAX_PLAYERS]
    """The index of its highest bid among the contracts, or a negative number if there is none."""


class Program(Record):
    """Holds a formula.

    Instruction `i` writes its result to register `i`, for later instructions.
    """

    size: int
    code: Annotated[Shorts, LONGEST_FORMULA, 4]
    """An operation, and its operands."""
    numbers: Annotated[Doubles, LONGEST_FORMULA // 2]


class RulesRecord(Record):
    """Holds one deal's rules. Fields shared with `Tables` have the same meaning."""

    players: int
    sides: int
    hand_size: int
    sign: int
    """1 if the highest score wins, and -1 if the lowest does."""
    has_duties: bool
    """Whether anything but following suit limits the legal cards."""
    has_extras: bool
    """Whether the end of a trick may involve more than counting it and its card points."""
    has_twists: bool
    has_catches: bool
    has_faces: bool
    must_weigh_cards: bool
    has_points: bool
    must_follow: bool
    must_trump: bool
    must_undertrump: bool
    must_beat: bool
    must_overtrump: bool
    must_break_trump: bool
    may_trump: bool
    may_undertrump: bool
    partner_excuses: bool
    later_wins: bool
    equals_cancel: bool
    lead_sets_trump: bool
    changes_trump: bool
    called: int
    """The cards that may take a call."""
    demanding: int
    """The calls that, when led, demand each hand's highest card."""
    always_playable: int
    only_when_void: int
    opening: int
    first_trick_bars: int
    held_back: int
    breakers: int
    first_lead: int
    first_to_draw: int
    """Who draws first, as in `Tables`, or a negative number if nobody draws."""
    first_bidder: int
    """Who bids first, as in `Tables`, or a negative number if there are no bids."""
    declarer_bids_first: bool
    min_bid: int
    max_bid: int
    cap_sides: bool
    hook: bool
    sealed: bool
    blind: bool

    scores_cards: bool
    """Whether `points` alone score the deal."""
    point_cards: int
    """The cards whose `points` are not 0."""
    penalty_cards: int
    costliest: int
    """The penalty cards that cost the most, unless all cost the same."""
    sweep_own: int
    sweep_others: int
    has_nil: bool
    nil_made: int
    nil_failed: int
    nil_tricks_count: bool
    per_bag: float
    score_rows: int
    """How many sums a side's bids can have: 1 if there are no bids."""
    carry_over: bool
    last_trick: int
    kitty_for: int
    captures: int
    """How many rows `capture` has."""

    side: Annotated[Ints, MAX_PLAYERS]
    """By seat, its fixed side."""
    first_seat: Annotated[Ints, MAX_PLAYERS]
    """The first seat of each fixed side."""

    # With no trump.
    wild: int
    """The cards of no suit."""
    suit_cards: Annotated[Ints, OPEN + 1]
    """By kind, the cards that follow it."""
    kind: Annotated[Ints, BITS]
    points: Annotated[Ints, BITS]
    above: Annotated[Ints, BITS]
    """By card, the cards that beat it."""
    same: Annotated[Ints, BITS]
    """By card, the bits of all its copies."""

    # Indexed by trump, and then as the fields above or by face.
    wild_under: Annotated[Ints, TRUMPS]
    suit_under: Annotated[Ints, TRUMPS, OPEN + 1]
    kind_under: Annotated[Bytes, TRUMPS, BITS]
    points_under: Annotated[Ints, TRUMPS, BITS]
    strength_under: Annotated[Ints, TRUMPS, BITS]
    """Each card's strength when its own suit is led, as in `Deck.strength`."""
    exempt: Annotated[Ints, TRUMPS]
    high_faces: Annotated[Ints, TRUMPS, 2]
    """The cards, and the calls, of the special faces that have a rank above 0."""
    leads: Annotated[Bytes, TRUMPS, FACES]
    """The kind that each face sets as the suit led."""
    beaters: Annotated[Ints, TRUMPS, FACES, 2]
    """The cards, and the calls, that beat each face when they are played after it."""

    catchers: Annotated[Ints, FACES, 2]
    """By face, the cards and the calls that catch it."""
    destroyers: Annotated[Ints, 2]
    """The cards, and the calls, that destroy a trick."""
    sets_trump: Annotated[Bytes, FACES]
    """By face, a trump's number, `TURN_UP`, or a negative number for no change."""
    then_trump: Annotated[Bytes, FACES]
    calls: Annotated[Ints, BITS, 2]
    """By card and by whether it is led, the calls that it may take."""
    capture: Annotated[Ints, MOST_CAPTURES, 5]
    """Each row holds the cards and calls that capture, those that are captured, and the points."""
    scores: Annotated[Ints, 2 * BITS, BITS]
    """The scores, indexed by a side's contract and tricks."""
    formula: Program
    made: Program
    until: Program
    carry: Program
    min_bid_formula: Program
    max_bid_formula: Program
    hook_formula: Program
    honours: Annotated[Ints, TRUMPS]
    """By trump, how many rows `honour` has."""
    honour: Annotated[Ints, TRUMPS, MOST_HONOURS, 5]
    """The fields of each `HonourSet`, with one bit for each card."""

    # What comes before the tricks.
    start: StateRecord
    """The state before the cards are shuffled."""
    deck_size: int
    deck: Annotated[Bytes, MOST_CARDS]
    """The cards, in the order of `Deck.cards`."""
    all_cards: int
    suits: int
    """A bit for each suit that has cards."""
    first_cards: int
    """How many cards each seat is dealt at first."""
    deals: int
    """The length of the schedule."""
    steps: Annotated[Bytes, PLAYING + 1]
    trump: int
    fallback: int
    if_turned: Annotated[Bytes, BITS]
    trump_choices: int
    after_cards: int
    cycle_start: int
    """The deal at which the cycle starts, or a negative number if it spans the whole game."""
    cycle_length: int
    cycle: Annotated[Bytes, LONGEST_CYCLE]
    pass_count: int
    pass_length: int
    pass_steps: Annotated[Bytes, LONGEST_CYCLE]
    stick_the_dealer: bool
    discard_turned: bool
    may_go_alone: bool
    turned_to_maker: bool
    kitty_size: int
    kitty_shown: bool
    kitty_optional: bool
    partner_card: int
    partner_is_called: bool

    contracts: int
    """The number of contracts. The arrays below hold the fields of each `Contract`."""
    first_caller: int
    rounds: int
    """The most rounds of the auction, or a negative number for no limit."""
    pass_is_final: bool
    dealer_may_match: bool
    may_double: bool
    double_is_final: bool
    last_must_bid: bool
    plays_if_all_pass: bool
    height: Annotated[Shorts, MOST_CONTRACTS]
    after: Annotated[Shorts, MOST_CONTRACTS]
    """The height that a bid must follow, or a negative number if it may always be made."""
    names: Annotated[Bytes, MOST_CONTRACTS]
    """The trump that it names, or a negative number."""
    alone: Annotated[Bytes, MOST_CONTRACTS]
    is_open: Annotated[Bytes, MOST_CONTRACTS]
    level: Annotated[Ints, MOST_CONTRACTS]
    value: Annotated[Ints, MOST_CONTRACTS]
