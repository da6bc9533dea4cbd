name: short
players:
- '3'
- '4'
- '5'
- '6'
- '7'
deals: 2..3
trump: turn-up
bidding:
  mode: in-turn
  first: eldest
  hook: 'false'
play:
  must_trump: 'false'
scoring:
  exact: 10 + bid
  miss: '0'
  slams: 'false'
