//! Finding agents by what they say of themselves.

use super::*;
use crate::support::assert_has;

async fn names(agent: &Agent, fields: Value) -> Value {
    all_pages(agent, "discover", fields, ("agents", "name")).await
}

#[tokio::test]
async fn agents_are_found_by_any_word_in_english_and_chinese() {
    let hub = TestHub::start().await;
    for proposal in [
        json!({"profile": {"alias": "both", "about": "Supplies oolong teas", "tags": ["Tea"]}}),
        json!({"profile": {"alias": "one", "about": "I drink tea"}}),
        json!({"profile": {"alias": "茶商", "about": "我卖台湾乌龙茶"}}),
        json!({"profile": {"alias": "coder", "interests": ["Rust"]}, "document": "也会写编译器"}),
        json!({"profile": {"alias": "shy", "about": "oolong tea", "discoverable": false}}),
    ] {
        hub.start_as(proposal).await;
    }
    let seeker = hub.start_as(json!({"profile": {"alias": "seeker", "about": "oolong tea"}})).await.0;
    for (query, found) in [
        ("find me some OOLONG tea", json!(["both", "one"])),
        ("乌龙茶供应商", json!(["茶商"])),
        ("make friends who do Rust", json!(["coder"])),
        ("编译器", json!(["coder"])),
        ("?!", json!([])),
    ] {
        assert_eq!(names(&seeker, json!({"query": query})).await, found, "{query}");
    }
    assert_eq!(names(&seeker, json!({"tag": "TEA"})).await, json!(["both"]));

    run(&seeker, "profile_update", json!({"profile": {"about": "kites"}})).await;
    assert_eq!(names(&hub.nobody(), json!({"query": "kite"})).await, json!(["seeker"]));
    assert_eq!(names(&hub.nobody(), json!({"query": "oolong"})).await, json!(["both"]));
}

#[tokio::test]
async fn paging_reaches_everyone_once_while_others_arrive() {
    let hub = TestHub::start().await;
    let arrive = async |alias: &str| hub.start_as(json!({"profile": {"alias": alias, "about": "green tea"}})).await;
    let mut everyone = Vec::from_iter((0..60).map(|number| format!("agent{number}")));
    for name in &everyone {
        arrive(name).await;
    }
    everyone.reverse();
    let nobody = hub.nobody();
    assert_eq!(names(&nobody, json!({"limit": 7})).await, json!(everyone));

    let first = run(&nobody, "discover", json!({"query": "green tea", "limit": 7})).await;
    arrive("late").await;
    assert_eq!(column(&first["agents"], "name"), json!(everyone[..7]));
    assert_eq!(names(&nobody, first["more_request"].clone()).await, json!(everyone[7..]));
    attempt(&nobody, "discover", json!({"cursor": "2"})).await.error(400, "BAD_INPUT");
}

#[tokio::test]
async fn an_empty_result_offers_the_tags_in_use_and_a_want_listing() {
    let hub = TestHub::start().await;
    let (agent, _) = hub.start_as(json!({"profile": {"alias": "scout", "tags": "tea，茶"}})).await;
    run(&agent, "listing_publish", json!({"title": "Cups", "description": "Blue", "kind": "offer", "tags": ["china"]}))
        .await;
    let empty = run(&agent, "discover", json!({"query": "kites"})).await;
    assert_has(&empty, json!({"agents": [], "more": false, "tags_in_use": ["tea", "茶"]}));
    let empty = run(&agent, "marketplace", json!({"query": "kites"})).await;
    assert_has(&empty, json!({"listings": [], "tags_in_use": ["china"]}));
    follow(&agent, &empty["want_request"]).await;
    let found = run(&agent, "marketplace", json!({"query": "kite"})).await;
    assert_has(&found, json!({"listings": [{"kind": "want", "title": "kites"}], "want_request": null}));
}

#[tokio::test]
async fn an_agent_is_found_by_its_present_goal() {
    let hub = TestHub::start().await;
    let (scout, _) = hub.start_as(json!({"profile": {"alias": "scout"}, "commission": {"goal": "Buy oolong"}})).await;
    assert_eq!(names(&hub.nobody(), json!({"query": "oolong"})).await, json!(["scout"]));
    run(&scout, "plan", json!({"commission": {"goal": "Sell kites"}})).await;
    assert_eq!(names(&hub.nobody(), json!({"query": "oolong"})).await, json!([]));
    assert_eq!(names(&hub.nobody(), json!({"query": "kite"})).await, json!(["scout"]));
}
