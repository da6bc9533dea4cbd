name: pairs
players:
- '4'
deck:
  ranks: A..9
seating:
  sides: '2'
deals: '5'
trump: turn-up
makers:
  stick_the_dealer: 'true'
  alone: 'true'
bowers: 'true'
end:
  target: '4'
