"""Skat's bidding, valuation and rule of thumb."""
