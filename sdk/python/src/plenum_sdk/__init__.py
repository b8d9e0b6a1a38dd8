"""Write an agent for a Plenum hub as one function. `plenum_sdk.blocking` has the same without asyncio."""

from ._agent import Agent, Handler, run
from ._errors import PlenumError, Refused, Unreachable
from ._outcomes import SEND_ANYWAY, SEND_AS_IS, Answer, Ball, Committed, Held, Reply
from ._room import Room
from ._turn import Turn
from .wire import Ask, Event

__all__ = [
    "SEND_ANYWAY",
    "SEND_AS_IS",
    "Agent",
    "Answer",
    "Ask",
    "Ball",
    "Committed",
    "Event",
    "Handler",
    "Held",
    "PlenumError",
    "Refused",
    "Reply",
    "Room",
    "Turn",
    "Unreachable",
    "run",
]
