use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader, Lines};

use super::*;

async fn next(lines: &mut Lines<BufReader<impl AsyncRead + Unpin>>) -> String {
    tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().unwrap()
}

#[tokio::test]
async fn watch_resumes_across_restarts_and_remembers_nothing() {
    let mut hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let [carol] = hub.room("other", ["carol"]).await;
    let mut watch = me.command("watch GENERAL general other --json").spawn().unwrap();
    let mut notes = BufReader::new(watch.stderr.take().unwrap()).lines();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    assert!(next(&mut notes).await.starts_with("Watching"));

    // The first restart comes before any event. Stopped, the watcher is sure to miss what follows each.
    let pid = nix::unistd::Pid::from_raw(watch.id().unwrap() as i32);
    for _ in 0..2 {
        nix::sys::signal::kill(pid, nix::sys::signal::SIGSTOP).unwrap();
        hub.restart().await;
        let mut expected = Vec::new();
        for (agent, room) in [(&bob, "general"), (&bob, "general"), (&carol, "other")] {
            let agent = Agent::new(&hub.url, &agent.name, agent.token.as_deref());
            expected.push((room.to_owned(), agent.say(room, "news").await));
        }
        nix::sys::signal::kill(pid, nix::sys::signal::SIGCONT).unwrap();
        let mut printed = Vec::new();
        for _ in &expected {
            let event: Value = serde_json::from_str(&next(&mut lines).await).unwrap();
            printed.push((event["room"].as_str().unwrap().to_owned(), event["seq"].as_i64().unwrap()));
        }
        printed.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(printed, expected);
    }
    assert_eq!(me.run("send general stale --json").await.expect(HELD).json()["missed_count"], 4);
}

#[tokio::test]
async fn watch_ends_with_its_reader_or_its_last_room() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    bob.say("general", "a\nb").await;
    Ran::of(me.command("watch general --after 0").stdout(closed_pipe())).await.expect(0);
    me.run("watch general nowhere").await.complains(1, "room_not_found");

    let mut watch = me.command("watch general --after 2").spawn().unwrap();
    let mut notes = BufReader::new(watch.stderr.take().unwrap()).lines();
    assert_eq!(next(&mut notes).await, "Watching #general");
    me.ok("leave general").await;
    assert_eq!(Ran::when_done(watch).await.expect(1).out, "#general [3] bob\n> a\n> b\n#general [4] me left\n");
}
