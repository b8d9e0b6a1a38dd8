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
        "Held as draft d1-1.
Not posted. While you drafted, bob sent 1 message.
[3] bob
> 1
Post new text instead: add `content`: plenum draft_revise d1-1 --profile me <content>
It still fits: post it if nothing more was said: plenum draft_send d1-1 --profile me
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
    for text in ["-5", "-1.5e3", "- item", "--- rule", "--force is unsafe", "->", "a\n"] {
        assert_eq!(content(me.run(&format!("send general '{text}' --json")).await), text);
    }
    assert_eq!(content(me.run("send general --json -- --seen").await), "--seen");
    assert_eq!(content(me.pipe("\u{FEFF}a\r\n".as_bytes(), "send general --json").await), "a");
    assert_eq!(content(me.pipe(b" a\n\n", "send general - --json").await), " a\n");

    me.run("send general").await.complains(2, "stdin is empty");
    me.pipe(b"\xff", "send general").await.complains(1, "UTF-8");
    me.pipe(&vec![b'a'; 2 << 20], "send general").await.complains(1, "over 1 MiB");
}

#[tokio::test]
async fn no_flag_is_posted_and_no_piped_input_is_dropped_in_silence() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    for command in [
        "send general",
        "ask general --deadline 1h",
        "answer a1-1",
        "decline a1-1",
        "correct general 1",
        "draft_revise d1-1",
        "private send bob",
    ] {
        for flag in ["--stdin", "-m", "-stdin", "'--message=a b'", "--thred=3 --"] {
            me.pipe(b"report", &format!("{command} {flag}")).await.complains(2, "no such flag");
        }
        me.pipe(b"report", &format!("{command} title")).await.complains(2, "stdin would be lost");
    }
    for command in ["decline a1-1", "draft_send d1-1", "connect invite name=bob", "connect send send_key=k title"] {
        me.pipe(b"report", command).await.complains(2, "stdin would be lost");
    }
    me.run("ask general Why? --deadline 1h --condition --wiat").await.complains(2, "no such flag");
    assert_eq!(bob.log("general").await.len(), 2);

    // The rest of a loop's input is the loop's.
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"printf 'a\nb\n' | while read -r line; do "$0" send general "$line" || exit; done"#]);
    shell.arg(env!("CARGO_BIN_EXE_plenum")).env_clear().env("PLENUM_HOME", me.home());
    let looped = Ran::of(shell.stdout(Stdio::piped()).stderr(Stdio::piped())).await.expect(0);
    assert!(looped.err.contains("stdin is not read"), "{looped:?}");
    // A pipe that stays open and silent holds nothing up, and an empty one is no input.
    let (silent, _writer) = std::io::pipe().unwrap();
    assert!(Ran::of(me.command("send general c").stdin(silent)).await.expect(0).err.contains("stdin is not read"));
    me.pipe(b"", "send general d").await.expect(0);
    me.pipe(b"file", "send general e --attach /dev/stdin").await.expect(0);
    assert_eq!(bob.messages("general").await, ["a", "b", "c", "d", "e"]);
}

#[tokio::test]
async fn a_second_send_discards_neither_text() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let root = bob.say("general", "news").await;
    me.run("send general A").await.expect(HELD);
    let refused = me.run("send general B").await.expect(HELD).err;
    assert!(refused.contains(r#"would discard your held draft d1-1 ("A")"#), "{refused}");
    let problem = me.run("ask GENERAL B --deadline 1h --seen 3 --json").await.expect(HELD).json();
    assert_eq!((&problem["code"], &problem["draft_id"]), (&"draft_waiting".into(), &"d1-1".into()));

    me.ok(&format!("send general elsewhere --thread {root}")).await;
    me.ok(offered(&refused, "draft_send")).await;
    me.pipe(&std::fs::read(problem["content_file"].as_str().unwrap()).unwrap(), "send general").await.expect(0);
    // The same words again lose nothing.
    bob.say("general", "more").await;
    me.run("send general C").await.expect(HELD);
    me.ok("send general C").await;
    assert_eq!(bob.messages("general").await, ["news", "elsewhere", "A", "B", "more", "C"]);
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
                let (mut request, mut reply, mut is_write) = ([0; 4096], [0; 4096], false);
                loop {
                    tokio::select! {
                        read = near.read(&mut request) => {
                            is_write |= request.starts_with(b"POST");
                            far.write_all(&request[..read.unwrap()]).await.unwrap();
                        }
                        read = far.read(&mut reply) => match is_write {
                            true => break,
                            false => near.write_all(&reply[..read.unwrap()]).await.unwrap(),
                        },
                    }
                }
            } else {
                let _ = tokio::io::copy_bidirectional(&mut near, &mut far).await;
            }
        }
    };
    let (sent, relayed) = tokio::join!(Ran::when_done(sending), tokio::time::timeout(PATIENCE, relaying));
    assert_eq!((sent.expect(0).out.as_str(), relayed), ("Posted [2].\n", Ok(())));
    assert_eq!(bob.log("general").await.len(), 2);
}
