"""Runs bots in supervised processes, so that none can stop or corrupt a run."""
