name: Friday night
extends: oh-hell
players: 3..6
deals: 1..7..1
bidding:
  hook: true
scoring:
  exact: 10 + bid^2
  zero: 5 + cards
  miss: -off
