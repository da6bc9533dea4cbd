description: The older English game, with full hands and the dealer's last card for trump, to 100.
also_called: [O'Well]
extends: oh-hell
deals: max
trump: dealer-last-card
scoring:
  exact: tricks + 10
  miss: tricks
end:
  target: 100
