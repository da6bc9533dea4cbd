"""Finds each person's bot in a folder or a zip."""
