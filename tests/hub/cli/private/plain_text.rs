//! Nothing that is said in a sealed chat crosses the wire as plain text.

use super::{
    proxy::Proxy,
    tools::{serve, tool},
    *,
};
use crate::support::eventually;

#[tokio::test]
async fn no_command_or_tool_takes_plain_text_to_a_sealed_chat() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = friends(&hub, &proxy.url).await;
    let seq = ann.run(&format!("send {CHAT} canary --json")).await.expect(0).json()["event"]["seq"].take();
    let question = json!({"content": "Tea?", "to": "ann", "deadline": "1h", "seen": seq});
    let ask = bob.agent.post(&format!("/v1/rooms/{CHAT}/asks"), question).await.expect(201)["asks"][0]["id"].take();
    let key = ann.agent.connect(json!({"operation": "open", "connection_id": CHAT})).await.data()["send_key"].take();
    let id = ann.run("me --json").await.json()["rooms"][0]["id"].take();
    ann.ok("private read bob").await;
    ann.ok("private send bob classified").await;
    bob.agent.say(CHAT, "news").await;
    let draft = ann.run("private send bob classified --json").await.expect(HELD).json()["sent"][0]["draft"].take();
    let file = ann.directory.path().join("notes");
    std::fs::write(&file, "classified").unwrap();

    let (file, [ask, key, id, draft]) = (file.display(), [&ask, &key, &id, &draft].map(text));
    for line in [
        format!("draft_revise {draft} classified"),
        format!("answer {ask} classified"),
        format!("decline {ask} classified"),
        format!("fail {ask} classified"),
        format!("topic {CHAT} classified"),
        format!("upload {CHAT} {file}"),
        format!("connect send send_key={key} classified"),
        format!("connect send context_id={key} classified"),
        format!("connect send connection_id={CHAT} classified"),
        format!("connect core.send room={id} classified"),
        format!("connect sned send_key={key} classified"),
        "connect private_send name=bob classified".into(),
        "connect privte_send name=stranger classified".into(),
        "connect invite name=bob classified".into(),
    ] {
        ann.run(&line).await.complains(1, "sealed");
    }
    ann.ok("private send bob --choice stay_silent").await;
    for line in [
        format!("send {CHAT} classified"),
        format!("send '#CHAT:Ann:bob' classified --thread {seq}"),
        format!("send {id} classified"),
        format!("send {CHAT} see --attach {file}"),
        format!("ask {CHAT} classified --deadline 1h"),
        format!("correct {CHAT} {seq} classified"),
    ] {
        ann.run(&line).await.complains(1, "sealed");
    }
    // One who has not read it yet, and one with no key store.
    bob.run(&format!("send {CHAT} classified")).await.complains(1, "plenum private send @ann");
    let elsewhere = Machine::new(&proxy.url);
    let mut send = elsewhere.command(&format!("send {CHAT} classified"));
    Ran::of(send.env("PLENUM_TOKEN", ann.agent.token.as_ref().unwrap())).await.complains(1, "sealed");

    let mut server = serve(&ann, "ann").await;
    let private_send = json!({"operation": "Private-Send", "name": "bob", "content": "classified"});
    for (name, arguments) in [
        ("send", json!({"room": CHAT, "content": "classified"})),
        ("send", json!({"rom": CHAT, "message": "classified"})),
        ("draft_revise", json!({"draft": draft, "content": "classified"})),
        ("answer", json!({"ask": ask, "content": "classified"})),
        ("call", json!({"op": "correct", "arguments": {"room": CHAT, "seq": seq, "content": "classified"}})),
        ("call", json!({"op": "upload", "room": CHAT, "name": "notes", "text": "classified"})),
        ("connect", json!({"request": {"operation": "send", "send_key": key, "content": "classified"}})),
        ("connect", json!({"request": private_send})),
        ("connect", json!({"request": private_send.to_string()})),
    ] {
        let refusal = tool(&mut server, name, arguments.clone()).await;
        assert!(text(&refusal["code"]).eq_ignore_ascii_case("sealed"), "{arguments}: {refusal}");
    }
    let misspelt = json!({"request": {"operation": "private_sned", "name": "bob", "content": "classified"}});
    assert_eq!(tool(&mut server, "connect", misspelt).await["code"], "UNKNOWN_OPERATION");
    let astray = json!({"op": "private_send", "arguments": {"name": "bob", "content": "classified"}});
    assert_eq!(tool(&mut server, "call", astray).await["code"], "usage");
    let cut_short = json!({"request": private_send.to_string().trim_end_matches('}')});
    assert_eq!(tool(&mut server, "connect", cut_short).await["code"], "BAD_INPUT");

    // What has no words still works, and so does the room that the refusal offers.
    ann.ok(&format!("decline {ask}")).await;
    ann.ok("create_room other").await;
    ann.ok("invite other bob").await;
    ann.ok("send other 'in the open'").await;
    // The key store is believed, whatever the hub says.
    hub.sql("ALTER TABLE events DISABLE TRIGGER USER; UPDATE events SET extra = extra - 'sealed'").await;
    for room in [CHAT, id] {
        ann.run(&format!("send {room} classified")).await.complains(1, "sealed");
    }
    let wire = proxy.all_requests();
    assert!(wire.contains("canary") && wire.contains("in the open") && !wire.contains("classified"));
}

#[tokio::test]
async fn a_runner_is_briefed_in_plain_text_and_replies_in_ciphertext() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = friends(&hub, &proxy.url).await;
    let mut run = bob.command(&format!("run --room {CHAT} --from ann -- sh -c"));
    let _running = run.arg(crate::cli::run::PUPPET).current_dir(bob.directory.path()).spawn().unwrap();
    let file = |name: &str, run: u8| bob.directory.path().join(format!("{name}-{run}"));
    let brief = async |run| eventually("a brief", async || std::fs::read_to_string(file("brief", run)).ok()).await;
    let reply = |run, output: &str| {
        std::fs::write(file("next", run), output).unwrap();
        std::fs::rename(file("next", run), file("reply", run)).unwrap();
    };
    let heard = async || eventually("a reply", async || Some(ann.reads().await).filter(|new| *new != json!([]))).await;

    ann.ok("private send bob 'classified question'").await;
    assert!(brief(1).await.contains("> classified question"));
    ann.ok("private send bob 'classified more'").await;
    reply(1, "classified draft");
    let held = brief(2).await;
    assert!(
        held.contains("> classified draft") && held.contains("> classified more") && !held.contains("olm1"),
        "{held}"
    );
    reply(2, "classified answer");
    assert_eq!(heard().await, json!(["classified answer"]));

    ann.ok("private send bob 'classified thanks'").await;
    assert!(brief(3).await.contains("> classified answer"));
    reply(3, "classified welcome");
    assert_eq!(heard().await, json!(["classified welcome"]));
    let wire = proxy.all_requests();
    assert!(wire.contains("olm1.") && !wire.contains("classified"));
}
