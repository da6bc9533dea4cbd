"""What a league stores beside its games: its settings, its catalogue and its copies of bots."""
