//! Listening for a `NOTIFY`.

use std::time::Duration;

use sqlx::{
    AssertSqlSafe,
    postgres::{PgListener, PgPoolOptions},
};
use tokio::time::timeout;

use super::{health::timed_out, pool::Pool};

/// After this long without a ring, the connection has as long again to show that it works.
const QUIET: Duration = Duration::from_secs(15);

impl Pool {
    /// Passes on each ring's payload until the connection is lost. An empty one says that it is listening.
    pub async fn listen(&self, channel: &'static str, heard: impl Fn(&str)) -> sqlx::Result<()> {
        let stalled = |_| timed_out();
        let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(self.options().get_acquire_timeout());
        let mut listener = PgListener::connect_with(&pool.connect_lazy_with((*self.connect_options()).clone())).await?;
        listener.eager_reconnect(false);
        loop {
            let listen = sqlx::raw_sql(AssertSqlSafe(format!("LISTEN {channel}")));
            timeout(QUIET, listen.execute(&mut listener)).await.map_err(stalled)??;
            heard("");
            while let Ok(ring) = timeout(QUIET, listener.try_recv()).await {
                let Some(ring) = ring? else { return Ok(()) };
                heard(ring.payload());
            }
        }
    }
}
