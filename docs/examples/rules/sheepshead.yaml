name: Sheepshead
description: The game for five. The jack of diamonds is the picker's partner, and the last must pick.
players: 5
deck:
  ranks: A 10 K Q J 9 8 7
top_trumps: QC QS QH QD JC JS JH JD
deals: 6 x 10
auction:
  bids: 61  # There is only one bid, so the first player to bid picks up the kitty.
  all_pass: forced
  partner: JD
kitty: 2
trump: diamonds
bidding: none
card_points: {A: 11, 10: 10, K: 4, Q: 3, J: 2}
scoring:
  declarer: 4 if partners = 0 else 2 if bidder else 1
  defenders: -1
  multiplier: >-
    3 if declarer_tricks = 6 else -3 if declarer_tricks = 0
    else (2 if (points if declarer else their_points) > 90 else 1) if made
    else (-2 if (points if declarer else their_points) < 31 else -1)
