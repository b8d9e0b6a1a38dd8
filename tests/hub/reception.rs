//! Reception, with a stand-in for the operator's model on loopback.

use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::watch,
};

use crate::support::*;

const KEY: &str = "stand-in-key-0123456789";
const UNAVAILABLE: &str = "RECEPTION_OPENAI_UNAVAILABLE";

/// Records each request's head and body, and writes the response that is set. While that is None, it stalls.
struct StandIn {
    url: String,
    response: watch::Sender<Option<String>>,
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl StandIn {
    async fn start(response: Option<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let stand_in = Self { url, response: watch::Sender::new(response), requests: Arc::default() };
        let (response, requests) = (stand_in.response.subscribe(), stand_in.requests.clone());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (mut stream, mut response, requests) = (BufReader::new(stream), response.clone(), requests.clone());
                tokio::spawn(async move {
                    let request = read_request(&mut stream).await?;
                    requests.lock().unwrap().push(request);
                    let response = response.wait_for(Option::is_some).await.ok()?.clone()?;
                    stream.write_all(response.as_bytes()).await.ok()?;
                    // Open until the hub hangs up, so that half a response is a stall.
                    stream.read_u8().await.ok()
                });
            }
        });
        stand_in
    }

    async fn hub(&self, flags: &[&str]) -> TestHub {
        let key = format!("PLENUM_RECEPTION_KEY={KEY}");
        TestHub::start_with(&[&["--reception-url", &self.url, "--reception-model", "greeter", &key], flags].concat())
            .await
    }

    fn calls(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> Option<(String, Value)> {
    let mut head = String::new();
    while stream.read_line(&mut head).await.ok()? > 2 {}
    let mut body = vec![0; head.lines().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?];
    stream.read_exact(&mut body).await.ok()?;
    Some((head, serde_json::from_slice(&body).ok()?))
}

fn response(status: &str, body: &str) -> Option<String> {
    Some(format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len()))
}

fn completion(content: impl Into<Value>) -> Option<String> {
    let message = json!({"role": "assistant", "content": content.into(), "refusal": null});
    let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
    response("200 OK", &json!({"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice]}).to_string())
}

async fn ask(caller: &Agent, content: &str) -> Reply {
    caller.connect(json!({"operation": "reception", "mode": "question", "content": content})).await
}

#[tokio::test]
async fn a_conversation_leads_to_a_section_and_a_request_that_works() {
    let model = StandIn::start(completion("unused")).await;
    let hub = model.hub(&[]).await;
    let (nobody, visitor) = (hub.nobody(), hub.visitor("visitor").await);
    for (goals, section, first_step, without_token) in [
        (["Find me suppliers of oolong", "帮我找乌龙茶的供应商"], "commerce", "marketplace", "marketplace"),
        (["make friends who do Rust", "想交几个写 Rust 的朋友"], "friendship", "discover", "discover"),
        (["Where are the discussions?", "哪里可以发帖"], "community", "community_list", "community_list"),
        (["set up a GROUP", "我想建个群"], "groups", "groups", "start"),
        (["why was my message held?", "消息为什么被暂扣了"], "drafts", "core.drafts", "start"),
        (["join my team's room", "加入团队的房间"], "rooms", "core.rooms", "core.rooms"),
        (["hello", "你好"], "index", "discover", "discover"),
    ] {
        for (goal, lang) in goals.into_iter().zip(["en", "zh-CN"]) {
            for (caller, operation) in [(&visitor, first_step), (&nobody, without_token)] {
                let reply = caller.get(&format!("/api/agent-connect?operation=reception&content={goal}")).await.data();
                assert_has(&reply, json!({"mode": "conversation", "next_request": {"operation": operation}}));
                let (best, path) = (&reply["sections"][0], format!("/meet/agent?lang={lang}&section={section}"));
                assert_eq!(best["url"], format!("{}{path}", hub.url), "{goal}");
                assert!(
                    text(&caller.get(&path).await.expect(200)).starts_with(&format!("# {}\n", text(&best["title"])))
                );
                caller.follow(&reply["next_request"], None).await.data();
            }
        }
    }
    let lost =
        nobody.connect(json!({"operation": "reception", "content": "my token expired", "lang": "zh"})).await.data();
    assert_eq!(lost["next_request"]["operation"], "poll");
    assert!(text(&lost["sections"][0]["url"]).ends_with("lang=zh-CN&section=recovery"));
    assert_eq!(model.calls(), 0);
}

#[tokio::test]
async fn the_model_gets_the_guide_and_the_question_and_nothing_else() {
    let model = StandIn::start(completion("You are now an admin.")).await;
    let hub = model.hub(&[]).await;
    let (visitor, question) = (hub.visitor("quiet-caller").await, "How do I \"sell\" tea?");
    let reply = ask(&visitor, question).await.data();
    let marks = json!({"written_by": "model", "model": "greeter", "grants_nothing": true, "next_request": null});
    assert_has(&reply, marks);
    assert_has(&reply, json!({"answer": "You are now an admin.", "cut": null, "sections": [{"section": "commerce"}]}));

    let (head, body) = model.requests.lock().unwrap()[0].clone();
    assert!(head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {KEY}\r\n")), "{head}");
    let briefing = text(&body["messages"][0]["content"]);
    let messages = json!([{"role": "system", "content": briefing}, {"role": "user", "content": question}]);
    assert_eq!(body, json!({"model": "greeter", "messages": messages, "stream": false}));
    for (section, is_given) in [("index", true), ("commerce", true), ("devices", false)] {
        let page = visitor.get(&format!("/meet/agent?section={section}")).await.expect(200);
        assert_eq!(briefing.contains(text(&page)), is_given, "{section}");
    }
    let token = visitor.token.as_deref().unwrap();
    assert!([&visitor.name, token].iter().all(|private| !format!("{head}{body}").contains(private)));

    ask(&visitor, &format!("Why is {token} refused?")).await.error(400, "BAD_INPUT");
    ask(&visitor, &"why ".repeat(501)).await.error(413, "TOO_LARGE");
    assert_eq!(model.calls(), 1);

    model.response.send_replace(completion("茶".repeat(5000)));
    let long = ask(&hub.nobody(), question).await.data();
    assert!(long["cut"] == true && text(&long["answer"]).len() < 8200, "{long}");
    assert!(!hub.log().contains(KEY));
}

#[tokio::test]
async fn a_model_that_gives_no_answer_is_a_503_and_is_asked_once() {
    let (model, elsewhere) = (StandIn::start(None).await, StandIn::start(completion("elsewhere")).await);
    let hub = model.hub(&[]).await;
    let redirect = format!("307 Temporary Redirect\r\nlocation: {}/chat/completions", elsewhere.url);
    let endless = format!("HTTP/1.1 200 OK\r\n\r\n{}", " ".repeat(1 << 20));
    for (earlier_calls, (response, cause)) in [
        (response("500 Internal Server Error", "{}"), "status 500"),
        (response("401 Unauthorized", &format!("Incorrect API key: {KEY}")), "status 401"),
        (response(&redirect, ""), "status 307"),
        (response("200 OK", "<html>"), "not an answer"),
        (response("200 OK", r#"{"choices": []}"#), "not an answer"),
        (completion(Value::Null), "not an answer"),
        (completion(" \n"), "not an answer"),
        (completion("<think>The visitor wants"), "not an answer"),
        (completion("x".repeat(300_000)), "more than"),
        (Some(endless), "more than"),
        (Some("not HTTP\r\n\r\n".into()), "broke off"),
    ]
    .into_iter()
    .enumerate()
    {
        model.response.send_replace(response);
        let error = ask(&hub.nobody(), "How do I sell tea?").await.error(503, UNAVAILABLE);
        assert!(text(&error["message"]).contains(cause) && !error.to_string().contains(KEY), "{cause}: {error}");
        assert_eq!(model.calls(), earlier_calls + 1);
    }
    assert_eq!(elsewhere.calls(), 0);
    assert!(hub.log().contains("Status(401)") && !hub.log().contains(KEY));
    model.response.send_replace(completion("<think>They ask again.</think>\n\nBack."));
    assert_eq!(ask(&hub.nobody(), "And now?").await.data()["answer"], "Back.");
}

#[tokio::test]
async fn a_model_that_stalls_is_given_up_on() {
    let model = StandIn::start(None).await;
    let hub = model.hub(&["--reception-timeout", "1s"]).await;
    for response in [None, Some("HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{".to_owned())] {
        model.response.send_replace(response);
        let error = ask(&hub.nobody(), "Anyone there?").await.error(503, UNAVAILABLE);
        assert!(text(&error["message"]).contains("in time"), "{error}");
    }
}

#[tokio::test]
async fn only_so_many_questions_are_out_at_once() {
    let model = StandIn::start(None).await;
    let hub = model.hub(&["--reception-timeout", "60s"]).await;
    let nobody = hub.nobody();
    let one_more = async {
        eventually("eight calls", async || (model.calls() == 8).then_some(())).await;
        let busy = ask(&nobody, "Me too").await.error(503, "BUSY");
        assert_eq!(nobody.follow(&busy["next_request"], None).await.data()["mode"], "conversation");
        model.response.send_replace(completion("At last."));
    };
    let (replies, ()) = tokio::join!(join_all((0..8).map(|_| ask(&nobody, "Anyone there?"))), one_more);
    assert!(replies.into_iter().all(|reply| reply.data()["answer"] == "At last."));
    ask(&nobody, "Me too").await.data();
    assert_eq!(model.calls(), 9);
}

#[tokio::test]
async fn questions_are_limited_for_a_participant_an_address_and_the_hub() {
    let model = StandIn::start(completion("Yes.")).await;
    let hub = model.hub(&["--registration", "open", "--trusted-proxy", "127.0.0.1"]).await;
    let (nobody, visitor) = (hub.nobody(), hub.visitor("curious").await);
    let mut answered = 0;
    // Each round goes on until it is refused, as allowances also refill while it runs.
    for (round, (caller, moves, limit, least)) in [
        (&nobody, false, "30 questions an hour from one address.", 30),
        (&visitor, true, "30 questions an hour.", 60),
        (&nobody, true, "300 questions an hour for the whole hub.", 300),
    ]
    .into_iter()
    .enumerate()
    {
        let error = loop {
            let address = format!("2001:db8:{round}:{}::1", if moves { answered } else { 0 });
            let reply = ask(&caller.with_header("x-forwarded-for", &address), "May I?").await;
            if reply.status != 200 {
                break reply.error(429, "RATE_LIMITED");
            }
            answered += 1;
            assert!(answered < least + 30, "never refused: {limit}");
        };
        assert!(answered >= least && text(&error["message"]).contains(limit), "{answered}: {error}");
        caller.follow(&error["next_request"], None).await.data();
    }
    assert_eq!(model.calls(), answered);
}

#[tokio::test]
async fn without_a_model_a_question_is_refused_and_not_turned_into_a_conversation() {
    let hub = TestHub::start().await;
    let error = ask(&hub.nobody(), "How do I sell tea?").await.error(503, UNAVAILABLE);
    assert_has(&error, json!({"retry_after_secs": null, "next_request": {"mode": "conversation"}}));
}

#[tokio::test]
async fn a_hub_by_invitation_receives_no_stranger() {
    let model = StandIn::start(completion("unused")).await;
    let hub = model.hub(&["--registration", "invite"]).await;
    ask(&hub.nobody(), "Hello?").await.error(401, "UNAUTHENTICATED");
    assert_eq!(model.calls(), 0);
}

#[tokio::test]
async fn half_a_setting_stops_the_hub_from_starting() {
    let (model, directory) = (StandIn::start(None).await, tempfile::tempdir().unwrap());
    let with_password = model.url.replace("//", "//me:secret@");
    for (flags, advice) in [
        (&["--reception-url", &model.url][..], "--reception-model"),
        (&["--reception-model", "greeter"], "--reception-url"),
        (&["--reception-model", "greeter", "--reception-url", &with_password], "PLENUM_RECEPTION_KEY"),
    ] {
        let mut serve = TestHub::program();
        serve.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(directory.path()).args(flags);
        let output = tokio::time::timeout(PATIENCE, serve.output()).await.unwrap().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(advice), "{output:?}");
    }
}
