"""The rules of one deal, as a state machine. Differential tests compare it with `State`."""
