"""Trains the general networks of a game by self-play. It needs nothing but numpy."""
