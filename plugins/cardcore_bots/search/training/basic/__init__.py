"""Trains the basic networks by self-play, with PyTorch."""
