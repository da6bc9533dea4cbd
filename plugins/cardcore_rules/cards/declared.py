"""The options of a special card, and the ranking that follows from `beats` and `loses_to`."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from cardcore import RuleError
from cardcore.rulekit import Maybe, Options, fold, suggest, truth
from cardcore_rules.common.card_names import TWO_WORDS, names_of, read_any_card

MAX_COUNT = 32
SUITS, ALL = "suits", "all"
# The rank of a card that beats `all`. It is higher than any rank that a plugin is likely to use.
_RANK_OF_ALL = 100


def name_of(text: str) -> str:
    """Return the canonical spelling of a special card's name.

    The same text is the call that plays another card as this one.
    """
    return fold(text) if fold(text) in (SUITS, ALL) else str(read_any_card(text)).lower()


Names = Annotated[tuple[str, ...], names_of(name_of)]


class SpecialCard(Options):
    """Declares a card with no suit. A bare number is its `count`."""

    shorthand = "count"

    count: int = Field(
        1,
        ge=0,
        le=MAX_COUNT,
        description="The number of copies in the deck. With 0, the card exists only as a choice "
        "in another card's `played_as`.",
    )
    beats: Names = Field(
        (),
        description="What this card beats: other special cards, `suits` for every suited card, or "
        "`all`. It also beats whatever those cards beat. A card with neither `beats` nor "
        "`loses_to` loses to the suits.",
    )
    loses_to: Names = Field(
        (), description="What beats this card, written in the same way as `beats`."
    )
    catches: Names = Field(
        (),
        description="Special cards that this card captures. If one of them would win the trick, "
        "this card wins instead, even if it ranks lower.",
    )
    equal_cards: Literal["first", "last"] | None = Field(
        None,
        description="Whether the `first` or the `last` of two copies in a trick wins. The default "
        "is `play.equal_cards`.",
    )
    played_as: Names = Field(
        (),
        description="The special cards that this card can act as. Its player chooses one when "
        "playing it.",
    )
    playable: Literal["always", "when-void"] | None = Field(
        None,
        description="When the card may be played. By default it may be played at any time, "
        "unless it is a top trump. With `always`, even a top trump may be played at any time. "
        "With `when-void`, only a player who cannot follow suit may play the card.",
    )
    led: Literal["any-card-follows", "next-card-leads", "names-suit"] | None = Field(
        None,
        description="What happens when the card is led. With `any-card-follows`, there is no suit "
        "to follow; this is the default for a card that beats the suits. With `next-card-leads`, "
        "the next card sets the suit; this is the default for other cards. With `names-suit`, the "
        "leader names a suit, as for a `wild` card.",
    )
    wild: bool = Field(
        False,
        description="If true, the player names a suit when playing the card. It counts as the "
        "highest card of that suit if it beats the suits, and otherwise as the lowest.",
    )
    demands_highest: bool = Field(
        False,
        description="If true, and the card is led with a suit named, the others must play their "
        "highest card of that suit.",
    )
    destroys_trick: bool = Field(
        False,
        description="If true, nobody wins a trick that contains this card. The player who would "
        "have won it leads next.",
    )
    sets_trump: Literal["turn-up", "chosen", "no-trump"] | None = Field(
        None,
        description="How trump changes as soon as the card is played. `turn-up` turns cards until "
        "a different suit shows, `chosen` lets the player name a suit, and `no-trump` leaves no "
        "trump.",
    )
    then_trump: Maybe[Literal["turn-up", "no-trump"]] = Field(
        None,
        description="How trump changes after the trick that contains the card: `turn-up` or "
        "`no-trump`.",
    )

    @model_validator(mode="before")
    @classmethod
    def _none_is_no_trump(cls, data: Any) -> Any:
        if isinstance(data, dict) and truth(data.get("sets_trump", "")) is False:
            raise RuleError("Write 'no-trump' for a card that ends trumps.", "sets_trump")
        return data

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        own = sorted(self.model_fields_set - {"count", "played_as", "playable"})
        if self.played_as and own:
            raise RuleError(
                "A card with 'played_as' takes this key from the card that it is played as. Move "
                "the key to that card.",
                own[0],
            )
        if len({*self.played_as}) < len(self.played_as):
            raise RuleError("A name is repeated. Keep one.", "played_as")
        if self.wild and self.led:
            raise RuleError("A wild card always names a suit when it is led. Remove 'led'.", "led")
        if self.demands_highest and not (self.wild or self.led == "names-suit"):
            raise RuleError("This needs 'led: names-suit' as well.", "demands_highest")
        return self


def _check_names(cards: Mapping[str, SpecialCard], paths: Mapping[str, tuple[str, ...]]) -> None:
    for name, card in cards.items():
        for key in ("beats", "loses_to", "catches", "played_as"):
            known = [*cards, *(SUITS, ALL) * (key in ("beats", "loses_to"))]
            for other in getattr(card, key):
                if other not in known:
                    is_part = any(name.startswith(other) for name in cards)
                    hint = f" {TWO_WORDS}" * (is_part and len(getattr(card, key)) > 1)
                    problem = f"'{other}' is not a special card. {suggest(other, known)}{hint}"
                elif other == name:
                    problem = "A card cannot name itself here. Remove it."
                elif other in cards and (roles := cards[other].played_as):
                    problem = (
                        f"'{other}' is played as another card. Name that card instead, such as "
                        f"'{roles[0]}'."
                    )
                else:
                    continue
                raise RuleError(problem, *paths[name], key)


def _below(beats: Mapping[str, set[str]], name: str) -> set[str]:
    """Return everything that a card beats, directly or transitively."""
    found, waiting = set[str](), [name]
    while waiting:
        waiting += beats[(top := waiting.pop())] - found
        found |= beats[top]
    return found


def _stated_wins(cards: Mapping[str, SpecialCard]) -> Iterator[tuple[str, str]]:
    for name, card in cards.items():
        yield from ((name, other) for other in card.beats if other != ALL)
        yield from ((other, name) for other in card.loses_to if other != ALL)


def ranks_of(
    cards: Mapping[str, SpecialCard], paths: Mapping[str, tuple[str, ...]]
) -> dict[str, int]:
    """Return the rank of each card that has no `played_as`.

    A rank above 0 beats the suits. Raise `RuleError` for an unknown name, a cycle, or a card that
    cannot be compared with the suits.
    """
    _check_names(cards, paths)
    cards = {name: card for name, card in sorted(cards.items()) if not card.played_as}
    beats: dict[str, set[str]] = {name: set() for name in (SUITS, *cards)}
    for winner, loser in _stated_wins(cards):
        beats[winner].add(loser)
    for name, card in cards.items():
        others = [other for other in beats if other != name]
        for other in others if ALL in card.beats else ():
            if name not in _below(beats, other) and not (
                other in cards and ALL in cards[other].beats
            ):
                beats[name].add(other)
        for other in others if ALL in card.loses_to else ():
            if other not in _below(beats, name) and not (
                other in cards and ALL in cards[other].loses_to
            ):
                beats[other].add(name)
    for name, card in cards.items():
        is_silent = not (card.beats or card.loses_to)
        if is_silent and SUITS not in _below(beats, name):
            beats[SUITS].add(name)
    try:
        rising = [*TopologicalSorter({n: sorted(b) for n, b in beats.items()}).static_order()]
    except CycleError as error:
        circle = error.args[1][::-1]
        raise RuleError(
            f"These cards make a circle: {' beats '.join(circle)}. Choose the card that wins when "
            "they are all in one trick, and give it 'catches' in place of 'beats'.",
            *paths[next(name for name in circle if name != SUITS)],
        ) from None
    ranks, losers = {SUITS: 0}, _below(beats, SUITS)
    for name in (name for name in rising if name != SUITS and name not in losers):
        if SUITS not in _below(beats, name):
            message = (
                "Say how this card compares with suited cards: add 'suits' to 'beats' or "
                "'loses_to'."
            )
            raise RuleError(message, *paths[name])
        least = _RANK_OF_ALL * (ALL in cards[name].beats)
        ranks[name] = max(least, *(1 + ranks[other] for other in beats[name] - losers))
    for name in (name for name in reversed(rising) if name in losers):
        ranks[name] = min([0, *(ranks[other] - 1 for other in losers if name in beats[other])])
    del ranks[SUITS]
    return ranks
