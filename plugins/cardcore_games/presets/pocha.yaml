description: The Spanish game, with 40 cards and a duty to beat the trick.
extends: oh-hell
players: 3..5
deck:
  ranks: A 3 K Q J 7 6 5 4 2
  size: 36 if players == 3 else 40
seating:
  direction: anticlockwise
deals: [1 x players, 2..max-1, max x players, max-1..2, 1 x players]
trump:
  rule: turn-up
  fallback: dealer-last-card
bidding:
  hook: true
play:
  must_beat: true
  must_trump: true
  must_undertrump: false
scoring:
  exact: 10 + 5 * bid
  miss: -5 * off  # No source settles the penalty.
