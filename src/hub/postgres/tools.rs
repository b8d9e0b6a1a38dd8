//! What a backup needs to know of the machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::{
    binaries::{FETCHED_MAJOR, OVERRIDE_VARIABLE, installed_dirs, parse_major},
    fetch,
    home::Home,
};

/// Whether a hub has ever run on `data_dir`.
pub fn exists(data_dir: &Path) -> Result<bool> {
    Ok(Home::of(data_dir).cluster_major()?.is_some())
}

/// The `pg_dump` nearest to the server's version. One that is older refuses to read it.
pub fn pg_dump(server_major: u32) -> Result<PathBuf> {
    let dirs: Vec<PathBuf> = match std::env::var_os(OVERRIDE_VARIABLE).filter(|dir| !dir.is_empty()) {
        Some(dir) => vec![dir.into()],
        None => installed_dirs("pg_dump")
            .chain([server_major, FETCHED_MAJOR].into_iter().filter_map(fetch::cached_dir))
            .collect(),
    };
    let programs = dirs.into_iter().map(|dir| dir.join("pg_dump"));
    let found = Vec::from_iter(programs.filter_map(|program| Some((major_of(&program)?, program))));
    if let Some((_, fit)) = found.iter().filter(|(major, _)| *major >= server_major).min_by_key(|(major, _)| major) {
        return Ok(fit.clone());
    }
    let fault = match found.iter().max() {
        Some((major, program)) => format!("{} is of Postgres {major}, too old for the server", program.display()),
        None => "there is no pg_dump".to_owned(),
    };
    bail!("{fault}. Install Postgres {server_major} or newer, or name its bin directory in {OVERRIDE_VARIABLE}")
}

fn major_of(program: &Path) -> Option<u32> {
    parse_major(&String::from_utf8_lossy(&Command::new(program).arg("--version").output().ok()?.stdout))
}
