"""`card_points` and `penalties`: the points for the cards that a side takes or holds."""
