# An event is one game at one table size. Add more, or change their weights.
events:
- game: rules/short.yaml
  players: 4
  weight: 1

# Entrants that set the scale: strength is 0 for the first, and 100 for the last.
anchors:
- random
- greedy

# How bots run: sandbox, process or worker. Only sandbox protects your files.
isolation: process

# The time limit for one move, in seconds.
move_time: 2.0

# The memory limit for one bot, in megabytes.
memory: 2048

# The names that the public pages use: aliases or real.
public_names: aliases

# The bots that come with cardcore and that a hand-in may import.
shipped_bots:
- random
- greedy
