description: Four wizards that always win and four jesters that always lose.
extends: oh-hell
players: 3..6
deck:
  wizards: 4
  jesters: 4
trump:
  rule: turn-up
  if_turned: {wizard: dealer-chooses, jester: none}
scoring:
  exact: 20 + 10 * bid
  miss: -10 * off
