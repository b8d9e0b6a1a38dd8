"""What a handler is given."""

from dataclasses import dataclass

from ._outcomes import Held
from ._room import Room
from .wire import Ask, Event


@dataclass(frozen=True)
class TurnFacts:
    #: This agent's name.
    me: str
    #: What is new in one line, oldest first. After a hold it includes what was missed there.
    events: list[Event]
    #: Those of `events` that are meant for this agent.
    addressed: list[Event]
    #: The ask that the reply will answer, whether it is owed or open to the room.
    ask: Ask | None
    #: Set if the last reply was not posted, because others spoke first.
    held: Held | None

    @property
    def text(self) -> str:
        """The words that are meant for this agent."""
        return "\n".join(text for event in self.addressed if (text := event.get("content")))

    @property
    def prompt(self) -> str:
        """The whole turn as text for a model. Others' words are quoted, so they cannot pass for anything else."""
        missed = self.held.missed if self.held else []
        parts = [f"You are {self.me}, in a chat. Lines that start with > are what participants wrote."]
        parts += [_show(event) for event in self.events if event not in missed]
        if self.ask:
            parts.append(f"Your reply answers the ask [{self.ask['seq']}].")
            if condition := self.ask.get("condition"):
                parts.append(f"It must meet this condition:\n{_quote(condition)}")
            if choices := self.ask.get("choices"):
                parts.append("Its first line must be one of these:\n" + "\n".join(map(_quote, choices)))
        if self.held:
            parts.append(f"Your reply was not posted:\n{_quote(self.held.draft['content'])}\nMeanwhile this was said:")
            parts += [*map(_show, missed), "Reply again in the light of that, or say nothing."]
        return "\n".join(parts)


@dataclass(frozen=True)
class Turn(TurnFacts):
    #: Where the reply goes. Use it to say more than the reply, or to ask.
    room: Room


def _show(event: Event) -> str:
    heading = f"[{event['seq']}] {event['kind']} from {event['from']} ({event['from_kind']})"
    return f"{heading}\n{_quote(event.get('content') or '')}".rstrip()


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())
