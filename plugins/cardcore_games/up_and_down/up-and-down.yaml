description: Hands grow and shrink again, and everybody bids at once.
also_called: [Up and Down the River, Up & Down, Up & Down the River]
extends: oh-hell
deals: 1..max..1
bidding:
  mode: simultaneous
