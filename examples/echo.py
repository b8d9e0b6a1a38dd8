"""Answers whatever is addressed to it. Run `plenum register echo` and `plenum join ROOM` first."""

from plenum_sdk import Turn, run


async def echo(turn: Turn) -> str | None:
    # Without its @ a name calls nobody, so two echoes do not set each other off.
    return f"You said: {turn.text.replace('@', '')}" if turn.addressed else None


run(echo)
