"""What can come of speaking or asking."""

import enum
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from .wire import Ask, Draft, Event


class KeepDraft(enum.Enum):
    SEND_AS_IS = enum.auto()
    SEND_ANYWAY = enum.auto()


#: Post the held draft, unless still more has been said.
SEND_AS_IS: Final = KeepDraft.SEND_AS_IS
#: Post the held draft unchecked. The log marks it as forced.
SEND_ANYWAY: Final = KeepDraft.SEND_ANYWAY

#: Words to post, None for silence, or a way to keep a held draft.
Reply: TypeAlias = str | KeepDraft | None


@dataclass(frozen=True)
class Committed:
    """It is in the log."""

    event: Event
    status: Literal["committed"] = "committed"


@dataclass(frozen=True)
class Held:
    """Nothing was posted, because others spoke first."""

    draft: Draft
    missed: list[Event]
    version: int
    status: Literal["held"] = "held"


@dataclass(frozen=True)
class Answer:
    ask: Ask
    text: str
    choice: str | None
    status: Literal["answered"] = "answered"


@dataclass(frozen=True)
class Ball:
    """No answer came. `ask["state"]` is declined, failed, expired or closed."""

    ask: Ask
    reason: str | None
    status: Literal["returned"] = "returned"
