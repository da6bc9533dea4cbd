"""The data types of a game: cards, decks, piles, events, tricks and moves."""
