"""Stores everything in a league except its games: the settings, the catalogue and the bots."""
