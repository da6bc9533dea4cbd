"""The names of the networks' inputs, in order. `features` gives each its value.

The inputs are the hand, then the play, the auction or the points, and then one card or one bid.
"""

from cardcore_bots.search.networks.inputs import floats, named
from cardcore_bots.search.networks.network import MOVE, SITUATION

_HAND = floats(
    "tricks_left few_tricks_left players held_share no_trump duties trump_tricks side_tricks "
    "trumps trumps_out top_trumps top_side_cards low_side_cards voids jokers jesters wild_out "
    "holds_no_trump"
)
_PLAY = [
    *floats(
        "leads plays_last seats_to_come needs_none needs_one need needs_all stake over under "
        "can_follow led_suit_beaten"
    ),
    # The next seat, the previous one, and the sum of the rest.
    ("others", floats("need avoiding"), 3),
    *floats(
        "wanting_to_come avoiding_to_come winner_avoids winner_wants winner_needs_all "
        "winner_is_partner out_of_trumps nils excess_need excess_need_sign need_share needs_two"
    ),
]
_POINTS = floats(
    "leads plays_last seats_to_come can_follow winner_is_partner trick_points trick_costs "
    "penalties penalties_held penalties_out may_sweep sweeping other_sweeping winner_sweeping "
    "sweeper_to_come holds_costliest costliest_out guards above_costliest costliest_suit_out "
    "costliest_suit_led exits risk worst_risk losers costly_losers best_penalty to_pass "
    "passes_to_next passes_to_previous"
)
_AUCTION = [
    *floats(
        "heard bids_last hook leads seats_from_leader excess_bids previous_bid leaders_bid "
        "zero_bids highest_bid has_partner lowest_trump"
    ),
    ("best_trumps", "f4", 3),
    ("side_suits", floats("length lowest best_wins second_wins lowest_loses"), 3),
]
_CARD = floats(
    "takes_lead trump high low higher_out is_highest win_chance lower_out is_lowest loss_chance "
    "own_higher own_lower own_highest own_lowest singleton rest_win_chance rest_loss_chance "
    "gap_below gap_above cheapest_winner highest_loser unbeatable stays_winning stays_losing "
    "voids_to_come trumpers_to_come suit_out void_chance trump_win_chance points rest_points "
    "points_out"
)
_BID = [
    ("one_hot", "f4", 6),
    *floats(
        "tricks share all_tricks surplus distance over_trumps slack slack_size slack_sign overbid "
        "even one_spare stake over under extra_need risk"
    ),
]
# The large networks read all of those, and these as well.
_TABLE = [
    # Trumps, and then the other suits, longest first.
    ("suits", floats("length out best second third lowest next_lowest voids is_led points"), 4),
    # Its own seat, the next, the previous one, and the mean of the rest.
    (
        "seats",
        floats("bid need stake over_bid no_trumps voids trumps_played tops_played taken"),
        4,
    ),
    *floats("hand_size tricks_played excess_bids beaters_out"),
]
_DETAIL = [
    *floats("below_best chance length rank"),
    ("others", floats("void played played_higher only_lower"), 3),
]
SLOTS = {"hand": _HAND, "play": _PLAY, "auction": _AUCTION, "card": _CARD, "bid": _BID}
SLOTS |= {"points": _POINTS, "table": _TABLE, "detail": _DETAIL}
HAND_INPUTS = len(_HAND)
of_hand = named(_HAND, 0)
of_play, of_auction = named(_PLAY, HAND_INPUTS), named(_AUCTION, HAND_INPUTS)
of_points = named(_POINTS, HAND_INPUTS)
of_card, of_bid = named(_CARD, SITUATION), named(_BID, SITUATION)
of_table, of_detail = named(_TABLE, SITUATION), named(_DETAIL, MOVE)
