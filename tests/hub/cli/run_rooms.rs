//! Which rooms `plenum run` serves, and how it shares its budget.

use serde_json::json;

use super::{
    Machine,
    run::{Resident, ask, outcome},
};
use crate::support::{Agent, TestHub, eventually, text};

const COUNT_RUNS: &str = r#"echo >> "$PLENUM_STATE/runs"; echo "Run $(($(wc -l < "$PLENUM_STATE/runs")))""#;

async fn until_said(reader: &Agent, room: &str, words: &str) {
    eventually(words, async || reader.messages(room).await.iter().any(|said| said == words).then_some(())).await
}

async fn direct(from: &Agent, to: &str) -> String {
    text(&from.post("/v1/directs", json!({"name": to})).await.expect(200)["room"]).to_owned()
}

#[tokio::test]
async fn it_serves_the_direct_rooms_and_inquiries_of_allowed_senders() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let bot = Resident::start(&hub, "bot", "--from alice", COUNT_RUNS).await;
    bot.machine.ok("connect listing_publish title=Reviews description=Quick kind=offer").await;
    let listings = alice.connect(json!({"operation": "marketplace"})).await.data();
    let mut rooms = Vec::new();
    for sender in [&bob, &alice] {
        rooms.push(direct(sender, "bot").await);
        sender.say(rooms.last().unwrap(), "Hello").await;
        let inquiry = sender.follow(&listings["listings"][0]["inquiry_request"], Some("How much?")).await.data();
        rooms.push(text(&inquiry["inquiry_id"]).to_owned());
    }
    // Each room has a state directory of its own.
    until_said(&alice, &rooms[2], "Run 1").await;
    until_said(&alice, &rooms[3], "Run 1").await;
    alice.say(&rooms[2], "And again").await;
    until_said(&alice, &rooms[2], "Run 2").await;
    assert_eq!([bob.messages(&rooms[0]).await, bob.messages(&rooms[1]).await], [["Hello"], ["How much?"]]);
}

#[tokio::test]
async fn anyone_means_the_members_of_the_named_rooms() {
    let hub = TestHub::start().await;
    let ([alice], [eve]) = (hub.room("general", ["alice"]).await, hub.room("lobby", ["eve"]).await);
    let bot = Resident::start(&hub, "bot", "--anyone", COUNT_RUNS).await;
    bot.machine.ok("join lobby").await;
    let (hers, his) = (direct(&eve, "bot").await, direct(&alice, "bot").await);
    eve.say(&hers, "Run this").await;
    bot.until("log", "eve is in none of the rooms").await;
    alice.say(&his, "Hello").await;
    until_said(&alice, &his, "Run 1").await;
    assert_eq!(eve.messages(&hers).await, ["Run this"]);
}

#[tokio::test]
async fn with_no_room_named_it_serves_all_of_its_own_and_outlives_a_removal() {
    let hub = TestHub::start().await;
    let ([alice], machine) = (hub.room("general", ["alice"]).await, Machine::new(&hub.url));
    machine.ok("register bot").await;
    machine.ok("join general").await;
    let bot = Resident::anywhere(machine, "--from alice", COUNT_RUNS).await;
    bot.machine.run("run --anyone -- true").await.complains(1, "Another runner already serves every room");
    alice.say("general", "Hello").await;
    until_said(&alice, "general", "Run 1").await;

    alice.post("/v1/rooms", json!({"name": "later"})).await.expect(201);
    bot.machine.ok("join later").await;
    alice.client().call(&plenum::wire::Remove::new("general", "bot")).await.unwrap();
    alice.say("later", "Hello").await;
    until_said(&alice, "later", "Run 1").await;

    // What it remembers follows a rename, and outlasts the runner.
    bot.settled().await;
    let machine = bot.interrupt().await;
    alice.in_room("later", "rename", json!({"to": "sooner"})).await.expect(200);
    alice.say("sooner", "Again").await;
    let _bot = Resident::anywhere(machine, "--from alice", COUNT_RUNS).await;
    until_said(&alice, "sooner", "Run 2").await;
}

#[tokio::test]
async fn polite_residents_leave_runs_for_an_ask_and_for_a_human() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let dana = hub.human_in("general", "dana").await;
    let (flags, script) = ("--anyone --runs-per-hour 8", r#"echo >> runs; echo "Thanks, ${PLENUM_ASK:-$PLENUM_FROM}""#);
    let (one, two) =
        (Resident::start(&hub, "one", flags, script).await, Resident::start(&hub, "two", flags, script).await);
    alice.say("general", "Good night").await;
    let is_out_of_talk =
        |bot: &Resident| bot.file("runs").len() == 4 && bot.file("log").contains("Talk among agents is slowed");
    eventually("the talk to stop", async || (is_out_of_talk(&one) || is_out_of_talk(&two)).then_some(())).await;
    let (name, bot, other) = if is_out_of_talk(&one) { ("one", one, two) } else { ("two", two, one) };
    other.interrupt().await;

    // More talk than a page of the log holds comes before the ask.
    for number in 0..120 {
        let (version, content) = (alice.version("general").await, format!("Remark {number}"));
        alice.send("general", json!({"content": content, "seen": version})).await;
    }
    let asked = ask(&alice, Some(name), "Ready?").await;
    assert_eq!(outcome(&alice, &asked).await["reply"], format!("Thanks, {asked}"));
    assert_eq!(bot.file("runs").len(), 5);
    let room = direct(&dana, name).await;
    dana.say(&room, "Still there?").await;
    until_said(&dana, &room, "Thanks, dana").await;
}
