"""The base class of rule plugins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from cardcore.engine.rules import DealRules, Rules, Table
from cardcore.loading.options import Options


class Section(Options):
    """Base class for a rule plugin, which handles one top-level YAML key, named by `key`.

    The model's fields are the options under that key, and its `@hookimpl` methods implement hooks.
    """

    key: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()
    """The keys of sections that this one requires.

    They get their defaults unless the file sets them.
    """
    excludes: ClassVar[tuple[str, ...]] = ()
    """The keys of sections that conflict with this one.

    They may not be set, and are not described.
    """
    per_deal: ClassVar[bool] = False
    """Whether a segment of the schedule may override this section."""

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        """Merge stated YAML over inherited YAML, for `extends` or a segment.

        By default, mappings merge key by key.
        """
        return merge(cls.expand(inherited), cls.expand(stated))

    def short_for(self) -> Mapping[str, Any]:
        """Return the YAML of other sections that this section is a shorthand for, by key.

        Whatever the rule file sets under those keys is merged over the result.
        """
        return {}

    def check(self, rules: Rules) -> None:
        """Raise `RuleError` if the compiled rules are inconsistent with this section."""

    def check_deal(self, table: Table, deal: DealRules) -> None:
        """Raise `RuleError` if one kind of deal is inconsistent with this section.

        This is called for each deal that the section governs, even if only a segment names the
        section.
        """

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        """Yield `(key, reason)` for each key that has no effect under these rules, for a
        warning.
        """
        return ()

    def describe(self, rules: Rules) -> Iterable[str]:
        """Yield sentences that describe this section in plain English, for `cardcore rules show`.

        For a `per_deal` section, `rules.deals` holds only the deals that it governs.
        """
        options = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in self)
        return [f"{self.key.replace('_', ' ').capitalize()}: {options or 'in use'}."]


def merge(inherited: Any, stated: Any) -> Any:
    if not (isinstance(inherited, dict) and isinstance(stated, dict)):
        return stated
    # The stated key replaces the inherited one, because a key carries its line.
    result = {key: value for key, value in inherited.items() if key not in stated}
    result.update({key: merge(inherited.get(key), value) for key, value in stated.items()})
    order = {key: place for place, key in enumerate({**inherited, **stated})}
    return dict(sorted(result.items(), key=lambda item: order[item[0]]))
