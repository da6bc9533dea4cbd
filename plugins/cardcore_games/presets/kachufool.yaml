description: The Indian game, with trumps in a fixed cycle.
extends: oh-hell
trump:
  cycle: [S, D, C, H]
bidding:
  hook: true
