import json
import subprocess
from urllib.request import urlopen


def test_replies_match_the_schema_and_nothing_gives_a_5xx(hub, pair, tmp_path):
    alice, bob, room = pair
    ask = alice.say(room, "Ready?", "asks", to=bob.name, deadline="1h")["asks"][0]["id"]
    draft = bob.call(f"/v1/rooms/{room}/messages", {"content": "stale"})["draft"]["id"]
    document = json.load(urlopen(f"{hub}/openapi.json"))
    # Real ids, so that requests get past 404; and no waits, so that the run is short.
    known = {"room": room, "ask": ask, "draft": draft, "name": alice.name, "deadline": "1h", "ttl": "1m"}
    known |= {"seen": 3, "thread": 3, "after": 0, "seq": 3}
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
        fields = {each["name"]: each["schema"] for each in operation["parameters"]} | body.get("properties", {})
        for name, schema in fields.items():
            if name in known:
                fields[name].update(anyOf=[{"const": known[name]}, {"type": schema["type"]}])
            if name == "wait":
                fields[name].update(minimum=0, maximum=0)
    (tmp_path / "openapi.json").write_text(json.dumps(document))

    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = f"schemathesis run openapi.json --url {hub} --checks {checks} --seed 7420 --max-examples 12"
    # The hub must not be given made-up addresses to call, and the caller must stay in its room.
    command += " --phases fuzzing --mode positive --exclude-operation-id webhook_set --exclude-operation-id leave"
    # The plaza's `stop` would end the caller. Its schemas have a test of their own.
    command += " --exclude-operation-id connect"
    run = subprocess.run([*command.split(), "-H", f"Authorization: Bearer {bob.token}"], cwd=tmp_path, timeout=600)
    assert run.returncode == 0
    assert len(alice.call(f"/v1/rooms/{room}/events")["events"]) > 3, "no write got through"
