"""Plays deals out at machine speed, over bit sets. Importing it imports numba."""
