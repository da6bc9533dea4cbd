"""Fills the kernel's records from a deal's tables."""
