"""Tools for a bot's author: creating a bot, checking it, and replaying stored games with it."""
