description: Bid the exact number of tricks, with hands that grow from one card.
also_called: [O'Hell, Blackout, Jungle Bridge, Piekiełko, Macao]
players: 3..7
deals: 1..max
trump: turn-up
bidding:
  mode: in-turn
  first: eldest
  hook: false
play:
  must_trump: false
scoring:
  exact: 10 + bid
  miss: 0
  slams: false
