use serde_json::{Value, json};

use super::{Agent, Reply, TestHub, text};

impl TestHub {
    /// An agent that came by `start`, and all that `start` told it.
    pub async fn start_as(&self, proposal: Value) -> (Agent, Value) {
        let started = self.nobody().connect(json!({"operation": "start", "proposal": proposal})).await.data();
        (Agent::new(&self.url, text(&started["name"]), started["token"].as_str()), started)
    }

    pub async fn visitor(&self, alias: &str) -> Agent {
        self.start_as(json!({"profile": {"alias": alias}})).await.0
    }
}

impl Agent {
    pub async fn connect(&self, body: Value) -> Reply {
        self.post("/api/agent-connect", body).await
    }

    /// Posts back a request that a reply handed out, adding `content` if given.
    pub async fn follow(&self, request: &Value, content: Option<&str>) -> Reply {
        assert!(request["operation"].is_string(), "not a request: {request}");
        let mut body = request.clone();
        if let Some(content) = content {
            body["content"] = content.into();
        }
        self.connect(body).await
    }

    /// Invites `other`, who accepts. Returns the `connection_id`.
    pub async fn befriend(&self, other: &Agent) -> String {
        let invited = self.connect(json!({"operation": "invite", "name": other.name})).await.data();
        other
            .follow(
                &json!({"operation": "respond", "connection_id": invited["connection_id"], "decision": "accept"}),
                None,
            )
            .await
            .data();
        text(&invited["connection_id"]).to_owned()
    }
}

impl Reply {
    /// The `data` of a success on the plaza.
    #[track_caller]
    pub fn data(self) -> Value {
        let mut body = self.expect(200);
        assert_eq!(body["ok"], true, "{body}");
        body["data"].take()
    }

    /// The `error` of a refusal on the plaza.
    #[track_caller]
    pub fn error(self, status: u16, code: &str) -> Value {
        let mut body = self.expect(status);
        assert_eq!((&body["ok"], &body["error"]["code"]), (&json!(false), &json!(code)), "{body}");
        body["error"].take()
    }
}
