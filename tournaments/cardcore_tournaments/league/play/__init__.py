"""Plays the games that a league lacks."""
