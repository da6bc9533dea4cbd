description: The Swedish game, with no trump; the highest bidder leads.
extends: oh-hell
players: 2..5
deals: [10..2, 1 x players, 2..10]
trump: none
bidding:
  hook: true
play:
  first_lead: highest-bidder
scoring:
  exact: 110 if bid == 10 else 10 + bid
  zero: 5
