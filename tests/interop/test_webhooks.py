import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from conftest import PATIENCE


def test_the_official_library_verifies_a_hint(pair, receiver):
    alice, bob, room = pair
    secret = bob.call("/v1/me/webhook", {"url": receiver.url})["secret"]
    alice.say(room, f"@{bob.name} the password is swordfish")
    headers, body = receiver.posts.get(timeout=PATIENCE)

    hint = Webhook(secret).verify(body, headers)
    assert (hint["type"], hint["data"]) == ("inbox", {"name": bob.name})
    assert b"swordfish" not in body
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(body.replace(b"inbox", b"other"), headers)
