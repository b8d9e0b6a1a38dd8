//! sqlx's pool with every wait bounded. On a link that has silently died, sqlx itself waits for ever.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

use futures_util::{
    FutureExt, StreamExt, TryFutureExt, TryStreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use sqlx::{
    Connection, Either, Execute, Executor, PgConnection, PgPool, Postgres, Result, SqlSafeStr, SqlStr,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions, PgQueryResult, PgRow, PgStatement, PgTypeInfo},
};

use super::{
    CONNECT_TIMEOUT, PLAN_ONCE, SESSION_SETTINGS,
    health::{Health, QueryDeadline},
};
use crate::work::{self, Turn};

const CONNECTIONS: u32 = 8;
/// Just past the statement timeout. It ends a wait on the one connection that has stalled while the others work.
pub const HUB_PATIENCE: Duration = Duration::from_secs(16);
const PING_TIMEOUT: Duration = Duration::from_secs(1);
/// A transaction whose link has died would keep its locks.
const HUB_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '5s'";

#[derive(Clone, Debug)]
pub struct Pool {
    connections: PgPool,
    pub health: Arc<Health>,
    patience: Duration,
}

impl Pool {
    pub fn for_hub(options: PgConnectOptions) -> Self {
        Self::new(options, Health::new(), CONNECTIONS, HUB_PATIENCE, &[SESSION_SETTINGS, HUB_SETTINGS])
    }

    /// An operator's command may lift the statement timeout, and has someone to interrupt it.
    pub fn for_operator(options: PgConnectOptions) -> Self {
        Self::new(options, Health::new(), CONNECTIONS, Duration::MAX, &[SESSION_SETTINGS])
    }

    /// With connections of its own, for a few short queries that are planned once.
    pub fn for_short_queries(&self, connections: u32, patience: Duration) -> Self {
        let options = (*self.connect_options()).clone();
        Self::new(options, self.health.clone(), connections, patience, &[SESSION_SETTINGS, PLAN_ONCE])
    }

    fn new(
        options: PgConnectOptions,
        health: Arc<Health>,
        most: u32,
        patience: Duration,
        settings: &'static [&'static str],
    ) -> Self {
        let watched = health.clone();
        let connections = PgPoolOptions::new()
            .max_connections(most)
            .acquire_timeout(CONNECT_TIMEOUT)
            .idle_timeout(Duration::from_secs(60))
            .test_before_acquire(false)
            // A ping on every use would double the cost of a query; one that has sat a while may have been cut.
            .before_acquire(move |connection, about| {
                let (is_cut, is_fresh) = (watched.has_cut(about.age), about.idle_for < Duration::from_secs(1));
                Box::pin(async move {
                    if is_cut || is_fresh {
                        return Ok(!is_cut);
                    }
                    Ok(matches!(tokio::time::timeout(PING_TIMEOUT, connection.ping()).await, Ok(Ok(()))))
                })
            })
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    for &statements in settings {
                        connection.execute(statements).await?;
                    }
                    Ok(())
                })
            })
            .connect_lazy_with(options);
        Self { connections, health, patience }
    }

    /// The same, with one connection of its own.
    pub fn apart(&self) -> Self {
        let options = (*self.connect_options()).clone();
        Self { connections: self.options().clone().max_connections(1).connect_lazy_with(options), ..self.clone() }
    }

    pub async fn acquire(&self) -> Result<Checkout> {
        let turn = work::turn().await;
        let mut deadline = self.health.deadline(self.patience);
        let connection = deadline.bound(self.connections.acquire()).await?;
        Ok(Checkout { pooled: Some(Pooled { connection, deadline }), is_in_transaction: false, turn })
    }

    pub async fn begin(&self) -> Result<Checkout> {
        self.begin_with("BEGIN").await
    }

    pub async fn begin_with(&self, statements: impl SqlSafeStr) -> Result<Checkout> {
        let statements = sqlx::raw_sql(statements);
        let mut checkout = self.acquire().await?;
        checkout.is_in_transaction = true;
        checkout.execute(statements).await?;
        Ok(checkout)
    }
}

impl Deref for Pool {
    type Target = PgPool;

    fn deref(&self) -> &PgPool {
        &self.connections
    }
}

/// A connection out of the pool. Dropping it rolls back what was not committed.
pub struct Checkout {
    pooled: Option<Pooled>,
    is_in_transaction: bool,
    turn: Option<Arc<Turn>>,
}

impl Checkout {
    pub async fn commit(mut self) -> Result<()> {
        self.execute("COMMIT").await?;
        self.is_in_transaction = false;
        Ok(())
    }
}

impl Deref for Checkout {
    type Target = Pooled;

    fn deref(&self) -> &Pooled {
        self.pooled.as_ref().expect("it is there until the drop")
    }
}

impl DerefMut for Checkout {
    fn deref_mut(&mut self) -> &mut Pooled {
        self.pooled.as_mut().expect("it is there until the drop")
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        let Some(Pooled { mut connection, mut deadline }) = self.pooled.take() else { return };
        let (is_in_transaction, turn) = (self.is_in_transaction, self.turn.take());
        tokio::spawn(async move {
            // A query that was given up runs on until here.
            let _charged = turn;
            if deadline.has_given_up
                || (is_in_transaction && deadline.bound(connection.execute("ROLLBACK")).await.is_err())
            {
                return drop(connection.detach());
            }
            // What sqlx's own drop would spawn. It pings, and on a dead link would keep its place in the pool.
            let _ = deadline.bound(connection.return_to_pool().map(Ok)).await;
        });
    }
}

/// What a function takes to run statements in its caller's transaction. As a bare `PgConnection` it has no bound.
#[derive(Debug)]
pub struct Pooled {
    connection: PoolConnection<Postgres>,
    deadline: QueryDeadline,
}

impl Deref for Pooled {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.connection
    }
}

impl DerefMut for Pooled {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.connection
    }
}

type Steps<'e> = BoxStream<'e, Result<Either<PgQueryResult, PgRow>>>;

impl<'c> Executor<'c> for &'c mut Pooled {
    type Database = Postgres;

    fn fetch_many<'e, 'q: 'e, E>(self, query: E) -> Steps<'e>
    where
        'c: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        let start = (self.connection.fetch_many(query), &mut self.deadline);
        let steps = stream::try_unfold(start, |(mut steps, deadline)| async move {
            let step = deadline.bound(steps.try_next()).await?;
            Ok(step.map(|step| (step, (steps, deadline))))
        });
        steps.boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(self, query: E) -> BoxFuture<'e, Result<Option<PgRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        self.deadline.bound(self.connection.fetch_optional(query)).boxed()
    }

    fn prepare_with<'e>(self, sql: SqlStr, parameters: &'e [PgTypeInfo]) -> BoxFuture<'e, Result<PgStatement>>
    where
        'c: 'e,
    {
        self.deadline.bound(self.connection.prepare_with(sql, parameters)).boxed()
    }
}

impl<'p> Executor<'p> for &'p Pool {
    type Database = Postgres;

    /// Gathers all rows first. To stream them, take a connection.
    fn fetch_many<'e, 'q: 'e, E>(self, query: E) -> Steps<'e>
    where
        'p: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        let all = async move { self.acquire().await?.fetch_many(query).try_collect::<Vec<_>>().await };
        all.map_ok(|steps| stream::iter(steps).map(Ok)).try_flatten_stream().boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(self, query: E) -> BoxFuture<'e, Result<Option<PgRow>>>
    where
        'p: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        Box::pin(async move { self.acquire().await?.fetch_optional(query).await })
    }

    fn prepare_with<'e>(self, sql: SqlStr, parameters: &'e [PgTypeInfo]) -> BoxFuture<'e, Result<PgStatement>>
    where
        'p: 'e,
    {
        Box::pin(async move { self.acquire().await?.prepare_with(sql, parameters).await })
    }
}
