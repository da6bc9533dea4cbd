description: A reconstruction, with Oh Hell's scoring. Diamonds are trump, and the black sixes are jokers.
extends: oh-hell
players: 3
deck:
  ranks: A..6
  remove: [6H, 6D]
jokers:  # The calls "top" and "empty" are high and low.
  cards: [6S, 6C]
  led: next-card-leads
seating:
  direction: anticlockwise
  next_dealer: last-trick-winner
deals: [1..11, 11..1]
trump: diamonds
