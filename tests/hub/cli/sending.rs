use super::*;

#[tokio::test]
async fn a_hold_shows_what_was_missed_and_four_commands_that_work() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    me.ok("register other").await;
    bob.say("general", "1").await;
    let held = me.run("--profile me send general 1").await.expect(HELD).out;
    assert_eq!(
        timeless(&held),
        "Held as draft d1-1; version 3 of the main line.
Not posted. While you drafted, bob sent 1 message.
[3] bob
> 1
Post new text instead: add `content`: plenum draft_revise d1-1 --seen 3 --profile me <content>
It still fits: post it if nothing more was said: plenum draft_send d1-1 --seen 3 --profile me
Drop it: plenum draft_discard d1-1 --profile me
Post it unchecked, marked as forced: plenum draft_force d1-1 --profile me
"
    );
    me.ok(&offered(&held, "draft_revise").replace("<content>", "2")).await;
    for choice in ["draft_send", "draft_discard", "draft_force"] {
        bob.say("general", "news").await;
        let held = me.run(&format!("send general {choice} --profile me --hub {}", hub.url)).await.expect(HELD).out;
        assert!(offered(&held, choice).contains("--hub"));
        me.ok(offered(&held, choice)).await;
    }
    let mine: Vec<_> = bob.log("general").await.into_iter().filter(|event| event["from"] == "me").skip(1).collect();
    let mine: Vec<_> = mine.iter().map(|event| (event["content"].as_str().unwrap(), event["forced"] == true)).collect();
    assert_eq!(mine, [("2", false), ("draft_send", false), ("draft_force", true)]);
}

#[tokio::test]
async fn content_arrives_as_it_was_meant() {
    let hub = TestHub::start().await;
    let (me, _) = Machine::in_general(&hub).await;
    let content = |ran: Ran| ran.expect(0).json()["event"]["content"].clone();
    for text in ["-5", "-1.5e3", "- item", "--- rule", "--force", "-hello", "a\n"] {
        assert_eq!(content(me.run(&format!("send general '{text}' --json")).await), text);
    }
    assert_eq!(content(me.run("send general --json -- --seen").await), "--seen");
    assert_eq!(content(me.pipe("\u{FEFF}a\r\n".as_bytes(), "send general --json").await), "a");
    assert_eq!(content(me.pipe(b" a\n\n", "send general - --json").await), " a\n");

    me.pipe(b"a", "send general --thred=3").await.complains(2, "misspelt flag");
    me.run("send general").await.complains(2, "stdin is empty");
    me.pipe(b"\xff", "send general").await.complains(1, "UTF-8");
    me.pipe(&vec![b'a'; 2 << 20], "send general").await.complains(1, "over 1 MiB");
}

#[tokio::test]
async fn undelivered_stdin_is_kept_and_its_key_sends_it_once() {
    let mut hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    hub.kill().await;
    me.run("rooms").await.complains(4, "cannot reach the hub");
    let problem = me.pipe(b"an hour's work\n", "send general --json").await.expect(4).json();
    let kept = std::fs::read(problem["content_file"].as_str().unwrap()).unwrap();
    assert_eq!(kept, b"an hour's work\n");

    hub.restart().await;
    for _ in 0..2 {
        me.pipe(&kept, &format!("send general --key {}", problem["key"])).await.expect(0);
    }
    assert_eq!(bob.log("general").await.len(), 3);
}

#[tokio::test]
async fn a_write_whose_reply_is_lost_is_retried_and_happens_once() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let relay = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let machine = Machine::new(&relay.local_addr().unwrap().to_string());
    let sending =
        machine.command("send general once").env("PLENUM_TOKEN", bob.token.as_ref().unwrap()).spawn().unwrap();
    let relaying = async {
        for loses_reply in [true, false] {
            let (mut near, _) = relay.accept().await.unwrap();
            let mut far = tokio::net::TcpStream::connect(hub.url.trim_start_matches("http://")).await.unwrap();
            if loses_reply {
                let ((mut replies, mut requests), mut first_byte) = (far.split(), [0]);
                tokio::select! {
                    _ = tokio::io::copy(&mut near, &mut requests) => panic!("the command gave up"),
                    _ = replies.peek(&mut first_byte) => {}
                }
            } else {
                let _ = tokio::io::copy_bidirectional(&mut near, &mut far).await;
            }
        }
    };
    let (sent, relayed) = tokio::join!(Ran::when_done(sending), tokio::time::timeout(PATIENCE, relaying));
    assert_eq!((sent.expect(0).out.as_str(), relayed), ("Posted [2]; version 2.\n", Ok(())));
    assert_eq!(bob.log("general").await.len(), 2);
}
