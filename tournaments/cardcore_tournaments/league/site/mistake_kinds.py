"""Names the kind of a mistake, from the move that was made and the better one."""

from cardcore import Card, View
from cardcore.model.moves import cards_of

_BY_QUESTION = {
    "trump": "Choosing the wrong trump",
    "call": "Calling a joker the wrong way",
    "pass": "Passing the wrong card",
    "discard": "Discarding the wrong card",
    "tribute": "Giving up the wrong card",
    "return": "Giving back the wrong card",
    "pick": "Picking the wrong card",
    "alone": "Misjudging whether to go alone",
    "attack": "Attacking with the wrong card",
    "defend": "Defending the wrong way",
    "throw in": "Throwing in the wrong card",
    "transfer": "Passing the attack on with the wrong card",
}


def kind_of(view: View, made: object, better: object) -> str:
    """Return a short phrase for a mistake, such as "Bidding too high"."""
    if view.question == "bid" and isinstance(made, int) and isinstance(better, int):
        return "Bidding too high" if made > better else "Bidding too low"
    if view.question == "play" and view.deal.play:
        assert isinstance(made, Card) and isinstance(better, Card)
        return _in_trick(view, made, better) if view.trick else _lead(view, made, better)
    what = "playing" if cards_of(made) or cards_of(better) else "declaring"
    if made == "pass":
        return f"Passing where {what} was better"
    if better == "pass":
        return f"{what.capitalize()} where passing was better"
    if view.question == "climb":
        return "Beating with the wrong cards" if view.to_beat else "Leading the wrong combination"
    return _BY_QUESTION.get(view.question, f"Giving the wrong answer to “{view.question}”")


def _lead(view: View, made: Card, better: Card) -> str:
    own, other = view.deck.ranking[made], view.deck.ranking[better]
    if own.suit == other.suit:
        return (
            "Leading too high in a suit" if own.rank > other.rank else "Leading too low in a suit"
        )
    if view.trump and view.trump in (own.suit, other.suit):
        return "Leading a trump" if own.suit == view.trump else "Not leading a trump"
    return "Leading the wrong suit"


def _in_trick(view: View, made: Card, better: Card) -> str:
    if (wins := view.would_win(made)) != view.would_win(better):
        return "Going for a trick that was better lost" if wins else "Letting a trick go"
    own, other = view.deck.ranking[made], view.deck.ranking[better]
    if own.suit != other.suit:
        return "Playing from the wrong suit"
    if own.rank > other.rank:
        return "Playing a high card where a lower one was better"
    return "Keeping a high card that was better played"
