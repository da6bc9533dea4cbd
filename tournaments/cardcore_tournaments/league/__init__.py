"""Runs leagues, which rate successive versions of bots in several events on one scale."""
