"""The records of a batch of games. A card is the kernel's bit for it, and a set of cards a word."""

from typing import Annotated, NamedTuple

import numpy as np

from cardcore.model.limits import MAX_PLAYERS
from cardcore.rl.forms import LONGEST_CYCLE, MOST_CARDS
from cardcore.simulation.kernel.primitives import BITS, Ints, Record
from cardcore.simulation.kernel.primitives import Records as Records

# In the order of an observation. There is no question between deals, or after the last.
BID, PLAY, TRUMP, CALL, PASS, NO_QUESTION = range(6)
KERNEL_QUESTIONS = np.isin(range(NO_QUESTION + 1), (BID, PLAY, CALL))
"""By question, whether its answers are moves of the kernel."""

PHASES = ("hide", "trump", "cycle", "pass", "forehead", "bids", "tricks")
HIDING, SETTLING, CYCLING, PASSING, SHOWING, BIDDING, TRICKS = range(len(PHASES))

# The first five are also the answers to `trump`, and the kernel's trumps.
TRUMP_RULES = (
    *("C", "D", "H", "S", "none", "turn-up", "dealer-last-card"),
    *("dealer-chooses", "eldest-chooses", "highest-bidder-chooses"),
)
NO_TRUMP, TURN_UP, LAST_CARD, DEALER_CHOOSES, ELDEST_CHOOSES, BIDDER_CHOOSES = range(4, 10)

DEALERS = ("in-turn", "same", "last-trick-winner", "lowest-total")
IN_TURN, SAME, LAST_WINNER, LOWEST_TOTAL = range(len(DEALERS))

NO_CARD = -1


class Setup(Record):
    """Holds what is the same for every deal, under the names of `GameForm` and `Encoding`."""

    players: int
    followed: bool
    """Whether the deals are scored, and the dealers found, outside compiled code."""
    layout_version: int
    seats: int
    most: int
    cards: int
    seat_width: int
    total_scale: int
    first_action: Annotated[Ints, NO_QUESTION]
    """By question, the action of its first answer."""
    column: Annotated[Ints, BITS]
    """By card, its action, and its place in a plane of the observation."""
    bits: Annotated[Ints, MOST_CARDS]
    """By column, the cards that have it."""

    deck_size: int
    deck: Annotated[Ints, MOST_CARDS]
    all_cards: int
    first_dealer: int
    most_cuts: int
    heights: Annotated[Ints, BITS]
    next_dealer: int
    has_extra_deal: bool
    scheduled: int
    target: int
    floor: int
    play_on: bool
    max_deals: int
    streak_length: int
    streak_made: int
    streak_missed: int
    set_bonus: int
    set_best_deal: int
    bag_limit: int
    bag_penalty: int


class DealPlan(Record):
    """Holds what happens in one deal of the schedule. Fields of `DealForm` keep their names."""

    kind: int
    """Its place among the batch's `rules`."""
    phases: Annotated[Ints, len(PHASES)]
    has_bids: bool
    cards_needed: int
    """How many cards of the shuffle may be dealt or turned."""
    trump: int
    fallback: int
    trump_choices: int
    after_cards: int
    pass_count: int
    counts_for_streak: bool
    starts_set: bool
    ends_set: bool
    cycle_start: int
    """Negative if the cycle is the game's."""
    cycle_length: int
    pass_length: int
    if_turned: Annotated[Ints, BITS]
    """By card, the rule that follows when it is turned: mostly its own suit."""
    cycle: Annotated[Ints, LONGEST_CYCLE]
    pass_steps: Annotated[Ints, LONGEST_CYCLE]


class Match(Record):
    """Holds what the kernel's state of a deal lacks."""

    question: int
    legal: int
    """A bit for each legal card, or for each other answer by its place after `first_action`."""
    actor: int
    kind: int
    leader: int
    dealer: int
    visible: int
    """How many of its cards each seat sees, in the order dealt; negative for all."""
    calling: int
    """The card that waits for its call, and which the kernel has not yet played."""
    aside: int
    aside_twice: int
    last_card: int
    """The dealer's card that everybody has seen."""
    forehead: bool
    pass_step: int
    has_passed: bool
    progress: float
    phase: int
    plan: int
    number: int
    seed: int
    cards: Annotated[Ints, MOST_CARDS]
    """The shuffled deck."""


class Seat(Record):
    """Holds what the kernel's state lacks about one seat."""

    won: int
    card: int
    """Its card in this trick."""
    call: int
    played: int
    played_twice: int
    ruled_out: int
    """The cards that its plays prove it lacks."""
    passed: int
    passed_twice: int
    standing: float
    """Its total, as the observation scales it."""
    sealed_bid: int
    total: int
    streak: int
    """How many bids running it has made; negative for those missed."""
    bags: int
    set_bids: int
    set_misses: int
    set_best: int


class Buffers(Record):
    """Gives memory to work in, as compiled code cannot allocate."""

    lanes: Annotated[Ints, 25]
    parities: Annotated[Ints, 5]
    scores: Annotated[Ints, MAX_PLAYERS]
    calls: Annotated[Ints, 16]


class Batch(NamedTuple):
    """Holds the games of a batch, and their rules."""

    setup: Setup
    scratch: Buffers
    plans: Records
    rules: Records
    starts: Records
    """By kind of deal and dealer, the state before the cards are dealt."""
    games: Records
    states: Records
    seats: Records
    """By game and seat."""
