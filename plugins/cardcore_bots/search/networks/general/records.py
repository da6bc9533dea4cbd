"""The networks of one game, the names of their inputs, and the memory that they work in."""

from typing import Annotated, NamedTuple

from cardcore.simulation.kernel.primitives import Floats, Ints, Record, Records, RulesRecord
from cardcore_bots.search.networks.inputs import floats, named
from cardcore_bots.search.networks.network import instructions

SITUATION, MOVE, FIRST, SECOND = 96, 64, 96, 32
# One network plays the cards, and the other answers every question before that.
PLAYING, DECLARING, NETWORKS = range(3)

# The other seats that are described: the next, the one after it, and the previous one.
OTHERS = 3
_PLAY = [
    *floats(
        "tricks_left few_tricks_left held stock last_draw draws players leads plays_last "
        "opponents_to_come partners_to_come no_trump can_follow trump_led led_out trick_points "
        "partner_wins declarer_wins winner_trumped winner_wild winner_beaters winner_need "
        "declarer declaring_side alone contract no_contract own_tricks their_tricks "
        "declarer_need declarer_slack need needs_none needs_one needs_all overshot bid_zero "
        "excess_need own_points their_points own_near_half their_near_half points_held points_out "
        "points_put_away bottom_points bottom_rank tops_held tops_out lows_held lows_out "
        "calls_held value"
    ),
    ("others", floats("partner declarer to_come void no_trumps need zero offered"), OTHERS),
    # Trumps, and then the other suits, longest first.
    ("suits", floats("length out best"), 4),
    *floats("trump_points_held trump_points_out winners losers second_trump side_points voids"),
]
_CARD = [
    *floats(
        "wins side_wins trump top low is_call follows points captured trick_gain higher_out "
        "is_highest lower_out is_lowest own_higher own_lower own_highest own_lowest singleton "
        "length suit_out suit_played suit_points_out points_above rest_points rest_best "
        "rest_second gap_below gap_above cheapest_winner highest_loser beaters trump_beaters "
        "unbeatable opponents_beat partners_beat keeps catchers_out prey_out rank shown_beater "
        "trump_call"
    ),
    ("others", floats("void played played_higher beats"), OTHERS),
    ("rank_in_deck", "f4", 10),
]
_TABLE = [
    ("question", "f4", 11),
    ("position", "f4", 4),
    ("hand_size", "f4", 11),
    *floats(
        "players cards leads partner_deals heard turns has_offer offer declarer declaring_side "
        "stake bid_total turned_points takes_turned partner_takes opponent_takes discards_due "
        "dealt_share"
    ),
    ("turned_rank", "f4", 7),
    ("others", floats("partner declarer passed turns offered level bid"), OTHERS),
]
_CHOICE = [
    *floats(
        "declines doubles level surplus distance rise all_tricks alone no_trump trumps "
        "trump_tricks side_tricks voids tops best_top lows calls points next_to_proposed "
        "card_trump card_rank card_points card_length"
    ),
    ("small_level", "f4", 5),
    ("trump_ranks", "f4", 8),
    ("suits", floats("length first second third lowest"), 4),
    ("top_ranks", "f4", 4),
    *floats("best_other low_trumps"),
]
SLOTS = {"play": _PLAY, "card": _CARD, "table": _TABLE, "choice": _CHOICE}
of_play, of_table = named(_PLAY, 0), named(_TABLE, 0)
of_card, of_choice = named(_CARD, SITUATION), named(_CHOICE, SITUATION)
read_situation, score_move = instructions(SITUATION)


class GeneralNetwork(Record):
    """Holds the weights of one network. Its output is a move's value, in units of the scale."""

    first: Annotated[Floats, SITUATION + MOVE, FIRST]
    first_bias: Annotated[Floats, FIRST]
    second: Annotated[Floats, FIRST, SECOND]
    second_bias: Annotated[Floats, SECOND]
    output: Annotated[Floats, SECOND]


class Insight(Record):
    """Holds what the seat to move knows, worked out once for all of its moves."""

    hand: int
    twice: int
    unseen: int
    """The cards of which a copy may be in another hand, or in the stock."""
    live: int
    """The `unseen` cards, plus the cards that are in the trick or will be drawn face up."""
    team: int
    held: int
    others: Annotated[Ints, OTHERS]
    """The seats that are described; negative where the table has too few."""
    to_come: int
    """The seats that have still to play to this trick after it."""


class GeneralActivations(Record):
    """Holds the values that pass through a network."""

    inputs: Annotated[Floats, SITUATION + MOVE]
    shared: Annotated[Floats, FIRST]
    hidden: Annotated[Floats, FIRST]


class Valuer(NamedTuple):
    """Holds all that is needed to value the moves of one kind of deal."""

    rules: RulesRecord
    networks: Records
    per_point: float
    """The reciprocal of the points of the most valuable card, or 0 if cards have no points."""
    per_total: float
    """The reciprocal of the points of all the cards."""
    per_level: float
    """The reciprocal of the highest contract."""
