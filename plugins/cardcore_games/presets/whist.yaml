description: Two partnerships, no bids, and a point for each trick above six.
players: 4
seating:
  sides: 2
deals: 13
trump: dealer-last-card
bidding: none
scoring:
  no_bid: max(0, tricks - 6)
end:
  target: 5
