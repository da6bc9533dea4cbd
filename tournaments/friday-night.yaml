# House rules, six bots for five seats, and a seed that makes the run repeat.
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
