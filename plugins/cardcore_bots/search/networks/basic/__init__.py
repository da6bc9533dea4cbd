"""Small and large networks for games like Oh Hell, Hearts and Spades, which share them."""
