description: The Georgian game, in four sets, with two jokers called high or low.
extends: oh-hell
players: 4
deck:
  ranks: A..6
  remove: [6S, 6C]
jokers:
  cards: [joker, joker]
deals:
  - 1..8
  - &nines
    name: nines
    cards: 9 x 4
    trump: {rule: eldest-chooses, after_cards: 3, allow_none: true}
  - 8..1
  - *nines
bidding:
  hook: true
play:
  must_trump: true
scoring:
  exact: 100 * cards if bid == cards else 50 * bid + 50
  miss: 10 * tricks
  # An option:
  # bonuses: [{when: bid > 0 and tricks == 0, add: -200}]
clean_sets: true
