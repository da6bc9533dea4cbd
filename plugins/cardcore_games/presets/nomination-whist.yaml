description: The modern game with trumps in a fixed cycle.
extends: oh-hell-hook
players: 3..6
trump:
  cycle: [S, H, C, D, none]
