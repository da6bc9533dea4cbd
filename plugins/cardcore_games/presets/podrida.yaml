description: Down to one card and up again, at three points a trick.
extends: oh-hell
deals: [max..2, 1 x players, 2..max]
play:
  must_trump: true  # Sources differ.
scoring:
  exact: 10 + 3 * bid
  miss: -3 * off
