//! CPU time and memory of the hub, its Postgres and this harness, from Linux's /proc.

use std::{fmt, fs, io::ErrorKind};

use anyhow::{Context, Result, ensure};
use nix::errno::Errno;
use serde::Serialize;

use crate::hub::Hub;

/// Linux fixes the tick of /proc at 100 a second, whatever the kernel's own.
const MICROS_PER_TICK: f64 = 10_000.0;

/// User and system time in ticks. None where it cannot be seen.
#[derive(Clone, Copy, Default)]
pub struct Cpu {
    hub: Option<u64>,
    postgres: Option<u64>,
    harness: Option<u64>,
}

impl Cpu {
    pub fn so_far(hub_pid: Option<u32>) -> Self {
        let own = |pid| Stat::of(pid).map(|stat| stat.own_ticks);
        let below = |pid| descendants(pid).iter().map(|stat| stat.own_ticks + stat.reaped_ticks).reduce(|a, b| a + b);
        Self { hub: hub_pid.and_then(own), postgres: hub_pid.and_then(below), harness: own(std::process::id()) }
    }

    pub fn add_between(&mut self, before: Cpu, after: Cpu) {
        let add =
            |sum: Option<u64>, from: Option<u64>, to: Option<u64>| Some(sum.unwrap_or(0) + to?.saturating_sub(from?));
        self.hub = add(self.hub, before.hub, after.hub);
        self.postgres = add(self.postgres, before.postgres, after.postgres);
        self.harness = add(self.harness, before.harness, after.harness);
    }

    pub fn micros_each(self, count: u64) -> CpuEach {
        let each = |ticks: Option<u64>| ticks.map(|ticks| ticks as f64 * MICROS_PER_TICK / count as f64);
        CpuEach { hub: each(self.hub), postgres: each(self.postgres), harness: each(self.harness) }
    }
}

/// Microseconds of CPU for one operation.
#[derive(Serialize)]
pub struct CpuEach {
    hub: Option<f64>,
    postgres: Option<f64>,
    harness: Option<f64>,
}

impl fmt::Display for CpuEach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |micros: Option<f64>| micros.map_or("unknown".into(), |micros| format!("{micros:.1}"));
        write!(f, "hub {}, Postgres {}, harness {}", shown(self.hub), shown(self.postgres), shown(self.harness))
    }
}

/// Proportional set size, so that the pages which Postgres's processes share count once.
pub struct Memory {
    pub hub_mib: f64,
    pub postgres_mib: f64,
}

impl Memory {
    pub fn of(hub: &Hub) -> Result<Self> {
        let postgres = descendants(hub.pid());
        ensure!(!postgres.is_empty(), "/proc shows no Postgres below the hub");
        let postgres_mib = postgres.iter().map(|stat| pss_mib(stat.pid)).sum::<Result<_>>()?;
        Ok(Self { hub_mib: pss_mib(hub.pid())?, postgres_mib })
    }
}

/// As `Memory`, for a hub whose Postgres may run elsewhere.
#[derive(Clone, Copy, Serialize)]
pub struct Footprint {
    pub hub: f64,
    pub postgres: Option<f64>,
}

impl Footprint {
    /// None where /proc does not show the hub.
    pub fn of(hub_pid: Option<u32>) -> Option<Self> {
        let pid = hub_pid?;
        let postgres = descendants(pid).iter().map(|stat| pss_mib(stat.pid).ok()).reduce(|a, b| Some(a? + b?));
        Some(Self { hub: pss_mib(pid).ok().filter(|mib| *mib > 0.0)?, postgres: postgres.flatten() })
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "hub {:.1}", self.hub)?;
        self.postgres.map_or(Ok(()), |mib| write!(f, ", Postgres {mib:.1}"))
    }
}

/// The most that a process has had resident.
pub fn peak_mib(pid: u32) -> Option<f64> {
    mib_in(&fs::read_to_string(format!("/proc/{pid}/status")).ok()?, "VmHWM:")
}

fn mib_in(text: &str, label: &str) -> Option<f64> {
    let kib = text.lines().find_map(|line| line.strip_prefix(label)?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    Some(kib? / 1024.0)
}

fn pss_mib(pid: u32) -> Result<f64> {
    let path = format!("/proc/{pid}/smaps_rollup");
    let text = match fs::read_to_string(&path) {
        Ok(text) => text,
        // It has exited since it was listed.
        Err(error) if error.kind() == ErrorKind::NotFound || error.raw_os_error() == Some(Errno::ESRCH as i32) => {
            return Ok(0.0);
        }
        Err(error) => return Err(error).context(format!("cannot read {path}; run as an ordinary user")),
    };
    mib_in(&text, "Pss:").with_context(|| format!("{path} has no Pss line"))
}

#[derive(Debug, PartialEq)]
struct Stat {
    pid: u32,
    parent: u32,
    own_ticks: u64,
    /// Of children that have exited.
    reaped_ticks: u64,
}

impl Stat {
    fn of(pid: u32) -> Option<Self> {
        Self::parse(pid, &fs::read_to_string(format!("/proc/{pid}/stat")).ok()?)
    }

    fn parse(pid: u32, line: &str) -> Option<Self> {
        // The name, field 2, may hold spaces and brackets. The numbers below are those of proc(5).
        let fields: Vec<_> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let parent = field(4)?.try_into().ok()?;
        Some(Self { pid, parent, own_ticks: field(14)? + field(15)?, reaped_ticks: field(16)? + field(17)? })
    }
}

/// Empty where there is no /proc.
pub fn descendant_pids(ancestor: u32) -> Vec<u32> {
    descendants(ancestor).iter().map(|stat| stat.pid).collect()
}

fn descendants(ancestor: u32) -> Vec<Stat> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut others: Vec<_> = entries.filter_map(|entry| Stat::of(entry.file_name().to_str()?.parse().ok()?)).collect();
    let (mut found, mut parents) = (Vec::new(), vec![ancestor]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |stat| stat.parent == parent) {
            parents.push(child.pid);
            found.push(child);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stat_line_is_read_whatever_the_name() {
        let line = "41 (a) b (c) S 7 41 41 0 -1 4194304 100 0 0 0 1 20 300 4000 20 0 1 0 555";
        assert_eq!(Stat::parse(41, line), Some(Stat { pid: 41, parent: 7, own_ticks: 21, reaped_ticks: 4300 }));
    }
}
