"""Hands blocks to workers: on this machine, on a cluster, or in the current process."""
