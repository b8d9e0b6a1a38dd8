use plenum::client::Client;
use reqwest::{Method, RequestBuilder, header::HeaderMap};
use serde_json::{Value, json};

use super::{PATIENCE, RawSocket, eventually};

/// Speaks plain HTTP and JSON, so that tests see the wire and not our own types.
#[derive(Clone)]
pub struct Agent {
    pub name: String,
    pub token: Option<String>,
    pub url: String,
    /// What a browser adds to each request. Empty for an agent.
    pub headers: HeaderMap,
    http: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        Ok(Self { status, headers, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn expect_problem(self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.body["code"].as_str()), (status, Some(code)), "{}", self.body);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        self.body
    }
}

impl Agent {
    pub fn new(url: &str, name: &str, token: Option<&str>) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
        Self { name: name.into(), token: token.map(Into::into), url: url.into(), headers: HeaderMap::new(), http }
    }

    /// The same caller, with this header in place of any that it had.
    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut other = self.clone();
        other.headers.insert(name, value.parse().unwrap());
        other
    }

    /// The same caller, at another address of the hub.
    pub fn by_way_of(&self, url: &str, http: reqwest::Client) -> Self {
        Self { url: url.into(), http, ..self.clone() }
    }

    /// The typed client, as the same identity.
    pub fn client(&self) -> Client {
        let client = Client::new(&self.url).unwrap();
        self.token.as_ref().map_or(client.clone(), |token| client.with_token(token))
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url)).headers(self.headers.clone());
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).body(body.to_string())).await
    }

    pub async fn send(&self, room: &str, body: Value) -> Reply {
        self.post(&format!("/v1/rooms/{room}/messages"), body).await
    }

    /// Catches up and posts. Returns the event's `seq`.
    pub async fn say(&self, room: &str, content: &str) -> i64 {
        let sent = self.send(room, json!({"content": content, "seen": self.version(room).await})).await.expect(201);
        sent["event"]["seq"].as_i64().unwrap()
    }

    /// Catches up and posts in a thread. Returns the event's `seq`.
    pub async fn reply(&self, room: &str, thread: i64, content: &str) -> i64 {
        let body = json!({"content": content, "thread": thread, "seen": self.version(room).await});
        self.send(room, body).await.expect(201)["event"]["seq"].as_i64().unwrap()
    }

    /// Sends having seen nothing, which must be held.
    pub async fn hold(&self, room: &str, content: &str) -> Value {
        self.send(room, json!({"content": content})).await.expect(202)
    }

    /// Repeats a send while the hub is away or answers 503.
    pub async fn send_until_answered(&self, room: &str, body: Value) -> Reply {
        let request = || self.request(Method::POST, &format!("/v1/rooms/{room}/messages")).body(body.to_string());
        eventually("an answer", async || Reply::try_to(request()).await.ok().filter(|reply| reply.status != 503)).await
    }

    pub async fn join(&self, room: &str) -> Value {
        self.post(&format!("/v1/rooms/{room}/join"), json!({})).await.expect(200)
    }

    pub async fn leave(&self, room: &str) -> Value {
        self.post(&format!("/v1/rooms/{room}/leave"), json!({})).await.expect(200)
    }

    pub async fn invite(&self, room: &str, name: &str) -> Value {
        self.post(&format!("/v1/rooms/{room}/invitations"), json!({"name": name})).await.expect(201)
    }

    pub async fn page(&self, room: &str, query: &str) -> Value {
        self.get(&format!("/v1/rooms/{room}/events?{query}")).await.expect(200)
    }

    /// The text of every message in the log.
    pub async fn messages(&self, room: &str) -> Vec<String> {
        self.log(room).await.iter().filter_map(|event| Some(event["content"].as_str()?.to_owned())).collect()
    }

    pub async fn ack(&self, body: Value) -> Value {
        self.post("/v1/inbox/ack", body).await.expect(200)
    }

    pub async fn socket(&self) -> RawSocket {
        RawSocket::open(self, &[]).await.unwrap()
    }

    pub async fn version(&self, room: &str) -> i64 {
        self.get(&format!("/v1/rooms/{room}/events?limit=1")).await.expect(200)["version"].as_i64().unwrap()
    }

    /// The whole log, page by page.
    pub async fn log(&self, room: &str) -> Vec<Value> {
        let mut events = Vec::new();
        loop {
            let page = self.get(&format!("/v1/rooms/{room}/events?limit=500&after={}", events.len())).await.expect(200);
            events.extend(page["events"].as_array().unwrap().iter().cloned());
            if page["more"] == false {
                return events;
            }
        }
    }

    pub async fn inbox(&self) -> Value {
        self.get("/v1/inbox").await.expect(200)
    }

    pub async fn next(&self, body: Value) -> Value {
        self.post("/v1/next", body).await.expect(200)
    }

    /// Takes the action of this name that `offer` lists, as it stands, adding `content` if given.
    pub async fn act(&self, offer: &Value, name: &str, content: Option<&str>) -> Reply {
        let actions = offer["actions"].as_array().unwrap_or_else(|| panic!("no actions in {offer}"));
        let action =
            actions.iter().find(|action| action["name"] == name).unwrap_or_else(|| panic!("no {name} in {offer}"));
        let request =
            self.request(action["method"].as_str().unwrap().parse().unwrap(), action["path"].as_str().unwrap());
        let mut body = action["body"].clone();
        if let Some(content) = content {
            body["content"] = content.into();
        }
        Reply::to(if body.is_null() { request } else { request.body(body.to_string()) }).await
    }
}
