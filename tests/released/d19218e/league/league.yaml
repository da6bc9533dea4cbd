# An event is one game at one table size. Add more, or change their weights.
events:
- game: rules/course.yaml
  players: 4
  weight: 1
- game: rules/pairs.yaml
  players: 4
  weight: 1

# Entrants that set the scale: strength is 0 for the first, and 100 for the last.
anchors:
- random
- heuristic

# sandbox, process or worker.
isolation: sandbox

# Seconds for one move.
move_time: 2.0

# Megabytes for one bot.
memory: 2048
