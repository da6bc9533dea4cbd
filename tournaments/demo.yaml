# Play this tournament with: cardcore run tournaments/demo.yaml
game: oh-hell
players: 4
games: 400
bots:
  - heuristic
  - greedy
  - random
  - bots/timid.py  # Paths are relative to this file's folder.
