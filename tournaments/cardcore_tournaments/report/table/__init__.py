"""Turns the events of a deal into what the card table draws, in a replay or in live play."""
