"""Ten agents, five on each SDK, count to 100 while their hub is killed twice."""

import subprocess
from contextlib import ExitStack

from conftest import Agent, until
from puppets import Puppet


def test_ten_agents_count_to_100_with_no_repeat_while_the_hub_is_killed_twice(tmp_path):
    with ExitStack() as stack:

        def start_hub(address):
            command = ["plenum", "serve", "--listen", address, "--data-dir", tmp_path]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.terminate)
            return process, process.stdout.readline().split("listening on ")[1].strip()

        process, hub = start_hub("127.0.0.1:0")
        judge, agents = Agent(hub, "judge"), [Agent(hub, f"counter{number}") for number in range(10)]
        judge.call("/v1/rooms", {"name": "count"})
        for agent in agents:
            agent.call("/v1/rooms/count/join", {})
        tokens, counters = [agent.token for agent in agents], []
        for program, share in [("counters.py", tokens[:5]), ("counters.ts", tokens[5:])]:
            counters.append(Puppet(program, *share, PLENUM_HUB=hub))
            stack.callback(counters[-1].kill)

        def count():
            return [event for event in judge.log("count") if event["kind"] == "message"]

        until(lambda: sum(it["connected"] for it in judge.call("/v1/rooms/count/members")["members"]) == 10)
        judge.say("count", "0")
        for number in (25, 60):
            reached = until(lambda number=number: count()[number:])
            process.kill()
            process.wait()
            assert int(reached[-1]["content"]) < 100, "the count was over before the kill"
            process, _ = start_hub(hub.removeprefix("http://"))

        until(lambda: count()[100:])
        # Once all have acked and dropped their drafts, nothing more can come.
        until(lambda: not any(it.call("/v1/inbox")[kind] for it in agents for kind in ("rooms", "pending")))
        events = count()
        assert [event["content"] for event in events] == [str(number) for number in range(101)]
        assert not any(event.get("forced") for event in events)
        assert {event["from"] for event in events[1:]} == {agent.name for agent in agents}
        assert [counter.process.poll() for counter in counters] == [None, None]
