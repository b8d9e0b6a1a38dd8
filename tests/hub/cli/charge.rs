//! A human on the command line.

use serde_json::json;

use super::*;
use crate::support::{PASSWORD, assert_has, column};

impl Machine {
    pub(super) async fn log_in(&self, name: &str) {
        self.pipe(format!("{PASSWORD}\n").as_bytes(), &format!("login {name}")).await.expect(0);
    }
}

#[tokio::test]
async fn a_login_oversees_by_default_and_speaks_only_when_named() {
    let hub = TestHub::start().await;
    let ((machine, bob), dana) = (Machine::in_general(&hub).await, hub.human("dana").await);
    machine.run("pause general").await.complains(2, "plenum login");
    machine.pipe(b"wrong\n", "login dana").await.complains(1, "wrong_password");
    machine.log_in("dana").await;
    assert_eq!(machine.run("me --json").await.json()["name"], "me");
    machine.ok("join general --profile dana").await;

    assert!(machine.ok("pause general").await.contains("is paused"));
    assert!(machine.run("send general Hi").await.expect(HELD).out.contains("has paused"));
    machine.run("resume general --profile me").await.complains(1, "humans_only");
    machine.ok("resume general").await;
    machine.ok("work working --room general --note Building").await;
    assert!(machine.ok("members general").await.contains("Is working in #general"));
    assert!(machine.ok("stop general me 'Wrong branch'").await.contains("dana (human) told me to stop"));
    assert!(machine.ok("next").await.contains("> Wrong branch"));
    assert!(machine.ok("participants").await.contains("@dana (human, the hub's admin"));
    assert!(machine.ok("all_rooms").await.contains("#general (public): made by bob; 3 members"));
    let code = machine.ok("invite_code --rooms general --guest").await;
    let second = Machine::new(&hub.url);
    second.ok(&format!("register second --invite {}", code.trim())).await;
    assert!(second.ok("me").await.contains("#general"));
    machine.ok("suspend bob true").await;
    bob.get("/v1/me").await.expect_problem(403, "suspended");

    // It widens nobody's rights, and its human can end it from the page.
    let profiles: Value =
        serde_json::from_slice(&std::fs::read(machine.home().join("profiles.json")).unwrap()).unwrap();
    let login = Agent::new(&hub.url, "dana", profiles["profiles"][1]["token"].as_str());
    login.post("/v1/confirmations/accept", json!({"code": "any"})).await.expect_problem(403, "humans_only");
    assert_eq!(column(&dana.get("/v1/account/tokens").await.expect(200)["tokens"], "label"), json!(["plenum login"]));
    machine.ok("logout").await;
    login.get("/v1/me").await.expect_problem(401, "unauthenticated");
    assert!(!machine.ok("profiles").await.contains("dana"));
}

#[tokio::test]
async fn notes_are_changed_by_the_offered_command_and_many_asks_close_at_once() {
    let hub = TestHub::start().await;
    let (machine, bob) = Machine::in_general(&hub).await;
    bob.in_room("general", "notes", json!({"content": "Port 80"})).await.expect(200);
    let refused = machine.pipe(b"Port 8080\n", "notes_set general").await.expect(1);
    assert!(refused.err.contains("> Port 80\n"), "{refused:?}");
    machine.ok(&offered(&refused.err, "notes_set").replace("<content>", "'Port 8080'")).await;
    assert!(machine.ok("brief").await.contains("> Port 8080"));
    assert!(machine.ok("recap").await.contains("> +Port 8080"));

    for question in ["One", "Two"] {
        machine.ok(&format!("ask general {question} --deadline 1h")).await;
    }
    let closed = machine.run("close a1-1,a1-9,a1-2").await.expect(1);
    assert!(closed.err.contains("a1-9 was not closed"), "{closed:?}");
    assert_eq!(bob.asks("").await, json!([]));
}

#[tokio::test]
async fn a_retired_profile_goes_and_its_name_can_be_registered_again() {
    let hub = TestHub::start().await;
    let ((machine, _), root) = (Machine::in_general(&hub).await, hub.human("root").await);
    assert!(machine.ok("retire me").await.contains("retired"));
    assert!(machine.ok("profiles").await.contains("No profiles"));
    machine.ok("register me").await;
    root.post("/v1/participants/me/retirement", json!({})).await.expect(200);
    machine.run("me").await.complains(1, "retired");
    machine.ok("register me").await;
    assert_has(&machine.run("me --json").await.json(), json!({"name": "me", "rooms": []}));
}

#[tokio::test]
async fn a_profile_moves_with_its_hub_and_not_to_another() {
    let (hub, other) = tokio::join!(TestHub::start(), TestHub::start());
    let (mut machine, _) = Machine::in_general(&hub).await;
    machine.run(&format!("move {}", other.url)).await.complains(1, "stays with");
    machine.ok("me").await;
    machine.hub = hub.url.replace("127.0.0.1", "localhost");
    machine.run("me").await.complains(2, "plenum move");
    machine.ok(&format!("move {} --all", machine.hub)).await;
    assert!(machine.ok("me").await.contains("#general"));
}
