"""The records of a batch of games. A card is a bit index, and a set of cards is a word.

The fields that every step reads are stored apart from the rest, for cache locality.
"""

from typing import Annotated, NamedTuple

from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.tables import NEXT_DEALERS
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.jit import Bytes, Ints, Record, Records, Shorts
from cardcore.simulation.kernel.layout import BITS, MOST_CONTRACTS, MOST_MOVES, OVER, TRUMPS
from cardcore.simulation.tables import MOST_CARDS

DECLARE = OVER + 1
"""A question that only batches ask: an agent chooses a card, and then its call in a second step."""
ALOUD = sum(1 << question for question in (layout.ORDER, layout.NAME, layout.ALONE, layout.AUCTION))
"""A bit for each question whose answers are among a view's `plays`."""
IN_TURN, SAME, LAST_WINNER, LOWEST_TOTAL = range(len(NEXT_DEALERS))
NOWHERE = -1
"""Marks an action, or an index in the observation, that the game does not have."""


class Setup(Record):
    """Holds what is the same for every deal.

    Fields shared with `GameTables` have the same meaning.
    """

    players: int
    followed: bool
    """Whether Python code, rather than the kernel, scores the deals and chooses the dealers."""
    most: int
    """The most tricks that an observation has room for."""
    total_scale: int
    column: Annotated[Bytes, BITS]
    """Each card's action, which is also its index in a plane of the observation."""
    twins: Annotated[Ints, MOST_CARDS]
    """The set of cards in each column."""
    copies: Annotated[Bytes, MOST_CARDS]
    """The number of cards in each column that the deck has."""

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


class TablePlaces(Record):
    """Holds the offset of each piece that is not per seat, in a field named after the piece."""

    hand: int
    aside: int
    passed: int
    discarded: int
    under_stock: int
    hand_size: int
    tricks: int
    deal: int
    stock: int
    contract: int
    stake: int
    kitty_left: int
    called_card: int
    by_question: Annotated[Ints, DECLARE + 1]
    by_trump: Annotated[Ints, TRUMPS]


class SeatPlaces(Record):
    """Holds the offset of each piece of one seat, in a field named after the piece."""

    trick: int
    played: int
    shown: int
    dealt: int
    leads: int
    standing: int
    bid: int
    won: int
    present: int
    partner: int
    takes_passes: int
    total: int
    held: int
    on_my_side: int
    sits_out: int
    played_for: int
    word: int
    declarer: int
    highest_bid: int
    has_passed: int
    turns: int
    by_void: Annotated[Ints, TRUMPS]


class Numbering(Record):
    """Holds the action, and the index in a piece, of each move in one kind of deal."""

    action: Annotated[Shorts, DECLARE + 1, MOST_MOVES]
    """The action, indexed by question and move."""
    word: Annotated[Shorts, DECLARE + 1, MOST_MOVES]
    """The index among the words, indexed by question and move."""
    contract: Annotated[Shorts, MOST_CONTRACTS]
    by_call: Annotated[Ints, MAX_PLAYERS, BITS]
    """A call's index in the observation, by seats after the viewer and by call."""


class ScheduledDeal(Record):
    """Describes one deal of the schedule."""

    kind: int
    """The deal's index in the batch's `rules`."""
    cards_needed: int
    """How many cards of the shuffle may come into play."""
    counts_for_streak: bool
    starts_set: bool
    ends_set: bool


class Match(Record):
    """Holds the data of a game that every step reads, apart from the kernel's state of the deal."""

    question: int
    legal: int
    """A bit for each legal move, or for each legal card in trick play. Not used in an auction."""
    kind: int
    calling: int
    """The card that is waiting for its call, which the kernel has not yet played."""
    face_up: int
    """With the next two, the multiset of the cards that were turned and have not been taken."""
    face_up_twice: int
    face_up_more: int
    progress: float


class GameCourse(Record):
    """Holds a game's progress."""

    seed: int
    number: int
    dealer: int
    carried: int
    place: int
    """The current deal's index in the schedule."""
    is_tucked: bool
    """Whether the cards that are face up lie under the stock."""
    # The values of the state's fields of these names when the seats' knowledge was last updated.
    step: int
    top: int
    turned_at: int
    turned_end: int
    cards: Annotated[Bytes, MOST_CARDS]
    """The shuffled deck, which the state overwrites as cards leave the stock."""


class Seat(Record):
    """Holds the data of one seat that every step reads, apart from the kernel's state."""

    played: int
    played_twice: int
    played_more: int
    ruled_out: int
    """The cards that its plays prove it lacks."""
    voids: int
    """A bit for each suit that is ruled out."""
    known: int
    """The cards for which the batch's `known` may be non-zero in this seat's hand."""
    watchers: int
    """The watchers for which the batch's `known` may be non-zero in this seat's hand."""
    word: int
    """The index among the words of the seat's last public move."""
    standing: float
    """The seat's total, scaled for the piece `standing`. The next field is scaled for `total`."""
    total: float


class Account(Record):
    """Holds what one seat carries from deal to deal."""

    total: int
    streak: int
    """The number of consecutive bids that the seat has made, or minus the number that it has
    missed.
    """
    bags: int
    set_bids: int
    set_misses: int
    set_best: int


class Buffers(Record):
    """Provides scratch memory, because compiled code cannot allocate."""

    lanes: Annotated[Ints, 25]
    parities: Annotated[Ints, 5]
    by_seat: Annotated[Ints, MAX_PLAYERS]
    moves: Annotated[Ints, MOST_MOVES + 1]


class Batch(NamedTuple):
    """Holds the games of a batch, and their rules."""

    setup: Setup
    scratch: Buffers
    places: TablePlaces
    seat_places: Records
    """The offsets of each seat's pieces, indexed by seats after the viewer."""
    schedule: Records
    rules: Records
    """The rules, indexed by kind of deal as `numberings` is."""
    numberings: Records
    games: Records
    courses: Records
    states: Records
    seats: Records
    """The seats, indexed by game and seat as `accounts` is."""
    accounts: Records
    known: Bytes
    """How many copies of a card a watcher knows a seat to hold, by game, seat, card and watcher.

    Identical cards are counted under the first. The watcher after the seats represents public
    knowledge.
    """
