"""Reads Python files and notebooks, without running them."""
