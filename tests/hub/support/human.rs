use std::{ops::Deref, time::Duration};

use serde_json::json;
use tokio::{sync::oneshot, task::JoinHandle};

use super::{Agent, Reply, TestHub, text};

/// Every test human's.
pub const PASSWORD: &str = "correct horse battery";

/// Someone signed in on the page: an [`Agent`] that sends a cookie and an `Origin` in place of a token.
#[derive(Clone)]
pub struct Human(Agent);

/// Keys are pressed until this is stopped or dropped.
pub struct Typing {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Deref for Human {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.0
    }
}

impl TestHub {
    /// The first is the hub's admin, whose session invites the others.
    pub async fn human(&self, name: &str) -> Human {
        let sign_up = async |link: &str| Human::from(self, self.nobody().sign_up(name, Some(link)).await);
        let admin = self.first_human.get_or_init(|| sign_up(self.admin_link.as_deref().unwrap())).await;
        if admin.name == name { admin.clone() } else { sign_up(&admin.invitation_link().await).await }
    }

    pub async fn human_in(&self, room: &str, name: &str) -> Human {
        let human = self.human(name).await;
        human.join(room).await;
        human
    }
}

impl Agent {
    pub async fn sign_up(&self, name: &str, link: Option<&str>) -> Reply {
        self.post("/v1/account/sign-up", json!({"name": name, "password": PASSWORD, "invite": link})).await
    }

    pub async fn sign_in(&self, name: &str, password: &str) -> Reply {
        self.post("/v1/account/sign-in", json!({"name": name, "password": password})).await
    }
}

impl Human {
    /// The browser that got this reply to signing up or in.
    #[track_caller]
    pub fn from(hub: &TestHub, reply: Reply) -> Self {
        assert!(reply.status < 300, "{reply:?}");
        let cookie = reply.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap();
        let browser = Agent::new(&hub.url, text(&reply.body["name"]), None);
        Self(browser.with_header("cookie", cookie).with_header("origin", &hub.url))
    }

    /// The cookie's value.
    pub fn session(&self) -> &str {
        self.headers["cookie"].to_str().unwrap().split_once('=').unwrap().1
    }

    pub async fn invitation_link(&self) -> String {
        text(&self.post("/v1/account/invitations", json!({})).await.expect(201)["url"]).to_owned()
    }

    /// The same human, with a new token for the command line.
    pub async fn personal_token(&self) -> Agent {
        let made = self.post("/v1/account/tokens", json!({"label": "laptop"})).await.expect(201);
        Agent::new(&self.url, &self.name, made["token"].as_str())
    }

    /// In the main line. Returns once it holds agents.
    pub async fn keep_typing(&self, room: &str) -> Typing {
        let (me, path) = (self.clone(), format!("/v1/rooms/{room}/typing"));
        me.post(&path, json!({})).await.expect(200);
        let (stop, mut stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            while tokio::time::timeout(Duration::from_millis(500), &mut stopped).await.is_err() {
                me.post(&path, json!({})).await.expect(200);
            }
            me.post(&path, json!({"stop": true})).await.expect(200);
        });
        Typing { stop, task }
    }
}

impl Typing {
    pub async fn stop(self) {
        drop(self.stop);
        self.task.await.unwrap();
    }
}
