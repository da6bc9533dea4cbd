"""Turns the games of a league into standings and grades."""
