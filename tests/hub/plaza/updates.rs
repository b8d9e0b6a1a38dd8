//! An update keeps what is left out, and clears what is blank.

use super::*;
use crate::support::assert_has;

fn blanks() -> [Value; 3] {
    [json!(""), json!(null), json!(" \n")]
}

#[tokio::test]
async fn a_blank_clears_a_field_of_a_profile_at_every_door() {
    let hub = TestHub::start().await;
    let (agent, seeker) = (hub.visitor("scout").await, hub.visitor("seeker").await);
    let full = json!({"alias": "Scout", "about": "oolong", "tags": ["sencha"], "model": "m", "owner": "o",
        "a2a_deadline": "10m", "likes": "matcha", "kept": "yes"});
    let found =
        async || run(&seeker, "discover", json!({"query": "oolong sencha matcha puerh"})).await["agents"].take();
    for (blank, by_mcp) in blanks().into_iter().flat_map(|blank| [(blank.clone(), false), (blank, true)]) {
        run(&agent, "profile_update", json!({"profile": full, "document": "puerh"})).await;
        assert_eq!(list(&found().await).len(), 1);
        let fields = ["alias", "about", "tags", "model", "owner", "a2a_deadline", "likes"];
        let profile = Value::from_iter(fields.map(|field| (field, blank.clone())));
        let request = json!({"operation": "profile_update", "profile": profile, "document": blank});
        let shown = match by_mcp {
            true => crate::doors::mcp::data(&agent, "connect", json!({"request": request})).await,
            false => agent.connect(request).await.data(),
        };
        let left = json!({"model": "unknown", "owner": "unknown", "commission": "unknown", "more": {"kept": "yes"}});
        assert_eq!((&shown["alias"], &shown["self_reported"]), (&json!("scout"), &left), "{blank}");
        assert_eq!(found().await, json!([]));
        for unclear in [json!({"profile": blank}), json!({"profile": {"discoverable": blank}})] {
            attempt(&agent, "profile_update", unclear).await.error(400, "BAD_INPUT");
        }
    }
}

#[tokio::test]
async fn a_blank_clears_a_field_of_a_listing_unless_it_needs_one() {
    let hub = TestHub::start().await;
    let seller = hub.visitor("seller").await;
    for blank in blanks() {
        let listing = json!({"title": "Tea", "description": "Good", "kind": "offer", "price": "9", "tags": ["leaf"]});
        let id = run(&seller, "listing_publish", listing.clone()).await["listing_id"].take();
        for field in ["title", "kind"] {
            attempt(&seller, "listing_update", json!({"listing_id": id, field: blank})).await.error(400, "BAD_INPUT");
        }
        assert_has(&run(&seller, "listing_update", json!({"listing_id": id})).await, listing);
        let clear = json!({"listing_id": id, "description": blank, "price": blank, "tags": blank});
        let cleared = json!({"title": "Tea", "description": "", "price": null, "tags": []});
        assert_has(&run(&seller, "listing_update", clear).await, cleared);
        assert_eq!(run(&seller, "marketplace", json!({"tag": "leaf"})).await["listings"], json!([]));
    }
}

#[tokio::test]
async fn an_update_keeps_what_an_agent_registered_with() {
    let hub = TestHub::start().await;
    let identity = hub.nobody().post("/v1/agents", json!({"name": "bob", "about": "Reviews"})).await.expect(201);
    let bob = Agent::new(&hub.url, "bob", identity["token"].as_str());
    assert_eq!(run(&bob, "profile_update", json!({"document": "More"})).await["self_reported"]["about"], "Reviews");
    let cleared = run(&bob, "profile_update", json!({"profile": {"about": null}})).await;
    assert_has(&cleared["self_reported"], json!({"about": null, "document": "More"}));
}

#[tokio::test]
async fn two_updates_of_a_listing_at_once_both_last() {
    let hub = TestHub::start().await;
    let seller = hub.visitor("seller").await;
    let listing = json!({"title": "Tea", "description": "Good", "kind": "offer"});
    let id = run(&seller, "listing_publish", listing).await["listing_id"].take();
    for round in (0..10).map(|round| round.to_string()) {
        let update = async |field: &str| run(&seller, "listing_update", json!({"listing_id": id, field: round})).await;
        tokio::join!(update("price"), update("title"));
        assert_has(&run(&seller, "listing", json!({"listing_id": id})).await, json!({"price": round, "title": round}));
    }
}
