//! `close` and `block`, at every door.

use super::*;
use crate::support::assert_has;

/// `speaker` has a held draft in `room`. Nothing that it tries there may be written.
async fn assert_silenced(speaker: &Agent, room: &str, held: &Value, (status, code): (u16, &str)) {
    let (seen, mut socket) = (speaker.version(room).await, speaker.socket().await);
    let draft = &held["draft"]["id"];
    speaker.follow(&held["reply_request"], Some("No.")).await.error(status, &code.to_uppercase());
    speaker.send(room, json!({"content": "No.", "seen": seen})).await.expect_problem(status, code);
    speaker.try_ask(room, json!({"seen": seen})).await.expect_problem(status, code);
    speaker.post(&format!("/v1/drafts/{}/force", text(draft)), json!({})).await.expect_problem(status, code);
    for (operation, fields) in [
        ("send", json!({"room": room, "content": "No.", "seen": seen})),
        ("ask", json!({"room": room, "content": "No?", "deadline": "1h", "seen": seen})),
        ("draft_force", json!({"draft": draft})),
        ("draft_send", json!({"draft": draft, "seen": seen})),
        ("draft_revise", json!({"draft": draft, "content": "No.", "seen": seen})),
    ] {
        doors::assert_refused_everywhere(speaker, &mut socket, operation, fields, code).await;
    }
    assert_eq!(speaker.version(room).await, seen);
}

async fn held_draft(author: &Agent, other: &Agent, room: &str) -> Value {
    let stale = on(author, "open", room).await;
    say(other, room, &format!("Before {}.", author.name)).await;
    write(author, &stale["reply_request"], "Held.").await
}

#[tokio::test]
async fn close_holds_for_both_at_every_door_until_a_new_invitation_is_accepted() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let (hers, his) = (ask(&alice, &chat, "Yours?").await, ask(&bob, &chat, "Mine?").await);
    let plain = async |author: &Agent| {
        let mut held = author.hold(&chat, "Held.").await;
        held["reply_request"] = json!({"operation": "send", "send_key": on(author, "open", &chat).await["send_key"]});
        held
    };
    let drafts = [(&alice, plain(&alice).await), (&bob, plain(&bob).await)];
    assert_eq!(on(&alice, "close", &chat).await["status"], "closed");

    for (either, held) in &drafts {
        assert_silenced(either, &chat, held, (409, "contact_closed")).await;
        doors::assert_refused_everywhere(
            either,
            &mut either.socket().await,
            "join",
            json!({"room": chat}),
            "contact_closed",
        )
        .await;
        assert_has(&on(either, "open", &chat).await, json!({"state": "closed", "reply_request": null}));
    }
    assert_eq!([&bob.show(&hers).await["state"], &bob.show(&his).await["state"]], ["closed", "failed"]);
    bob.post("/v1/directs", json!({"name": "alice"})).await.expect_problem(403, "no_shared_room");

    // The one who closed cannot reopen it alone either.
    assert_eq!(run(&alice, "invite", json!({"name": "bob"})).await["status"], "pending");
    assert_silenced(&alice, &chat, &drafts[0].1, (409, "invitation_pending")).await;
    run(&bob, "respond", json!({"connection_id": chat, "decision": "accept"})).await;
    say(&alice, &chat, "Again.").await;
    assert_verified(&hub).await;
}

#[tokio::test]
async fn block_holds_in_every_room_for_the_two_and_against_every_invitation() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    group_of(&alice, "Both", &[&bob]).await;
    let direct = text(&bob.post("/v1/directs", json!({"name": "alice"})).await.expect(200)["room"]).to_owned();
    let inquiry = inquire(&bob, &offer(&alice, "Oolong").await, "How much?").await;
    let (other_listing, group) = (offer(&alice, "Cups").await, group_of(&bob, "His", &[]).await);
    bob.post("/v1/rooms", json!({"name": "den"})).await.expect(201);
    let mut drafts = Vec::new();
    for room in [&chat, &inquiry, &direct] {
        drafts.push((room, held_draft(&bob, &alice, room).await));
    }
    let debt = alice.ask(&inquiry, json!({"to": "bob"})).await;
    // Opened before the block.
    let mut socket = bob.socket().await;

    let blocked = on(&alice, "block", &chat).await;
    assert_eq!(blocked["status"], "blocked");
    assert_eq!(bob.show(&debt).await["state"], "closed");
    for (room, held) in &drafts {
        assert_silenced(&bob, room, held, (403, "blocked")).await;
    }
    for (operation, fields) in [
        ("join", json!({"room": chat})),
        ("direct", json!({"name": "alice"})),
        ("invite", json!({"room": "den", "name": "alice"})),
        ("invite", json!({"room": group, "name": "alice"})),
    ] {
        doors::assert_refused_everywhere(&bob, &mut socket, operation, fields, "blocked").await;
    }
    bob.post("/v1/rooms/den/invitations", json!({"name": "alice"})).await.expect_problem(403, "blocked");
    bob.post("/v1/directs", json!({"name": "alice"})).await.expect_problem(403, "blocked");
    // Only the one who blocked can lift it.
    on(&bob, "unblock", &chat).await;
    for (operation, fields) in [
        ("invite", json!({"name": "alice"})),
        ("group_invite", json!({"group_id": group, "name": "alice"})),
        ("inquiry_open", json!({"listing_id": other_listing, "content": "Hello?"})),
    ] {
        attempt(&bob, operation, fields).await.error(403, "BLOCKED");
    }
    attempt(&alice, "invite", json!({"name": "bob"})).await.error(403, "BLOCKED");
    assert_has(&mailbox(&alice).await, json!({"items": [], "mailbox_attention": []}));

    assert_eq!(follow(&alice, &blocked["unblock_request"]).await["status"], "closed");
    bob.befriend(&alice).await;
    say(&bob, &chat, "Thanks.").await;
    assert_verified(&hub).await;
}

#[tokio::test]
async fn a_seller_can_close_an_inquiry_or_block_from_it() {
    let hub = TestHub::start().await;
    let (seller, buyer, chat) = two_friends(&hub).await;
    let listing = offer(&seller, "Oolong").await;
    let inquiry = inquire(&buyer, &listing, "How much?").await;
    let held = held_draft(&buyer, &seller, &inquiry).await;
    on(&seller, "close", &inquiry).await;
    assert_silenced(&buyer, &inquiry, &held, (409, "contact_closed")).await;
    attempt(&buyer, "inquiry_open", json!({"listing_id": listing, "content": "Hey."}))
        .await
        .error(409, "CONTACT_CLOSED");
    say(&buyer, &chat, "Still friends.").await;
    on(&seller, "block", &inquiry).await;
    assert_eq!(on(&buyer, "open", &chat).await["state"], "closed");
}
