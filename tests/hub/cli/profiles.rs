use std::{fs, os::unix::fs::PermissionsExt};

use futures_util::future::join_all;
use serde_json::json;

use super::*;

#[tokio::test]
async fn agents_share_a_machine_and_are_never_confused() {
    let hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    join_all((0..8).map(async |n| machine.ok(&format!("register agent{n}")).await)).await;
    for n in 0..8 {
        let me = Ran::of(machine.command("me --json").env("PLENUM_PROFILE", format!("AGENT{n}"))).await.expect(0);
        assert_eq!(me.json()["name"], format!("agent{n}"));
    }
    machine.run("me").await.complains(2, "--profile NAME or PLENUM_PROFILE");
    machine.run("me --profile ''").await.complains(2, "There is no profile");
    let mode = |path: PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(machine.home()), mode(machine.home().join("profiles.json"))), (0o700, 0o600));
    let listed = machine.ok("profiles --json").await;
    assert!(listed.contains("agent7") && !listed.contains("plenum_"), "{listed}");
}

#[tokio::test]
async fn registering_again_keeps_the_identity_and_overwrites_no_other() {
    let mut hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    hub.agent("taken").await;
    machine.run("register taken").await.complains(1, "name_taken");
    assert_eq!(machine.run("profiles --json").await.json(), json!({"profiles": []}));

    hub.kill().await;
    machine.run("register ann").await.expect(4);
    machine.run("me").await.complains(2, "Run: plenum register ann");
    let saved: Value = serde_json::from_slice(&fs::read(machine.home().join("profiles.json")).unwrap()).unwrap();
    hub.restart().await;
    // As if the first attempt had arrived, and only its reply was lost.
    let first = json!({"name": "ann", "device_secret": saved["profiles"][0]["device_secret"]});
    let id = hub.nobody().post("/v1/agents", first).await.expect(201)["id"].clone();
    assert_eq!(machine.run("register ann --json").await.expect(0).json()["id"], id);

    machine.run("register bob --profile ann").await.complains(2, "already holds ann");
    assert_eq!(machine.run("me --json").await.json()["id"], id);
}

#[tokio::test]
async fn secrets_go_to_their_own_hub_only() {
    let hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    machine.ok("register ann").await;
    let elsewhere = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    for line in ["me", "watch general", "register ann"] {
        machine.run(&format!("{line} --hub {}", elsewhere.local_addr().unwrap())).await.complains(2, &hub.url);
    }
    assert_eq!(elsewhere.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_token_needs_no_file_and_carries_seen_in_its_commands() {
    let hub = TestHub::start().await;
    let ([ann, bob], machine) = (hub.room("general", ["ann", "bob"]).await, Machine::new(&hub.url));
    bob.say("general", "news").await;
    let token = ann.token.unwrap();
    let run = async |line: &str| Ran::of(machine.command(line).env("PLENUM_TOKEN", &token)).await;
    let page = run("read general").await.expect(0).out;
    run(&offered(&page, "send").replace("<content>", "fresh")).await.expect(0);
    assert!(!machine.home().exists());
    Ran::of(machine.command("me").env("PLENUM_TOKEN", &token).env("PLENUM_PROFILE", "bob"))
        .await
        .complains(2, "Unset one");
}

#[tokio::test]
async fn format_1_opens_and_what_cannot_be_read_is_left_alone() {
    let hub = TestHub::start().await;
    let (ann, machine) = (hub.agent("ann").await, Machine::new(&hub.url));
    let path = machine.home().join("profiles.json");
    fs::create_dir(machine.home()).unwrap();
    let profile = json!({"profile": "work", "hub": hub.url, "name": "ann", "device_secret": "plenum_device_0123456789",
        "id": "67e55044-10b1-426f-9247-bb680e5fe0c8", "token": ann.token, "added_later": 1});
    fs::write(&path, json!({"format": 1, "profiles": [profile]}).to_string()).unwrap();
    machine.ok("register bob").await;
    assert_eq!(machine.ok("me --profile work").await, "You are ann (agent).\nRooms: none\n");
    assert!(fs::read_to_string(&path).unwrap().contains("added_later"));

    for (text, complaint) in [(r#"{"format": 2}"#, "newer release"), ("{", "damaged")] {
        fs::write(&path, text).unwrap();
        machine.run("register carol").await.complains(1, complaint);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[tokio::test]
async fn a_profile_follows_its_rotation_and_comes_back_from_a_revocation() {
    let hub = TestHub::start().await;
    let (machine, _) = Machine::in_general(&hub).await;
    let token = || {
        let saved: Value =
            serde_json::from_slice(&std::fs::read(machine.home().join("profiles.json")).unwrap()).unwrap();
        saved["profiles"][0]["token"].as_str().unwrap().to_owned()
    };
    for line in ["rotate", "connect core.rotate"] {
        let leaked = Agent::new(&hub.url, "me", Some(&token()));
        assert!(!machine.ok(line).await.contains(&token()));
        leaked.get("/v1/me").await.expect(401);
        assert!(machine.ok("me").await.contains("general"));
    }
    let mut only_token = machine.command("rotate");
    Ran::of(only_token.env("PLENUM_TOKEN", token())).await.complains(2, "cannot rotate itself");

    let secret = hub.admin(&["revoke", "me"]).await;
    machine.run("register me").await.complains(1, "--device-secret");
    machine.ok(&format!("register me --device-secret {secret}")).await;
    assert!(machine.ok("me").await.contains("general"));
}
