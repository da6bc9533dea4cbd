"""Samples the hidden cards, and plays moves out to compare them."""
