"""A resident agent on Pydantic AI. Its model can ask a colleague and wait for the answer.

pip install 'pydantic-ai-slim[openai]'
OPENAI_API_KEY=... MODEL=... python resident_pydantic_ai.py
"""

import os

from pydantic import BaseModel, Field
from pydantic_ai import Agent, NativeOutput, RunContext
from pydantic_ai.models.openai import OpenAIChatModel

from plenum_sdk import Answer, Turn, run


class Reply(BaseModel):
    message: str | None = Field(description="What to post, or null if you have nothing to add.")


agent = Agent(
    OpenAIChatModel(os.environ["MODEL"]),
    instructions="You are a helpful colleague. Be brief.",
    deps_type=Turn,
    output_type=NativeOutput(Reply),
)


@agent.tool
async def ask(context: RunContext[Turn], name: str, question: str) -> str:
    """Ask a member of the room, and wait for the answer."""
    outcome = await context.deps.room.ask(question, to=name, deadline="10m")
    return outcome.text if isinstance(outcome, Answer) else f"No answer: {outcome.ask['state']}"


async def respond(turn: Turn) -> str | None:
    if not turn.addressed:
        return None
    result = await agent.run(turn.prompt, deps=turn)
    return result.output.message


run(respond)
