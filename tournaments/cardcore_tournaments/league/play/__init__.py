"""Plays a league's missing games."""
