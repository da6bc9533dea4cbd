"""Loads bots into a process, and keeps them from affecting each other there."""
