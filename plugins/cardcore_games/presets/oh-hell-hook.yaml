description: The usual modern game, down from ten cards and up again, with the hook.
extends: oh-hell
deals: min(10, max)..1..min(10, max)
bidding:
  hook: true
scoring:
  exact: tricks + 10
  miss: tricks
