name: Estimation
description: The Egyptian game. An auction sets trump, and then everybody bids exactly.
players: 4
seating:
  direction: anticlockwise
deals:
  - 13 x 13
  - name: fast
    cards: 13 x 5
    auction: none
    trump: {cycle: [none, spades, hearts, diamonds, clubs]}
    bidding: {first: eldest, min: none, max: none}
    play: {first_lead: highest-bidder}
auction:
  bids: 4..13
  denominations: [clubs, diamonds, hearts, spades, no-trump]
  opt_out: 2  # Up to two players may bid zero before the auction (a "dash call").
  all_pass: redeal
bidding:
  first: declarer
  min: contract if declarer else 0
  max: contract
  hook: true
play:
  first_lead: declarer
scoring:  # These amounts vary from one group of players to another.
  exact: 10 + bid
  zero: (33 if total_bid < 13 else 25) if opted_out else 10
  miss: -(33 if total_bid < 13 else 25) if opted_out else -off
  bonuses:
    # The declarer, and anybody who bids as many tricks, wins or loses 10 more.
    - {when: bid = highest_bid, add: 10 if off = 0 else -10}
    # The last bidder wins or loses 10 for every two tricks between the total bid and 13.
    - when: last_bidder
      add: (10 if off = 0 else -10) * (abs(total_bid - 13) // 2)
    # The only player to make a bid wins 10, and the only player to miss loses 10.
    - {when: off = 0 and exact_count = 1, add: 10}
    - {when: off > 0 and exact_count = 3, add: -10}
  # If everybody misses, the deal scores nothing and the next deal counts double.
  multiplier: 0 if exact_count = 0 else max(2 * carried, 1)
  carry: carried + 1 if exact_count = 0 else 0
