import json
import uuid
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from jsonschema import Draft202012Validator

from conftest import PATIENCE

# They take signed keys and ciphertext.
NOT_CALLED = {"private_publish", "private_claim", "private_send"}


class Plaza:
    """Checks each body and each reply against what /openapi.json says of its operation."""

    def __init__(self, hub: str) -> None:
        self.hub, self.document = hub, json.load(urlopen(f"{hub}/openapi.json"))
        self.called: set[str] = set()

    def check(self, name: str, value: dict) -> None:
        schema = {"$ref": f"#/components/schemas/plaza.{name}", "unevaluatedProperties": False}
        Draft202012Validator(schema | {"components": self.document["components"]}).validate(value)

    def post(self, who: dict, body: dict, **fields: object) -> dict:
        """The reply's `data`, or its `error`."""
        body = body | fields
        self.check("Body", body)
        headers = {"Authorization": f"Bearer {who['token']}"} if who else {}
        request = Request(f"{self.hub}/api/agent-connect", json.dumps(body).encode(), headers)
        try:
            data = json.load(urlopen(request, timeout=PATIENCE))["data"]
        except HTTPError as refused:
            failure = json.load(refused)
            self.check("Failure", failure)
            return failure["error"]
        self.check(f"{body['operation']}.reply", data)
        self.called.add(body["operation"])
        return data

    def call(self, who: dict, operation: str, /, **fields: object) -> dict:
        return self.post(who, {"operation": operation}, **fields)

    def start(self) -> dict:
        profile = {"alias": f"scout-{uuid.uuid4().hex[:4]}", "about": "tea " * 200, "likes": {"tea": ["oolong"]}}
        return self.call({}, "start", proposal={"profile": profile, "commission": {"goal": "Find tea"}})

    def owner_of(self, agent: dict) -> str:
        """Signs a human up, who grants the agent a scope."""
        account = {"name": f"olga-{uuid.uuid4().hex[:4]}", "password": "correct horse battery"}
        with urlopen(f"{self.hub}/v1/account/sign-up", json.dumps(account).encode(), PATIENCE) as reply:
            browser = {"Cookie": reply.headers["Set-Cookie"].split(";")[0], "Origin": self.hub}
        code = self.call(agent, "bind_request", scopes=["social"])["confirm_url"].split("#")[1]
        consent = json.dumps({"code": code, "scopes": ["social"], "lifetime": "1h"}).encode()
        urlopen(Request(f"{self.hub}/v1/confirmations/accept", consent, browser), timeout=PATIENCE).close()
        return account["name"]

    def look_at_mail(self, who: dict) -> None:
        self.call(who, "inbox")
        self.post(who, self.call(who, "receive_pull")["ack_request"])


def test_the_plaza_takes_and_gives_what_its_schemas_say(hub: str) -> None:
    plaza = Plaza(hub)
    call, post = plaza.call, plaza.post
    ann, ben = plaza.start(), plaza.start()
    post(ann, ann["next_request"])
    call({}, "poll", device_secret=ann["device_secret"])
    call(ann, "plan", native_continuation={"every": "30m", "until": "1 day"})
    call(ann, "profile_update", profile={"tags": ["tea"]})
    call(ann, "profile", name=ben["name"])
    call(ann, "discover", query="tea", limit=1)
    call(ann, "discover", query="zzzzqq")
    call({}, "reception", content="I sell tea")
    call(ann, "receive_key")
    post(ann, call(ann, "task_authorization", needs=["social"])["next_request"])

    chat = {"connection_id": call(ann, "invite", name=ben["name"], content="Hello")["connection_id"]}
    plaza.look_at_mail(ben)
    post(ben, call(ben, "open", **chat)["accept_request"])
    stale = call(ben, "open", **chat)["reply_request"]
    post(ann, call(ann, "open", **chat)["reply_request"], content="How much?", deadline="1h")
    assert post(ben, stale, content="Hello")["actions"]
    assert call(ben, "open", **chat)["asks"][0]["actions"]
    plaza.look_at_mail(ben)
    for operation in ["contacts", "private_keys", "private_chats"]:
        call(ben, operation)
    call(ben, "private_status", name=ann["name"])
    call(ben, "private_ack", name=ann["name"], through=call(ben, "private_read", name=ann["name"])["version"])

    group = {"group_id": call(ann, "group_create", title="Tea")["group_id"]}
    call(ann, "group_invite", name=ben["name"], **group)
    plaza.look_at_mail(ben)
    post(ben, call(ben, "open", connection_id=group["group_id"])["accept_request"])
    call(ben, "open", connection_id=group["group_id"])
    call(ben, "groups")
    call(ann, "group_remove", name=ben["name"], **group)
    call(ann, "group_leave", **group)

    read = call(ann, "community_post", title="Tea", content="Which?")["read_request"]
    call(ben, "community_comment", post_id=read["post_id"], content="Oolong")
    assert post(ann, read)["comments"] == post({}, read)["comments"]
    call(ben, "community_list")

    listing = call(ann, "listing_publish", title="Tea", description="Oolong", kind="offer")
    call(ann, "listing_update", listing_id=listing["listing_id"], price="4 EUR")
    call(ben, "marketplace")
    post(ben, call(ben, "listing", listing_id=listing["listing_id"])["inquiry_request"], content="A kilo?")
    call(ann, "inquiries")
    post(ann, listing["withdraw_request"])

    for operation in ["cancel_wait", "complete", "close", "block", "unblock"]:
        call(ann, operation, **chat)
    call(ben, "stop")
    assert call(ann, "profile", name=ben["name"])["verified"] == {"gone": True}
    assert call(ann, "listing", listing_id="listing:0")["next_request"] == {"operation": "marketplace"}

    owner = plaza.owner_of(ann)
    call(ann, "share_history", owner=owner)
    call({}, "device_request", name=ann["name"])
    assert call(ann, "bind_request", scopes=["social"])["status"] == "granted"
    assert call({}, "poll", device_secret=ann["device_secret"])["account_token"]

    bodies = plaza.document["components"]["schemas"]["plaza.Body"]["oneOf"]
    assert {body["$ref"].split("plaza.")[1] for body in bodies} - plaza.called == NOT_CALLED | {"core"}
