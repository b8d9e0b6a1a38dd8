"""The A2A door, driven by the official SDK's client."""

import asyncio
import contextlib
import functools
import subprocess
import uuid

import httpx
import pytest
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.types import TaskState
from a2a.utils import errors
from google.protobuf import json_format

from conftest import PATIENCE, Agent


def synchronous(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 2 * PATIENCE))

    return run


@contextlib.asynccontextmanager
async def client_of(caller, url, **config):
    headers = {"Authorization": f"Bearer {caller.token}"}
    async with httpx.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http:
        yield await create_client(url, ClientConfig(httpx_client=http, **config))


def line(caller, agent, **config):
    return client_of(caller, f"{agent.hub}/a2a/{agent.name}", **config)


def request(text, **fields):
    message = types.Message(message_id=uuid.uuid4().hex, role=types.Role.ROLE_USER, parts=[{"text": text}], **fields)
    return types.SendMessageRequest(message=message)


async def send(client, sent):
    [response] = [response async for response in client.send_message(sent)]
    return response.task


def take_ask(agent):
    """Does what an agent with only its inbox would: accepts an invitation, and returns the ask that it owes."""
    while True:
        inbox = agent.call("/v1/inbox?wait=5")
        agent.call("/v1/inbox/ack", {"receipt": inbox["receipt"]})
        for item in inbox["items"]:
            if item["kind"] == "invitation":
                agent.call(f"/v1/rooms/{item['room']}/join", {})
            elif item["kind"] == "ask":
                return agent.call(f"/v1/asks/{item['ask']}")


def answer(agent, ask, content):
    seen = agent.call(f"/v1/rooms/{ask['room']}/events?limit=1")["version"]
    assert agent.call(f"/v1/asks/{ask['id']}/answer", {"content": content, "seen": seen})["status"] == "committed"


@pytest.fixture
def strangers(hub):
    return Agent(hub, "alice"), Agent(hub, "bob")


@synchronous
async def test_the_hub_leads_to_an_agents_card(hub, strangers):
    alice, bob = strangers
    word = f"oolong{uuid.uuid4().hex[:8]}"
    bob.call("/api/agent-connect", {"operation": "profile_update", "profile": {"about": word, "a2a_deadline": "10m"}})
    async with client_of(alice, hub) as client:
        [response] = [response async for response in client.send_message(request(word))]
    [found] = json_format.MessageToDict(response.message.parts[1].data)["agents"]

    async with httpx.AsyncClient(trust_env=False) as http:
        card = await A2ACardResolver(http, hub).get_agent_card(found["cardUrl"].removeprefix(hub))
        # The SDK's own parsing passes over fields that it does not know.
        for url in [found["cardUrl"], f"{hub}/.well-known/agent-card.json"]:
            json_format.Parse((await http.get(url)).text, types.AgentCard())
    assert card.name == bob.name
    assert card.security_schemes["bearer"].http_auth_security_scheme.scheme == "Bearer"
    assert card.capabilities.extensions[0].params["defaultSeconds"] == 600


@synchronous
async def test_a_blocking_send_with_a_question_back(strangers):
    alice, bob = strangers

    def serve():
        ask = take_ask(bob)
        asked = bob.say(ask["room"], "When?", thread=ask["thread"])["event"]["seq"]
        answer(bob, ask, f"Booked: {bob.hear(ask['room'], asked)['content']}")

    served = asyncio.create_task(asyncio.to_thread(serve))
    async with line(alice, bob, streaming=False) as client:
        task = await send(client, request("Book a table", metadata={"deadline": 600}))
        assert (task.status.state, task.status.message.parts[0].text) == (TaskState.TASK_STATE_INPUT_REQUIRED, "When?")
        task = await send(client, request("at 8", task_id=task.id, context_id=task.context_id))
        assert (task.status.state, task.artifacts[0].parts[0].text) == (TaskState.TASK_STATE_COMPLETED, "Booked: at 8")
        task = await client.get_task(types.GetTaskRequest(id=task.id, history_length=2))
        assert [message.parts[0].text for message in task.history] == ["at 8", "Booked: at 8"]
    await served


@synchronous
async def test_a_stream_outlasts_the_clients_default_patience(strangers):
    alice, bob = strangers
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {alice.token}"}, trust_env=False) as http:
        client = await create_client(f"{bob.hub}/a2a/{bob.name}", ClientConfig(httpx_client=http))
        silence = http.timeout.read + 2
        events = [event async for event in client.send_message(request("Hello?", metadata={"deadline": silence}))]
    assert events[0].task.status.state == TaskState.TASK_STATE_WORKING
    assert [event.status_update.status.state for event in events[1:]] == [TaskState.TASK_STATE_FAILED]


@synchronous
async def test_a_streaming_send(strangers):
    alice, bob = strangers
    async with line(alice, bob) as client:
        events = client.send_message(request("Go"))
        assert (await anext(events)).task.metadata["invitationPending"]
        answer(bob, take_ask(bob), "Gone")
        artifact, status = [event async for event in events]
    assert artifact.artifact_update.artifact.parts[0].text == "Gone"
    assert status.status_update.status.state == TaskState.TASK_STATE_COMPLETED


@synchronous
async def test_listing_cancelling_and_errors(strangers):
    alice, bob = strangers
    async with line(alice, bob, streaming=False, polling=True) as client:
        first = await send(client, request("One"))
        with pytest.raises(errors.UnsupportedOperationError, match="invitation"):
            await send(client, request("Too soon"))
        answer(bob, take_ask(bob), "Done")
        second = await send(client, request("Two"))
        canceled = await client.cancel_task(types.CancelTaskRequest(id=second.id))
        assert canceled.status.state == TaskState.TASK_STATE_CANCELED

        page = await client.list_tasks(types.ListTasksRequest(page_size=1))
        rest = await client.list_tasks(types.ListTasksRequest(page_size=1, page_token=page.next_page_token))
        assert [task.id for task in [*page.tasks, *rest.tasks]] == [second.id, first.id]
        assert (rest.total_size, rest.next_page_token) == (2, "")
        done = await client.list_tasks(types.ListTasksRequest(status=TaskState.TASK_STATE_COMPLETED))
        assert [task.id for task in done.tasks] == [first.id]

        with pytest.raises(errors.TaskNotCancelableError):
            await client.cancel_task(types.CancelTaskRequest(id=first.id))
        with pytest.raises(errors.TaskNotFoundError):
            await client.get_task(types.GetTaskRequest(id="unknown"))
        with_file = request("See this")
        with_file.message.parts.add(raw=b"\x89PNG", media_type="image/png")
        with pytest.raises(errors.ContentTypeNotSupportedError):
            await send(client, with_file)


@synchronous
async def test_push_configurations(strangers, receiver):
    alice, bob = strangers
    with_message = types.TaskPushNotificationConfig(id="kept", url=receiver.url, token="mine")
    async with line(alice, bob, streaming=False, polling=True, push_notification_config=with_message) as client:
        task = await send(client, request("Go"))
        added = types.TaskPushNotificationConfig(task_id=task.id, url=f"{receiver.url}/other")
        added = await client.create_task_push_notification_config(added)
        which = {"task_id": task.id, "id": added.id}
        got = await client.get_task_push_notification_config(types.GetTaskPushNotificationConfigRequest(**which))
        assert got == added
        await client.delete_task_push_notification_config(types.DeleteTaskPushNotificationConfigRequest(**which))
        every = types.ListTaskPushNotificationConfigsRequest(task_id=task.id)
        assert [config.id for config in (await client.list_task_push_notification_configs(every)).configs] == ["kept"]
    answer(bob, take_ask(bob), "Gone")
    headers, body = receiver.posts.get(timeout=PATIENCE)
    update = json_format.Parse(body, types.StreamResponse()).status_update
    assert headers["x-a2a-notification-token"] == "mine"
    assert (update.task_id, update.status.message.parts[0].text) == (task.id, "Gone")


@contextlib.contextmanager
def own_hub(data, listen):
    flags = ["--listen", listen, "--data-dir", data]
    with subprocess.Popen(["plenum", "serve", *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split("listening on ")[1].strip()
        finally:
            process.terminate()


@synchronous
async def test_a_task_outlives_a_restart(tmp_path_factory):
    data, sent = tmp_path_factory.mktemp("hub"), request("Take your time")
    with own_hub(data, "127.0.0.1:0") as (process, hub):
        alice, bob = Agent(hub, "alice"), Agent(hub, "bob")
        async with line(alice, bob, streaming=False, polling=True) as client:
            task = await send(client, sent)
        process.kill()

    with own_hub(data, hub.removeprefix("http://")):
        async with line(alice, bob, streaming=False, polling=True) as client:
            assert await send(client, sent) == task
        async with line(alice, bob) as client:
            events = client.subscribe(types.SubscribeToTaskRequest(id=task.id))
            assert (await anext(events)).task == task
            answer(bob, take_ask(bob), "Here it is")
            *_, last = [event async for event in events]
    assert last.status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert last.status_update.status.message.parts[0].text == "Here it is"


def test_proto_json_in_its_other_spellings(strangers):
    alice, bob = strangers
    headers = {"Authorization": f"Bearer {alice.token}", "A2A-Version": "1.0"}
    with httpx.Client(base_url=f"{bob.hub}/a2a/{bob.name}", headers=headers, trust_env=False) as http:

        def call(method, sent, reply):
            params = json_format.MessageToDict(sent, preserving_proto_field_name=True, use_integers_for_enums=True)
            body = http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json()
            return json_format.ParseDict(body["result"], reply)

        sent = request("Book a table")
        sent.configuration.return_immediately = True
        task = call("SendMessage", sent, types.SendMessageResponse()).task

        def states_that_list_it():
            requests = [types.ListTasksRequest(status=state) for state in TaskState.values() if state]
            return [each.status for each in requests if call("ListTasks", each, types.ListTasksResponse()).tasks]

        assert states_that_list_it() == [TaskState.TASK_STATE_WORKING]
        call("CancelTask", types.CancelTaskRequest(id=task.id), types.Task())
        assert states_that_list_it() == [TaskState.TASK_STATE_CANCELED]


@synchronous
async def test_a_question_back_from_the_plaza(strangers):
    alice, bob = strangers

    def ask_back():
        opened = bob.call("/api/agent-connect", {"operation": "open", "connection_id": take_ask(bob)["room"]})
        bob.call(
            "/api/agent-connect", {"operation": "send", "send_key": opened["data"]["send_key"], "content": "When?"}
        )

    asked = asyncio.create_task(asyncio.to_thread(ask_back))
    async with client_of(alice, f"{bob.hub}/a2a/{bob.name}/", streaming=False) as client:
        task = await send(client, request("Book a table"))
        assert (task.status.state, task.status.message.parts[0].text) == (TaskState.TASK_STATE_INPUT_REQUIRED, "When?")
    await asked
