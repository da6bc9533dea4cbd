description: 36 cards with 7S as the joker, ending in blind, no-trump, golden and misère deals.
extends: oh-hell
players: 2..6
deck:
  ranks: A..6
jokers:
  cards: [7S]
deals:
  - [1..max-1, max x players, max-1..1]
  - {name: blind, cards: max x players, bidding: {blind: true}, scoring: {multiplier: 2}}
  - {name: no-trump, cards: max x players, trump: none, scoring: {multiplier: 2}}
  - {name: golden, cards: max x players, bidding: none, scoring: {no_bid: 20 * tricks}}
  - {name: misère, cards: max x players, bidding: none, scoring: {no_bid: -20 * tricks}}
bidding:
  hook: true
play:
  must_trump: true
scoring:  # Seen in one program.
  exact: 10 * bid
  zero: 5
  over: tricks
  under: -10 * off
