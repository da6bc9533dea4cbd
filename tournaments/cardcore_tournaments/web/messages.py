"""Defines the messages that a browser may send. Anything else is refused."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

MOST_BYTES = 2048


class _BrowserMessage(BaseModel):
    """Is a message from a browser, with exactly the declared fields."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class MoveRequest(_BrowserMessage):
    """Answers the question numbered `turn`, with the text of one of its legal moves."""

    type: Literal["move"]
    turn: int
    move: str


class HintRequest(_BrowserMessage):
    """Asks for advice on the question numbered `turn`."""

    type: Literal["hint"]
    turn: int


class ReadyRequest(_BrowserMessage):
    """Agrees to go on to the next deal or game, in the pause numbered `turn`."""

    type: Literal["ready"]
    turn: int


class ReviewRequest(_BrowserMessage):
    """Asks for the sender's costliest moves, once the game is over."""

    type: Literal["review"]


class NameRequest(_BrowserMessage):
    """Changes the sender's name."""

    type: Literal["name"]
    name: str


Request = MoveRequest | HintRequest | ReadyRequest | ReviewRequest | NameRequest
REQUESTS: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])
