"""`bowers`: shorthand for Euchre's two top trumps."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field

from cardcore import Rules, Section
from cardcore_rules.contracts.trump import may_have_trump


class Bowers(Section):
    """`bowers` promotes two jacks to top trumps, as in Euchre.

    It is shorthand for `top_trumps: [right-bower, left-bower]`, and they rank below any other top
    trumps.
    """

    key = "bowers"

    left: bool = Field(
        True,
        description="If false, there is no left bower, and only the jack of trumps is promoted.",
    )

    def short_for(self) -> Mapping[str, Any]:
        return {"top_trumps": {"below": ["right-bower", "left-bower"][: 1 + self.left]}}

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not may_have_trump(rules):
            yield "left", "No deal has a trump."

    def describe(self, rules: Rules) -> Iterable[str]:
        return ()
