"""Trains the networks by self-play."""
