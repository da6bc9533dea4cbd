"""The kernel's building blocks for compiled code in other packages."""

from cardcore.simulation.kernel.bits import Rng, below, count, highest, lowest, new_rng, nth
from cardcore.simulation.kernel.deal.bids import barred_bid, highest_bid, highest_bidder
from cardcore.simulation.kernel.deal.cards import (
    cards_at,
    copies_beyond_two,
    discarded_by,
    give,
    stock_size,
    take,
    take_out,
)
from cardcore.simulation.kernel.deal.scoring import carried_after, margin, score, worth
from cardcore.simulation.kernel.deal.seats import (
    everybody,
    known_team,
    next_playing,
    next_seat,
    team_of,
)
from cardcore.simulation.kernel.deal.table_scores import bags, helps_bid, is_exact, keeps_nil
from cardcore.simulation.kernel.deal.tricks import (
    beaters_of,
    calls_for,
    captured_points,
    face_of,
    first_leader,
    is_among,
    is_high,
    legal_cards,
    named_suit,
    split,
    start_play,
    takes_lead,
    winner_after,
)
from cardcore.simulation.kernel.deal.turns import apply, legal_moves, new_deal, next_step
from cardcore.simulation.kernel.deal.variables import bids_of, points_of, tricks_of
from cardcore.simulation.kernel.jit import (
    Floats,
    Ints,
    Record,
    Records,
    compiled,
    copy,
    inlined,
    linked,
)
from cardcore.simulation.kernel.layout import (
    ACCEPT,
    ALONE,
    AUCTION,
    BID,
    BITS,
    CALL,
    DECLINE,
    DISCARD,
    FIRST_CONTRACT,
    FIRST_SUIT,
    FOR_DECLARER,
    HIGH,
    HIGH_SUIT,
    HIGHEST_BIDDER,
    HOLDER,
    KITTY,
    LOW,
    MOST_MOVES,
    NAME,
    NO_CARD,
    NO_SUIT,
    OPEN,
    ORDER,
    OVER,
    PARTNER,
    PASS,
    PLAY,
    TOP,
    TRUMP,
    RulesRecord,
    StateRecord,
)
from cardcore.simulation.kernel.views.hidden import (
    STOCK,
    HiddenCards,
    History,
    deal,
    shuffle,
    shuffle_stock,
    swap,
)

__all__ = [
    "ACCEPT", "ALONE", "AUCTION", "BID", "BITS", "CALL", "DECLINE", "DISCARD", "FIRST_CONTRACT",
    "FIRST_SUIT", "FOR_DECLARER", "HIGH", "HIGHEST_BIDDER", "HIGH_SUIT", "HOLDER", "KITTY", "LOW",
    "MOST_MOVES", "NAME", "NO_CARD", "NO_SUIT", "OPEN", "ORDER", "OVER", "PARTNER", "PASS", "PLAY",
    "STOCK", "TOP", "TRUMP", "Floats", "HiddenCards", "History", "Ints", "Record", "Records", "Rng",
    "RulesRecord", "StateRecord", "apply", "bags", "barred_bid", "beaters_of", "below", "bids_of",
    "calls_for", "captured_points", "cards_at", "carried_after", "compiled", "copies_beyond_two",
    "copy", "count", "deal", "discarded_by", "everybody", "face_of", "first_leader", "give",
    "helps_bid", "highest", "highest_bid", "highest_bidder", "inlined", "is_among", "is_exact",
    "is_high", "keeps_nil", "known_team", "legal_cards", "legal_moves", "linked", "lowest",
    "margin", "named_suit", "new_deal", "new_rng", "next_playing", "next_seat", "next_step", "nth",
    "points_of", "score", "shuffle", "shuffle_stock", "split", "start_play", "stock_size", "swap",
    "take", "take_out", "takes_lead", "team_of", "tricks_of", "winner_after", "worth",
]  # fmt: skip
