description: Eight cards of the deck for each player, and a duty to trump.
extends: oh-hell
players: 3..6
deck:
  size: 8 * players
deals: [1 x players, 2..7, 8 x players, 7..2, 1 x players]
bidding:
  hook: true
play:
  must_trump: true
scoring:
  exact: 5 + bid
  miss: -off
# An option seen in one program:
# streaks: {length: 5, made: 10, missed: -10, when: cards > 1}
