"""Runs each bot in a process of its own. It holds both the worker's side and the bot's side."""
