"""Records rosters and hand-ins, and decides who owns each hand-in."""
