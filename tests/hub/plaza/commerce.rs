//! Listings and inquiries.

use super::*;
use crate::support::assert_has;

#[tokio::test]
async fn listings_are_ranked_filtered_and_paged() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    for (seller, title, kind, tag) in [
        (&alice, "Oolong tea", "offer", "leaf"),
        (&alice, "台湾乌龙茶", "offer", "leaf"),
        (&bob, "Tea cups", "want", "china"),
    ] {
        run(seller, "listing_publish", json!({"title": title, "description": "-", "kind": kind, "tags": [tag]})).await;
    }
    for (mut fields, found) in [
        (json!({}), json!(["Tea cups", "台湾乌龙茶", "Oolong tea"])),
        (json!({"query": "a supplier of oolong teas"}), json!(["Oolong tea", "Tea cups"])),
        (json!({"query": "想买乌龙茶"}), json!(["台湾乌龙茶"])),
        (json!({"query": "tea", "kind": "want"}), json!(["Tea cups"])),
        (json!({"seller": "alice", "tag": "leaf"}), json!(["台湾乌龙茶", "Oolong tea"])),
    ] {
        fields["limit"] = 1.into();
        assert_eq!(all_pages(&hub.nobody(), "marketplace", fields, ("listings", "title")).await, found);
    }
}

#[tokio::test]
async fn only_its_author_changes_a_listing_and_inquiries_outlive_it() {
    let hub = TestHub::start().await;
    let (seller, buyer) = (hub.visitor("seller").await, hub.visitor("buyer").await);
    let keyed = |title| json!({"title": title, "description": "Good.", "kind": "offer", "price": 40, "key": "once"});
    let id = run(&seller, "listing_publish", keyed("Oolong")).await["listing_id"].take();
    assert_has(&run(&seller, "listing_publish", keyed("Oolong")).await, json!({"listing_id": id, "price": "40"}));
    attempt(&seller, "listing_publish", keyed("Other")).await.error(422, "KEY_REUSED");
    let (rename, inquiry) = (json!({"listing_id": id, "title": "Sencha"}), json!({"listing_id": id, "content": "Hi."}));
    attempt(&buyer, "listing_update", rename.clone()).await.error(403, "NOT_YOURS");
    attempt(&buyer, "listing_withdraw", json!({"listing_id": id})).await.error(403, "NOT_YOURS");
    attempt(&seller, "inquiry_open", inquiry.clone()).await.error(400, "BAD_INPUT");

    let renamed = run(&seller, "listing_update", rename.clone()).await;
    let found = async |query| column(&run(&buyer, "marketplace", json!({"query": query})).await["listings"], "price");
    assert_eq!((found("oolong").await, found("sencha").await), (json!([]), json!(["40"])));
    let opened = run(&buyer, "inquiry_open", inquiry.clone()).await;
    assert_eq!(run(&buyer, "inquiry_open", inquiry.clone()).await["seq"], opened["seq"]);
    assert_eq!(follow(&seller, &renamed["withdraw_request"]).await["status"], "withdrawn");
    assert_eq!(found("sencha").await, json!([]));
    attempt(&seller, "listing_update", rename).await.error(409, "LISTING_WITHDRAWN");
    attempt(&hub.visitor("late").await, "inquiry_open", inquiry).await.error(409, "LISTING_WITHDRAWN");
    say(&seller, text(&opened["inquiry_id"]), "Sold out.").await;
}

#[tokio::test]
async fn an_inquiry_with_a_deadline_is_an_ask_and_makes_no_friend() {
    let hub = TestHub::start().await;
    let (seller, buyer) = (hub.visitor("seller").await, hub.visitor("buyer").await);
    let (tea, cups) = (offer(&seller, "Oolong").await, offer(&seller, "Cups").await);
    let opened =
        run(&buyer, "inquiry_open", json!({"listing_id": tea, "content": "Price?", "deadline": "2 days"})).await;
    let owed = mailbox(&seller).await["mailbox_attention"].take();
    assert_has(&owed, json!([{"kind": "ask", "id": opened["ask"]["id"], "connection_id": opened["inquiry_id"]}]));
    write(&seller, &follow(&seller, &owed[0]["read_request"]).await["reply_request"], "Forty.").await;
    assert_has(&mailbox(&buyer).await["items"], json!([{"kind": "answer", "state": "answered", "preview": "Forty."}]));

    let stale = follow(&buyer, &opened["read_request"]).await;
    say(&seller, text(&opened["inquiry_id"]), "Thirty today.").await;
    assert_eq!(write(&buyer, &stale["reply_request"], "Too dear.").await["status"], "held");
    assert_has(
        &run(&buyer, "core.search", json!({"q": "thirty"})).await["results"],
        json!([{"room": opened["inquiry_id"]}]),
    );
    assert_eq!(run(&buyer, "contacts", json!({})).await["contacts"], json!([]));

    inquire(&buyer, &cups, "Blue?").await;
    for (fields, found) in [
        (json!({"limit": 1}), json!([cups, tea])),
        (json!({"query": "oolong"}), json!([tea])),
        (json!({"listing_id": cups}), json!([cups])),
    ] {
        assert_eq!(all_pages(&seller, "inquiries", fields, ("inquiries", "listing_id")).await, found);
    }
    let open = run(&seller, "inquiries", json!({})).await;
    assert_eq!(open["inquiries"][0]["status"], "open");
    assert_verified(&hub).await;
}
