name: "500"
description: The Australian game for two partnerships, with misère bids and the Avondale scores.
players: 4
deck:
  ranks: A..4
  remove: [4S, 4C]
special_cards:
  # With no trump, the joker wins any trick. A player who can follow suit may not play it.
  joker: {beats: suits, playable: when-void, led: names-suit}
top_trumps: [joker, right-bower, left-bower]
seating:
  sides: 2
deals: 10
auction:
  bids: 6..10
  denominations: [spades, clubs, diamonds, hearts, no-trump]
  values: [40, 60, 80, 100, 120]
  special_bids:
    misere: {above: 7, after: 7, trump: no-trump, alone: true, value: 250}
    open-misere: {above: 10 diamonds, trump: no-trump, alone: true, open: true, value: 500}
kitty: 3
bidding: none
play:
  first_lead: declarer
scoring:
  declarer: (1 if made else -1) * (value + 100 * max(contract - 6, 0))
  # Defenders cannot score past 490, so a side can win the game only by making a contract.
  defenders: 0 if contract = 0 else min(10 * tricks, max(490 - total, 0))
  bonuses:
    # Taking all ten tricks scores at least 250.
    - when: declarer and tricks = 10 and contract > 0
      add: max(250 - value - 100 * (contract - 6), 0)
end:
  target: 500
  floor: -500
