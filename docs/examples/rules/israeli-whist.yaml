name: Israeli Whist
description: An auction sets trump, and then everybody bids exactly, the declarer first.
players: 4
deals: 13 x 12
auction:
  bids: 5..13
  denominations: [clubs, diamonds, hearts, spades, no-trump]
  pass_is_final: false
  all_pass: pass-cards  # This is called a "frish". Some groups use 'redeal' instead.
  retry_raises: true
bidding:
  first: declarer
  min: contract if declarer else 0
  hook: true
play:
  first_lead: declarer
scoring:
  exact: 10 + bid^2
  zero: 50 if total_bid < 13 else 25
  miss: -50 + 10 * (tricks - 1) if bid = 0 else -10 * off
