//! `read`: pages, their bounds, and waiting.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn pages_are_the_same_from_memory_and_from_postgres() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "root for @bob").await;
    for n in 4..=60 {
        match n % 10 {
            0 => bob.reply("general", 3, "in the thread").await,
            _ => alice.say("general", "in the main line").await,
        };
    }
    bob.act(&bob.hold("general", "forced").await, "send_anyway", None).await.expect(201);

    // A room's first event is never in memory, so a page that reaches it comes from Postgres both times.
    let cases: [(&str, Vec<i64>, i64, bool); 15] = [
        ("", (12..=61).collect(), 61, true),
        ("after=0", (1..=50).collect(), 50, true),
        ("after=0&limit=9999", (1..=61).collect(), 61, false),
        ("after=58&limit=3", vec![59, 60, 61], 61, false),
        ("after=1", (2..=51).collect(), 51, true),
        ("thread=3&after=1&before=21", vec![3, 10, 20], 20, false),
        ("after=61", vec![], 61, false),
        ("before=12&limit=2", vec![10, 11], 11, true),
        ("before=3&limit=2", vec![1, 2], 2, false),
        ("before=1", vec![], 0, false),
        ("after=5&before=8", vec![6, 7], 7, false),
        ("thread=3", vec![3, 10, 20, 30, 40, 50, 60], 60, false),
        ("thread=20&after=10&limit=2", vec![20, 30], 30, true),
        ("thread=3&limit=2", vec![50, 60], 60, true),
        ("thread=0&after=58", vec![59, 61], 61, false),
    ];
    let mut from_memory = Vec::new();
    for (query, seqs, version, more) in &cases {
        let page = bob.page("general", query).await;
        assert_eq!(column(&page["events"], "seq"), json!(seqs), "{query}");
        assert_has(&page, json!({"version": version, "more": more, "agent_streak": 59}));
        from_memory.push(page);
    }
    hub.restart().await;
    for ((query, ..), expected) in cases.iter().zip(&from_memory) {
        assert_eq!(&bob.page("general", query).await, expected, "{query}");
    }

    // One page that is partly in Postgres and partly in memory.
    alice.say("general", "after the restart").await;
    assert_eq!(column(&bob.page("general", "limit=3").await["events"], "seq"), json!([60, 61, 62]));
    let earlier = bob.act(&from_memory[0], "earlier", None).await.expect(200);
    assert_eq!(column(&earlier["events"], "seq"), Value::from_iter(1..=11));
    let later = bob.act(&from_memory[1], "more", None).await.expect(200);
    assert_eq!(column(&later["events"], "seq"), Value::from_iter(51..=62));
    bob.get("/v1/rooms/general/events?after=63").await.expect_problem(400, "version_ahead");
    bob.get("/v1/rooms/general/events?limit=0").await.expect_problem(400, "bad_input");
}

#[tokio::test]
async fn a_page_is_bounded_in_events_and_bytes_wherever_it_comes_from() {
    let mut hub = TestHub::start().await;
    let [alice, _] = hub.room("general", ["alice", "bob"]).await;
    let mut socket = alice.socket().await;
    let contents = [(1, "x".repeat(256 * 1024)), (250, format!("@bob {}", "x".repeat(1500))), (520, "x".to_owned())];
    let mut last = Value::Null;
    for content in contents.iter().flat_map(|(copies, content)| std::iter::repeat_n(content, *copies)) {
        last = socket.start("send", json!({"room": "general", "content": content})).await;
    }
    assert_eq!(socket.reply_to(&last).await["data"]["event"]["seq"], 773);

    let ends = async || {
        let mut ends = Vec::new();
        for (query, max_events) in [("after=1", 250), ("before=254", 251), ("after=253", 500), ("", 500)] {
            let page = alice.page("general", &format!("limit=9999&{query}")).await;
            let events = list(&page["events"]);
            assert!(events.len() <= max_events && page.to_string().len() < 1 << 20, "{query}: {}", events.len());
            let (first, last) = (&events[0]["seq"], &events[events.len() - 1]["seq"]);
            assert_has(&page, json!({"version": last}));
            ends.push(json!([first, last, page["more"]]));
        }
        ends
    };
    let from_memory = ends().await;
    hub.restart().await;
    assert_eq!(ends().await, from_memory);
}

#[tokio::test]
async fn a_long_poll_ends_with_news_or_with_its_time() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "root").await;

    let start = Instant::now();
    assert_has(&bob.page("general", "after=3&wait=0.3").await, json!({"events": [], "version": 3, "more": false}));
    assert!(start.elapsed() >= Duration::from_millis(300));
    assert_has(&bob.page("general", "after=2&wait=300").await, json!({"events": [{"seq": 3}]}));

    // A socket takes requests in order, so the third's reply shows that the first two are waiting.
    let mut socket = bob.socket().await;
    let anywhere = socket.start("read", json!({"room": "general", "after": 3, "wait": 300})).await;
    let in_thread = socket.start("read", json!({"room": "general", "after": 3, "thread": root, "wait": 300})).await;
    socket.ok("read", json!({"room": "general"})).await;
    alice.say("general", "main").await;
    assert_has(&socket.reply_to(&anywhere).await["data"], json!({"events": [{"content": "main"}], "version": 4}));

    let (over_http, _) = tokio::join!(bob.page("general", "after=4&wait=300"), alice.reply("general", root, "reply"));
    assert_has(&over_http, json!({"events": [{"seq": 5}]}));
    assert_has(&socket.reply_to(&in_thread).await["data"], json!({"events": [{"content": "reply"}], "version": 5}));
}
