"""Reads rosters and fills gradebooks, as learning platforms and spreadsheets save them."""
