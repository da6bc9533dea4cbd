"""The rules of one deal, as a state machine. Differential tests hold it to `State`."""
