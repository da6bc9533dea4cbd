"""Test helpers: conformance checks for rule plugins, and positions built from text for bots."""

from cardcore.testing.conformance import check_game, check_rules
from cardcore.testing.positions import position

__all__ = ["check_game", "check_rules", "position"]
