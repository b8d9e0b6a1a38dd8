use super::{Agent, TestHub};

/// Two hubs on one database.
pub struct Nodes {
    pub a: TestHub,
    pub b: TestHub,
    /// Only lends its Postgres, so it is dropped last.
    _host: TestHub,
}

impl Nodes {
    pub async fn start() -> Self {
        Self::start_with(&["--rate-limit", "0"], &["--rate-limit", "0"]).await
    }

    /// Both start at once, on an empty database.
    pub async fn start_with(flags_of_a: &[&str], flags_of_b: &[&str]) -> Self {
        let host = TestHub::start().await;
        let database_url = host.spare_database().await;
        let start = async |flags| TestHub::start_with(&[flags, &["--database-url", &database_url][..]].concat()).await;
        let (a, b) = tokio::join!(start(flags_of_a), start(flags_of_b));
        Self { a, b, _host: host }
    }
}

impl TestHub {
    /// The URL of an empty database beside this hub's own.
    pub async fn spare_database(&self) -> String {
        self.sql("CREATE DATABASE spare").await;
        self.admin(&["database-url"]).await.replace("///postgres?", "///spare?")
    }
}

impl Agent {
    /// The same caller at another node.
    pub fn on(&self, hub: &TestHub) -> Self {
        let mut moved =
            if self.headers.contains_key("origin") { self.with_header("origin", &hub.url) } else { self.clone() };
        moved.url.clone_from(&hub.url);
        moved
    }
}
