name: Belote
description: The French game for two partnerships, played without declarations of sequences.
players: 4
deck:
  ranks: A 10 K Q J 9 8 7
  trump_ranks: J 9 A 10 K Q 8 7
seating:
  direction: anticlockwise
  sides: 2
deals: 8
trump: turn-up
makers:
  after_cards: 5
  turned_to: maker
  stick_the_dealer: false
  alone: false
  scores: false
bidding: none
play:
  must_trump: true
  must_overtrump: true
  partner_excuses: true
card_points:
  ranks: {A: 11, 10: 10, K: 4, Q: 3, J: 2}
  trump: {J: 20, 9: 14}
  last_trick: 10
  honours:
    - {held: trump-K trump-Q, points: 20}
scoring:
  made_when: points + honours > their_points + their_honours
  declarer: honours + (points + carried if made else 0)
  defenders: >-
    honours + (points if made or points + honours = their_points + their_honours
    else 162 + carried)
  bonuses:
    - {when: tricks = 8, add: 90}
  # In a tie, the points of the side that chose trump go to the winners of the next deal.
  carry: carried + points if declarer and points + honours = their_points + their_honours else 0
end:
  target: 501
