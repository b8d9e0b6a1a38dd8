//! When an open loop's requests are due. The clients take them in turn.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use tokio::sync::Notify;

/// Bounds what the bells cost at a high rate.
const MIN_SLEEP: Duration = Duration::from_micros(100);

pub struct Schedule {
    start: Instant,
    per_sec: f64,
    total: u64,
    bells: Vec<Notify>,
}

impl Schedule {
    /// Rings from a thread, as the runtime's timers are a millisecond coarse and that would count as latency.
    pub fn start(start: Instant, per_sec: f64, duration: Duration, clients: usize) -> Arc<Self> {
        let total = (per_sec * duration.as_secs_f64()).ceil() as u64;
        let schedule = Arc::new(Self { start, per_sec, total, bells: (0..clients).map(|_| Notify::new()).collect() });
        let (weak, mut rung) = (Arc::downgrade(&schedule), 0);
        thread::spawn(move || {
            while let Some(schedule) = weak.upgrade().filter(|_| rung < total) {
                let due = total.min((start.elapsed().as_secs_f64() * per_sec) as u64 + 1);
                (rung..due).take(clients).for_each(|number| schedule.bells[number as usize % clients].notify_one());
                rung = due;
                thread::sleep(schedule.time_of(rung).saturating_duration_since(Instant::now()).max(MIN_SLEEP));
            }
        });
        schedule
    }

    /// How many requests fall to a client.
    pub fn share(&self, client: usize) -> u64 {
        self.total.saturating_sub(client as u64).div_ceil(self.bells.len() as u64)
    }

    pub fn due(&self, client: usize, turn: u64) -> Instant {
        self.time_of(turn * self.bells.len() as u64 + client as u64)
    }

    pub async fn bell(&self, client: usize) {
        self.bells[client].notified().await;
    }

    /// Rounded down, so that a request is never found to be early when its bell has rung.
    fn time_of(&self, number: u64) -> Instant {
        self.start + Duration::from_micros((number as f64 / self.per_sec * 1e6) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_request_falls_to_one_client_at_an_even_pace() {
        let start = Instant::now();
        let schedule = Schedule::start(start, 4.0, Duration::from_secs(2), 3);
        assert_eq!([0, 1, 2].map(|client| schedule.share(client)), [3, 3, 2]);
        assert_eq!(schedule.due(1, 2) - start, Duration::from_millis(1750));
    }
}
