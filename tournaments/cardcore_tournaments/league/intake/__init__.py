"""Takes in rosters and hand-ins, and decides whose each hand-in is."""
