//! Summaries of measurements.

use std::{fmt, time::Duration};

use hdrhistogram::Histogram;
use serde::Serialize;

/// One figure over several repeats.
#[derive(Serialize)]
pub struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    /// In the order measured.
    repeats: Vec<f64>,
}

impl Spread {
    /// Takes at least one value.
    pub fn of(repeats: Vec<f64>) -> Self {
        let mut sorted = repeats.clone();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        Self { median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]), min: sorted[0], max: sorted[last], repeats }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = f.precision().unwrap_or(2);
        write!(f, "{:.digits$}", self.median)?;
        match self.repeats.len() {
            1 => Ok(()),
            count => write!(f, " (median of {count}, {:.digits$} to {:.digits$})", self.min, self.max),
        }
    }
}

/// Durations in microseconds, to three significant digits.
pub struct Latencies(Histogram<u64>);

impl Default for Latencies {
    fn default() -> Self {
        const HOUR_MICROS: u64 = 3_600_000_000;
        Self(Histogram::new_with_max(HOUR_MICROS, 3).expect("the bounds are valid"))
    }
}

impl Latencies {
    pub fn record(&mut self, latency: Duration) {
        self.0.saturating_record(latency.as_micros() as u64);
    }

    pub fn record_many(&mut self, latency: Duration, count: u64) {
        self.0.saturating_record_n(latency.as_micros() as u64, count);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn absorb(&mut self, other: &Latencies) {
        self.0 += &other.0;
    }

    pub fn percentiles(&self) -> Percentiles {
        let at = |quantile| self.0.value_at_quantile(quantile) as f64 / 1000.0;
        Percentiles { p50: at(0.5), p90: at(0.9), p99: at(0.99), p99_9: at(0.999), max: at(1.0) }
    }
}

/// In milliseconds.
#[derive(Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub p99_9: f64,
    pub max: f64,
}

impl fmt::Display for Percentiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { p50, p90, p99, p99_9, max } = self;
        write!(f, "p50 {p50:.2}, p90 {p90:.2}, p99 {p99:.2}, p99.9 {p99_9:.2}, max {max:.2}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_gives_the_median_and_both_ends() {
        let shown = |values: &[f64]| format!("{:.1}", Spread::of(values.to_vec()));
        assert_eq!(shown(&[7.0]), "7.0");
        assert_eq!(shown(&[9.0, 1.0, 2.0]), "2.0 (median of 3, 1.0 to 9.0)");
        assert_eq!(shown(&[9.0, 1.0, 2.0, 5.0]), "3.5 (median of 4, 1.0 to 9.0)");
    }

    #[test]
    fn percentiles_are_in_milliseconds_and_cover_all_that_was_absorbed() {
        let (mut all, mut slower) = (Latencies::default(), Latencies::default());
        (1..=500).for_each(|micros| all.record(Duration::from_micros(micros)));
        (501..=1000).for_each(|micros| slower.record(Duration::from_micros(micros)));
        all.absorb(&slower);
        assert_eq!(all.percentiles().to_string(), "p50 0.50, p90 0.90, p99 0.99, p99.9 1.00, max 1.00");
    }
}
