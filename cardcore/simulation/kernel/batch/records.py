"""The records of a batch of games. A card is the kernel's bit for it, and a set of cards a word.

What every step reads of a game and of a seat is kept apart from the rest, to spare the cache.
"""

from typing import Annotated, NamedTuple

from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.tables import NEXT_DEALERS
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.jit import Bytes, Ints, Record, Records, Shorts
from cardcore.simulation.kernel.layout import BITS, MOST_CONTRACTS, MOST_MOVES, OVER, TRUMPS
from cardcore.simulation.tables import MOST_CARDS

DECLARE = OVER + 1
"""A question beyond the kernel's: an agent chooses a card, and then its call in a second step."""
ALOUD = sum(1 << question for question in (layout.ORDER, layout.NAME, layout.ALONE, layout.AUCTION))
"""A bit for each question whose answers are among a view's `plays`."""
IN_TURN, SAME, LAST_WINNER, LOWEST_TOTAL = range(len(NEXT_DEALERS))
NOWHERE = -1
"""In place of an action, or of a place in the observation, that the game does not have."""


class Setup(Record):
    """Holds what is the same for every deal. A field named as in `GameTables` means the same."""

    players: int
    followed: bool
    """Whether the deals are scored, and the dealers found, outside compiled code."""
    most: int
    """The most tricks that an observation has room for."""
    total_scale: int
    column: Annotated[Bytes, BITS]
    """By card, its action, which is also its place in a plane of the observation."""
    twins: Annotated[Ints, MOST_CARDS]
    """By column, the cards that have it."""
    copies: Annotated[Bytes, MOST_CARDS]
    """By column, how many the deck has."""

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
    """Says where the pieces that are about no seat begin. Each number has its piece's name."""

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
    """Says where the pieces of one seat begin. Each number has its piece's name."""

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
    """Says which action, and which place in a piece, each move of one kind of deal has."""

    action: Annotated[Shorts, DECLARE + 1, MOST_MOVES]
    """By question and move."""
    word: Annotated[Shorts, DECLARE + 1, MOST_MOVES]
    """Likewise, its place among the words."""
    contract: Annotated[Shorts, MOST_CONTRACTS]
    by_call: Annotated[Ints, MAX_PLAYERS, BITS]
    """By seats after the viewer and by call, its place in the observation."""


class ScheduledDeal(Record):
    """Describes one place in the schedule."""

    kind: int
    """Its place among the batch's `rules`."""
    cards_needed: int
    """How many cards of the shuffle may come into play."""
    counts_for_streak: bool
    starts_set: bool
    ends_set: bool


class Match(Record):
    """Holds what every step needs of a game, beside the kernel's state of its deal."""

    question: int
    legal: int
    """A bit for each legal move, or for each legal card in play. It does not serve an auction."""
    kind: int
    calling: int
    """The card that waits for its call, and which the kernel has not yet played."""
    face_up: int
    """With the next two, the multiset of the cards that were turned and have not been taken."""
    face_up_twice: int
    face_up_more: int
    progress: float


class GameCourse(Record):
    """Holds how far a game has come."""

    seed: int
    number: int
    dealer: int
    carried: int
    place: int
    """In the schedule."""
    is_tucked: bool
    """Whether the cards that are face up lie under the stock."""
    # The state's fields of these names, when the seats last took note of them.
    step: int
    top: int
    turned_at: int
    turned_end: int
    cards: Annotated[Bytes, MOST_CARDS]
    """The shuffled deck, which the state overwrites as cards leave the stock."""


class Seat(Record):
    """Holds what every step needs of one seat, beside the kernel's state."""

    played: int
    played_twice: int
    played_more: int
    ruled_out: int
    """The cards that its plays prove it lacks."""
    voids: int
    """A bit for each suit that is ruled out."""
    known: int
    """The cards for which the batch's `known` may count copies in its hand."""
    watchers: int
    """Those for which it may count any."""
    word: int
    """The place among the words of the last move that it made aloud."""
    standing: float
    """Its total, as this piece scales it; and as the next one does."""
    total: float


class Account(Record):
    """Holds what one seat carries from deal to deal."""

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
    by_seat: Annotated[Ints, MAX_PLAYERS]
    moves: Annotated[Ints, MOST_MOVES + 1]


class Batch(NamedTuple):
    """Holds the games of a batch, and their rules."""

    setup: Setup
    scratch: Buffers
    places: TablePlaces
    seat_places: Records
    """By seats after the viewer."""
    schedule: Records
    rules: Records
    """By kind of deal, like `numberings`."""
    numberings: Records
    games: Records
    courses: Records
    states: Records
    seats: Records
    """By game and seat, like `accounts`."""
    accounts: Records
    known: Bytes
    """By game, seat, card and watcher, how many copies the watcher knows that seat to hold.

    Of identical cards the first counts. After the seats comes a watcher for what all have seen.
    """
