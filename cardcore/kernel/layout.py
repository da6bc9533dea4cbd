"""Where things are in the kernel's two flat arrays: the rules `r`, and a state `s`.

Each card is one bit. A suit's bits are together, weakest first, and suitless cards come last.
"""

from itertools import accumulate

SEATS, BITS = 16, 64
# Kinds of card beyond the four suits. As the suit led, they mean that any card may follow, and that
# no suit has been led yet.
TOP, OPEN = 4, 5
NO_TRUMP = 4

# A move is a bid, or a card's bit plus CALL times what is declared with it.
CALL = 64
HIGH, LOW, HIGH_SUIT, LOW_SUIT = 1, 2, 3, 7
MOST_MOVES = 128

# Rules: single numbers, ...
(
    PLAYERS, SIDES, CARDS, LOWEST_WINS, DUTIES, MUST_TRUMP, MUST_UNDERTRUMP, MUST_BEAT, WILD,
    CALLED, NAMES_SUIT, OPENING, FIRST_TRICK_BARS, HELD_BACK, BREAKERS, HOOK, SEALED, BY_CARDS,
    MOON, ROWS,
) = range(20)  # fmt: skip
# ... and tables: the cards of each suit, each seat's side, and for each card its kind, its points
# and the cards that beat it whatever is trump. The scores by bid and tricks come last.
SUIT_CARDS, SIDE, KIND, POINTS, ABOVE, SCORES = accumulate([20, 6, SEATS, BITS, BITS, BITS])

# State: single numbers, ...
(
    ACTOR, WAITING, FIRST_BIDDER, FIRST_LEADER, BID_TOTAL, LEFT, TRUMP, TRUMPS, PLACE, LED, BEATERS,
    WINNER, PLAY_TOP, BROKEN, TRICK_POINTS, PENALTY_TOTAL, OUT, OUT_TWICE,
) = range(18)  # fmt: skip
# ... by seat: the hand, the cards that it holds twice, the bid, the suits that it failed to follow;
# and by side: the sum of the bids, tricks, card points and the penalties among those.
HAND, TWICE, BID, VOIDS, PROMISED, WON, TAKEN, PENALTIES, STATE_SIZE = range(
    18, 18 + 9 * SEATS, SEATS
)
# FIRST_LEADER is a seat, or one of these.
HIGHEST_BIDDER, HOLDER = -1, -2
