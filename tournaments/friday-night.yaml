# Six bots share five seats under house rules. The seed makes the results repeatable.
game: rules/friday-night.yaml
players: 5
games: 600
seed: 2024
bots:
  ann: heuristic
  ben: heuristic
  cleo: greedy
  dev: greedy
  eli: bots/timid.py
  fay: random
