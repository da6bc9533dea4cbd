description: The Dutch game; a single card is held to the forehead.
extends: oh-hell
deals: 1..max..1
bidding:
  hook: cards > 3
  forehead: cards == 1
scoring:
  exact: 5 + bid
  miss: -off
