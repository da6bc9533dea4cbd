"""The sections that score the deals and end the game.

`formulas` scores a deal by its bids and tricks, and `cards` by the cards taken. The modules here
add bonuses and penalties on top of those scores, and decide when the game ends.
"""
