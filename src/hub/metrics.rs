//! What the hub counts as it runs. No label names a room or a participant.

use std::{sync::LazyLock, time::Instant};

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| Metrics {
    commit_secs: Histogram::new(exponential_buckets(0.000_25, 2.0, 16)),
    batch_size: Histogram::new(exponential_buckets(1.0, 2.0, 13)),
    holds: Counter::default(),
    database_failures: Counter::default(),
    postgres_restarts: Counter::default(),
    http_errors: Family::default(),
    sockets: Gauge::default(),
});

pub struct Metrics {
    commit_secs: Histogram,
    batch_size: Histogram,
    pub holds: Counter,
    pub database_failures: Counter,
    pub postgres_restarts: Counter,
    http_errors: Family<[(&'static str, u16); 1], Counter>,
    pub sockets: Gauge,
}

/// A commit under way. It is timed until this is dropped.
pub struct Commit(Instant);

impl Commit {
    pub fn of(writes: usize) -> Self {
        METRICS.batch_size.observe(writes as f64);
        Self(Instant::now())
    }
}

impl Drop for Commit {
    fn drop(&mut self) {
        METRICS.commit_secs.observe(self.0.elapsed().as_secs_f64());
    }
}

impl Metrics {
    pub fn count_http_error(&self, status: u16) {
        self.http_errors.get_or_create(&[("status", status)]).inc();
    }

    /// For one scrape, which adds what is only looked up then.
    pub fn registry(&self) -> Registry {
        let mut all = Registry::with_prefix("plenum");
        all.register_with_unit("commit_duration", "Time to commit a batch", Unit::Seconds, self.commit_secs.clone());
        all.register("commit_batch_size", "Writes in a batch", self.batch_size.clone());
        all.register("holds", "Sends that were answered with a hold", self.holds.clone());
        all.register("database_failures", "Statements that failed or timed out", self.database_failures.clone());
        all.register("postgres_restarts", "Times that the private Postgres died", self.postgres_restarts.clone());
        all.register("http_errors", "HTTP responses with a status of 400 or more", self.http_errors.clone());
        all.register("sockets", "Open WebSockets", self.sockets.clone());
        all
    }
}
