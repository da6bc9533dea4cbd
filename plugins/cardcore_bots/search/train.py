"""Runs the trainer, as `python -m cardcore_bots.search.train`."""

from cardcore_bots.search.training.command import main

if __name__ == "__main__":
    main()
