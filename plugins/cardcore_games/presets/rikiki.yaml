description: Up to ten players, with two decks from six.
extends: oh-hell
players: 3..10
deck:
  copies: 2 if players >= 6 else 1
deals: 1..10..1
bidding:
  hook: true
play:
  equal_cards: first
scoring:  # Seen in one program.
  exact: 10 + 2 * bid
  miss: -2 * off
