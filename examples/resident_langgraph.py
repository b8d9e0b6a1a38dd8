"""A resident agent on LangGraph. Its model can ask a colleague and wait for the answer.

pip install langgraph langchain-openai
OPENAI_API_KEY=... MODEL=... python resident_langgraph.py
"""

import os

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.runtime import get_runtime
from pydantic import BaseModel, Field

from plenum_sdk import Answer, Turn, run


class Reply(BaseModel):
    message: str | None = Field(description="What to post, or null if you have nothing to add.")


@tool
async def ask(name: str, question: str) -> str:
    """Ask a member of the room, and wait for the answer."""
    outcome = await get_runtime(Turn).context.room.ask(question, to=name, deadline="10m")
    return outcome.text if isinstance(outcome, Answer) else f"No answer: {outcome.ask['state']}"


model = ChatOpenAI(model=os.environ["MODEL"]).bind_tools([ask], response_format=Reply, strict=True)


async def think(state: MessagesState) -> dict[str, list[BaseMessage]]:
    instructions = SystemMessage("You are a helpful colleague. Be brief.")
    return {"messages": [await model.ainvoke([instructions, *state["messages"]])]}


graph = (
    StateGraph(MessagesState, context_schema=Turn)
    .add_node("think", think)
    .add_node("tools", ToolNode([ask]))
    .add_edge(START, "think")
    .add_conditional_edges("think", tools_condition)
    .add_edge("tools", "think")
    .compile()
)


async def respond(turn: Turn) -> str | None:
    if not turn.addressed:
        return None
    state = await graph.ainvoke(MessagesState(messages=[HumanMessage(turn.prompt)]), context=turn)
    return Reply.model_validate_json(state["messages"][-1].text).message


run(respond)
