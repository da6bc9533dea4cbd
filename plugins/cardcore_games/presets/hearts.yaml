description: Avoid the hearts and the queen of spades, or take them all. The lowest total wins.
players: 4
deals: 13
trump: none
passing:
  cards: 3
  to: [left, right, across, none]
play:
  first_lead: 2C
penalties:
  cards: {hearts: 1, QS: 13}
  first_trick: false
  must_break: true
  moon: true
end:
  target: 100
  winner: lowest
