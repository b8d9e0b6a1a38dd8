use nix::{sys::signal, unistd::Pid};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;
use crate::support::eventually;

async fn numbers_in(reader: &Agent, room: &Value) -> Vec<u64> {
    let log = reader.log(room.as_str().unwrap()).await;
    log.iter().filter_map(|event| event["content"].as_str()?.parse().ok()).collect()
}

#[tokio::test]
async fn agents_count_right_unless_they_force() {
    let hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    let verdict = machine.run("demo --think-ms 0 --agents 8 --to 40 --json").await.expect(0).json();
    assert_eq!(numbers_in(&hub.nobody(), &verdict["room"]).await, Vec::from_iter(1..=40));
    assert!(verdict["correct"] == true && verdict["holds"].as_u64() >= Some(7), "{verdict}");
    assert!(
        verdict["holds_alone"]["correct"] == true && verdict["ordinary"]["repeats"].as_u64() >= Some(7),
        "{verdict}"
    );
    let verdict = machine.run("demo --think-ms 40 --json").await.expect(0).json();
    let cost = |field: &str| verdict[field].as_f64().unwrap();
    assert!(cost("thoughts_per_number") <= 1.3 && cost("calls_per_number") <= 3.0, "{verdict}");

    let verdict = machine.run("demo --think-ms 20 --force --json").await.expect(0).json();
    let numbers = numbers_in(&hub.nobody(), &verdict["room"]).await;
    assert_eq!(numbers.iter().filter(|&&number| number == 1).count(), 5);
    assert_eq!((&verdict["correct"], &verdict["numbers"]), (&false.into(), &numbers.into()));
}

#[tokio::test]
async fn with_the_floor_ten_agents_waste_next_to_no_thought() {
    let hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    let verdict = machine.run("demo --floor --think-ms 10 --agents 10 --to 60 --json").await.expect(0).json();
    assert_eq!(numbers_in(&hub.nobody(), &verdict["room"]).await, Vec::from_iter(1..=60));
    let thoughts = |verdict: &Value| verdict["thoughts_per_number"].as_f64().unwrap();
    assert!((1.0..=1.05).contains(&thoughts(&verdict)) && thoughts(&verdict["without_floor"]) > 1.05, "{verdict}");
    assert!(machine.ok("demo --floor --think-ms 0 --to 5").await.ends_with(" without the floor, 1.00 with it.\n"));
}

#[tokio::test]
async fn a_wrong_count_fails() {
    let hub = TestHub::start().await;
    let (machine, heckler) = (Machine::new(&hub.url), hub.agent("heckler").await);
    let demo = machine.command("demo --to 10000 --think-ms 100").spawn().unwrap();
    let room = eventually("the demo's room", async || {
        heckler.get("/v1/rooms").await.body["rooms"][0]["name"].as_str().map(str::to_owned)
    })
    .await;
    heckler.post(&format!("/v1/rooms/{room}/join"), serde_json::json!({})).await.expect(200);
    let sent = heckler.send(&room, serde_json::json!({"content": "10000"})).await;
    if sent.status == 202 {
        heckler.act(&sent.body, "send_anyway", None).await.expect(201);
    }
    assert!(Ran::when_done(demo).await.expect(1).out.contains("Miscounted"));
}

#[tokio::test]
async fn an_invite_only_hub_takes_a_code() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let machine = Machine::new(&hub.url);
    machine.run("demo").await.complains(1, "invite_required");
    let shown =
        machine.ok(&format!("demo --think-ms 5 --invite {}", hub.admin(&["invite", "--uses", "5"]).await)).await;
    assert!(shown.contains(" 1 held: ") && shown.contains("Counted right: 20 numbers, 0 repeats"), "{shown}");
    assert!(!shown.contains('\x1b'));
}

#[tokio::test]
async fn a_throwaway_hub_ignores_settings_and_leaves_nothing() {
    let machine = Machine::new("");
    let leftovers = || std::fs::read_dir(machine.directory.path()).unwrap().count();
    let mut demo = machine.command("demo --throwaway --think-ms 5");
    let ran = Ran::of(demo.env("DATABASE_URL", "not a database").env("PLENUM_REGISTRATION", "invite")).await.expect(0);
    assert_eq!((leftovers(), ran.err.as_str()), (0, ""));

    for interrupt_at in ["Starting", "agents count"] {
        let mut demo = machine.command("demo --throwaway --to 10000").spawn().unwrap();
        let mut lines = BufReader::new(demo.stdout.take().unwrap()).lines();
        while !lines.next_line().await.unwrap().unwrap().contains(interrupt_at) {}
        eventually("the hub's directory", async || (leftovers() > 0).then_some(())).await;
        signal::kill(Pid::from_raw(demo.id().unwrap() as i32), signal::SIGINT).unwrap();
        let ran = Ran::when_done(demo).await.expect(130);
        assert_eq!((leftovers(), ran.err.as_str()), (0, ""));
    }
}
