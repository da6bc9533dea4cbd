# cardcore run tournaments/demo.yaml
game: oh-hell
players: 4
games: 400
bots:
  - heuristic
  - greedy
  - random
  - bots/timid.py  # Paths count from this file's folder.
