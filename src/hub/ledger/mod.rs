//! Postgres: its connections, the log, and the group commit. It is the only truth; everything above it is a cache.

#[macro_use]
pub mod columns;

pub mod audit;
pub mod backup;
pub mod batch;
mod doorbell;
pub mod events;
pub mod facts;
pub mod gaps;
pub mod gathered;
pub mod health;
pub mod hints;
pub mod nodes;
pub mod pool;
pub mod pooler;
mod precedence;
pub mod redact;
pub mod rooms;
pub mod schema;
pub mod sweep;
pub mod writer;

use std::{str::FromStr, sync::Arc, time::Duration};

use anyhow::{Context, bail};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use sqlx::{
    ConnectOptions, Connection, PgConnection, Postgres,
    postgres::{PgArguments, PgConnectOptions},
    query::{Query, QueryScalar},
    types::Json,
};
use tokio::sync::Notify;

pub use batch::{Revision, Share};
pub use events::{Slice, Window};
pub use health::Trouble;
pub use hints::{Bookmark, Hints};
pub use nodes::{Node, SILENCE, is_alone};
pub use redact::{Leak, MIN_SECRET_BYTES};
pub use rooms::{NewRoom, RoomName};
pub use writer::{Fate, Verdict, Writer};

use self::{gathered::Gathered, pool::Pool};
use crate::{
    features::{inbox, messages},
    metrics::METRICS,
    wire::{Code, Refusal},
};

/// One for each kind of gathered query.
const GATHERED_CONNECTIONS: u32 = 3;
/// These statements are short, and all who ask wait behind them.
const GATHERED_PATIENCE: Duration = Duration::from_secs(5);
const PLANNED_CONNECTIONS: u32 = 4;
/// How long a request may wait for a connection before it is told to retry.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// An acknowledgement means "on disk", whatever the server's default is.
const SESSION_SETTINGS: &str = "SET synchronous_commit = on; SET statement_timeout = '15s'; SET jit = off";
/// For statements that are planned once, perhaps while their tables are tiny, so no plan may depend on a table's size.
pub const PLAN_ONCE: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
    SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off";

#[derive(Clone)]
pub struct Ledger {
    pub(crate) pool: Pool,
    /// For what inboxes and readers ask alone. Left to choose, Postgres may plan it anew each time, which takes ten times
    /// as long as running it.
    pub(crate) planned: Pool,
    /// The same for what they ask together.
    pub(crate) gathered: Pool,
    pub(crate) looks: Arc<Gathered>,
    pub(crate) acks: Arc<Gathered>,
    pub(crate) unread: Arc<Gathered>,
    /// For the indexer: this hub has committed a batch.
    pub(crate) committed: Arc<Notify>,
}

impl Ledger {
    /// Connects, and brings the schema up to date.
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        let (options, mut connection) = connect(url).await?;
        check_server(&mut connection).await?;
        schema::update(&mut connection).await?;
        connection.close().await?;
        Ok(Self::on(Pool::for_operator(options)))
    }

    pub fn on(pool: Pool) -> Self {
        let planned = pool.for_short_queries(PLANNED_CONNECTIONS, pool::HUB_PATIENCE);
        let gathered = pool.for_short_queries(GATHERED_CONNECTIONS, GATHERED_PATIENCE);
        let [looks, acks, unread] = [&*inbox::sql::look::LOOK, &inbox::sql::ack::ACK, &messages::sql::unread::UNREAD]
            .map(|statements| Arc::new(Gathered::new(statements, &gathered, &planned)));
        Self { pool, planned, gathered, looks, acks, unread, committed: Arc::default() }
    }

    /// For a hub, before the ledger is shared: from now on every wait on the database is bounded.
    pub fn start_watching(&mut self) {
        *self = Self::on(Pool::for_hub((*self.pool.connect_options()).clone()));
        let pool = self.pool.clone();
        tokio::spawn(
            async move { pool.close_event().do_until(pool.health.probe_forever(&pool.connect_options())).await },
        );
    }

    /// Why a write would fail now, as far as is known.
    pub fn trouble(&self) -> Option<Trouble> {
        self.pool.health.trouble()
    }

    /// Lets queries in progress end and refuses new ones, so that the database can stop without alarm.
    pub async fn close(&self) {
        join_all(self.pools().map(|pool| pool.close())).await;
    }

    pub fn connections_in_use(&self) -> usize {
        self.pools().iter().map(|pool| (pool.size() as usize).saturating_sub(pool.num_idle())).sum()
    }

    fn pools(&self) -> [&Pool; 3] {
        [&self.pool, &self.planned, &self.gathered]
    }

    /// Runs a statement, and says how many rows it changed.
    pub async fn execute(&self, query: Query<'_, Postgres, PgArguments>) -> Result<u64, Refusal> {
        query.execute(&self.pool).await.map(|done| done.rows_affected()).map_err(failed)
    }

    /// Runs a query that gives one JSON value.
    pub async fn json<T>(&self, query: QueryScalar<'_, Postgres, Json<T>, PgArguments>) -> Result<T, Refusal>
    where
        T: DeserializeOwned + Send + Unpin + 'static,
    {
        query.fetch_one(&self.pool).await.map(|json| json.0).map_err(failed)
    }

    /// Runs a query that gives one JSON value a row.
    pub async fn json_rows<T>(&self, query: QueryScalar<'_, Postgres, Json<T>, PgArguments>) -> Result<Vec<T>, Refusal>
    where
        T: DeserializeOwned + Send + Unpin + 'static,
    {
        Ok(query.fetch_all(&self.pool).await.map_err(failed)?.into_iter().map(|json| json.0).collect())
    }
}

/// A restore finds running hubs by this application name.
async fn connect(url: &str) -> anyhow::Result<(PgConnectOptions, PgConnection)> {
    let options = PgConnectOptions::from_str(url)
        .context("the database URL is not of the form postgres://USER:PASSWORD@HOST/DATABASE")?
        .application_name("plenum")
        // PgBouncer refuses this parameter, and Postgres writes floats exactly without it.
        .extra_float_digits(None)
        .disable_statement_logging();
    let mut connection = tokio::time::timeout(CONNECT_TIMEOUT, options.connect())
        .await
        .context("the database did not answer")?
        .map_err(|error| anyhow::anyhow!("cannot connect to the database: {error}"))?;
    pooler::check_keeps_sessions(&mut connection, &options).await?;
    Ok((options, connection))
}

async fn check_server(connection: &mut PgConnection) -> anyhow::Result<()> {
    let (encoding, fsync): (String, String) =
        sqlx::query_as("SELECT current_setting('server_encoding'), current_setting('fsync')")
            .fetch_one(connection)
            .await?;
    if encoding != "UTF8" {
        bail!("the database's encoding is {encoding}; create one with ENCODING 'UTF8'");
    }
    if fsync != "on" {
        tracing::warn!("this Postgres runs with fsync off, so a power cut can lose acknowledged writes");
    }
    Ok(())
}

pub fn unavailable() -> Refusal {
    Code::Unavailable
        .because("The hub cannot use its database just now. A write may have committed: retry with the same key.")
}

pub fn failed(error: sqlx::Error) -> Refusal {
    log_failure(&error);
    if is_bug(&error) {
        return Code::Internal.because(
            "The hub and its database disagree about a value, and a retry will not help. \
             If this was a write, it may have committed.",
        );
    }
    unavailable()
}

/// The code and the data do not fit each other, so the same call would fail again.
fn is_bug(error: &sqlx::Error) -> bool {
    use sqlx::Error::*;
    matches!(
        error,
        ColumnDecode { .. }
            | Decode(_)
            | Encode(_)
            | ColumnNotFound(_)
            | ColumnIndexOutOfBounds { .. }
            | TypeNotFound { .. }
    )
}

/// Postgres and serde both quote data in their messages, so only the kind of failure is logged.
pub fn log_failure(error: &sqlx::Error) {
    METRICS.database_failures.inc();
    match error {
        sqlx::Error::Database(error) if error.code().is_some_and(|code| pooler::is_sign_of_shared_session(&code)) => {
            tracing::error!("a statement failed, probably because {}", pooler::NEEDS_SESSION_MODE);
        }
        sqlx::Error::Database(error) => {
            tracing::warn!(sqlstate = error.code().as_deref(), constraint = error.constraint(), "a statement failed");
        }
        sqlx::Error::PoolClosed => {}
        sqlx::Error::ColumnDecode { index, .. } => tracing::error!(column = index, "a row could not be decoded"),
        other if is_bug(other) => tracing::error!("a statement and its types do not fit"),
        other => tracing::warn!(error = %other, "the database is out of reach"),
    }
}
