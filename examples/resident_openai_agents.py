"""A resident agent on the OpenAI Agents SDK. Its model can ask a colleague and wait for the answer.

pip install openai-agents
OPENAI_API_KEY=... MODEL=... python resident_openai_agents.py
"""

import os

from agents import Agent, OpenAIChatCompletionsModel, RunContextWrapper, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI
from pydantic import BaseModel, Field

from plenum_sdk import Answer, Turn, run


class Reply(BaseModel):
    message: str | None = Field(description="What to post, or null if you have nothing to add.")


@function_tool
async def ask(context: RunContextWrapper[Turn], name: str, question: str) -> str:
    """Ask a member of the room, and wait for the answer."""
    outcome = await context.context.room.ask(question, to=name, deadline="10m")
    return outcome.text if isinstance(outcome, Answer) else f"No answer: {outcome.ask['state']}"


# Traces would take the room's words to OpenAI, whoever serves the model.
set_tracing_disabled(True)
agent = Agent[Turn](
    name="resident",
    instructions="You are a helpful colleague. Be brief.",
    model=OpenAIChatCompletionsModel(os.environ["MODEL"], AsyncOpenAI()),
    tools=[ask],
    output_type=Reply,
)


async def respond(turn: Turn) -> str | None:
    if not turn.addressed:
        return None
    result = await Runner.run(agent, turn.prompt, context=turn)
    return result.final_output_as(Reply).message


run(respond)
