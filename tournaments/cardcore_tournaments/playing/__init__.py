"""What the terminal and the browser share when people play: the session, hints and saving."""
