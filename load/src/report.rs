//! What the user sees: progress on stderr, then a report on stdout.

use std::{fmt, io::Write, path::Path, pin::pin, process::ExitCode, time::Duration};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::chart::Chart;

const LOG_IS_WRONG: u8 = 3;
const PROVES_TOO_LITTLE: u8 = 4;

pub trait Report: Serialize + fmt::Display {
    fn log_is_wrong(&self) -> bool {
        false
    }

    fn proves_too_little(&self) -> bool {
        false
    }

    fn charts(&self) -> Vec<Chart> {
        Vec::new()
    }
}

/// Prints the report, then saves its charts if there is a directory for them.
pub fn publish(report: &impl Report, json: bool, chart_directory: Option<&Path>) -> anyhow::Result<ExitCode> {
    let exit_code = print(report, json)?;
    if let Some(directory) = chart_directory {
        report.charts().iter().try_for_each(|chart| chart.save(directory))?;
    }
    Ok(exit_code)
}

pub fn print(report: &impl Report, json: bool) -> anyhow::Result<ExitCode> {
    let text = if json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(match (report.log_is_wrong(), report.proves_too_little()) {
        (true, _) => LOG_IS_WRONG.into(),
        (false, true) => PROVES_TOO_LITTLE.into(),
        (false, false) => ExitCode::SUCCESS,
    })
}

pub fn row(f: &mut fmt::Formatter, label: &str, value: impl fmt::Display) -> fmt::Result {
    writeln!(f, "{label:<19}{value}")
}

pub fn met(target_is_met: bool) -> &'static str {
    if target_is_met { "met" } else { "MISSED" }
}

/// A bar that shows only on a terminal, and is cleared when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {elapsed:>3} {wide_msg}").expect("the template is valid");
        Self(ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn say(&self, stage: &str) {
        self.0.set_message(stage.to_owned());
    }

    pub fn step(&self) {
        self.0.inc(1);
    }

    /// Takes a step for each second of the `expected` time while `work` runs.
    pub async fn during<T>(&self, stage: &str, expected: Duration, work: impl Future<Output = T>) -> T {
        self.say(stage);
        let end = self.0.position() + expected.as_secs();
        let mut work = pin!(work);
        loop {
            if let Ok(result) = tokio::time::timeout(Duration::from_secs(1), &mut work).await {
                self.0.set_position(end);
                return result;
            }
            self.0.set_position(end.min(self.0.position() + 1));
        }
    }
}
