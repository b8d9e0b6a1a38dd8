//! Finds the Postgres server programs.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{fetch, home::Home, libraries, log::printable};

pub const OVERRIDE_VARIABLE: &str = "PLENUM_POSTGRES_BIN";
const OLDEST_MAJOR: u32 = 14;
/// What a new cluster gets when nothing is installed.
pub const FETCHED_MAJOR: u32 = 18;
const ADVICE: &str = "Install Postgres with `sudo apt-get install postgresql`, `sudo dnf install postgresql-server`, \
    `brew install postgresql@18` or your system's equivalent, or pass --database-url to use a database elsewhere.";

/// Where packages keep versions side by side, as `PARENT/PREFIX*/bin`.
const VERSIONED_PLACES: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/usr/libexec", "postgresql"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

/// A directory with a working `postgres` and its `initdb`.
pub struct Binaries {
    dir: PathBuf,
    major: u32,
}

impl Binaries {
    pub fn inspect(dir: &Path) -> Result<Binaries> {
        // A link on PATH may lead to the server alone; initdb lies beside its target.
        let postgres = dir.join("postgres").canonicalize().context("it has no `postgres` program")?;
        let dir = postgres.parent().unwrap_or(dir).to_owned();
        ensure!(dir.join("initdb").is_file(), "it has no `initdb` program");
        let major = run_for_major(&dir, "postgres")?;
        // It links to other libraries than the server does.
        run_for_major(&dir, "initdb")?;
        ensure!(major >= OLDEST_MAJOR, "it holds Postgres {major}, and the hub needs {OLDEST_MAJOR} or newer");
        Ok(Binaries { dir, major })
    }

    pub fn postgres(&self) -> PathBuf {
        self.dir.join("postgres")
    }

    pub fn initdb(&self) -> PathBuf {
        self.dir.join("initdb")
    }
}

fn run_for_major(dir: &Path, program: &str) -> Result<u32> {
    let output = Command::new(dir.join(program)).arg("--version").output();
    let output = output.with_context(|| format!("its `{program}` does not run on this system"))?;
    parse_major(&String::from_utf8_lossy(&output.stdout)).with_context(|| {
        let complaint = printable(&output.stderr);
        match libraries::advice(&complaint) {
            Some(advice) => format!("its `{program}` {advice}"),
            None => format!("its `{program}` tells no version: {complaint}"),
        }
    })
}

/// Binaries that can run a cluster of `cluster_major`, or make a new one. Fetches them only if none are installed.
pub async fn find(home: &Home, cluster_major: Option<u32>) -> Result<Binaries> {
    let fits = |binaries: &Binaries| cluster_major.is_none_or(|major| major == binaries.major);
    let major = cluster_major.unwrap_or(FETCHED_MAJOR);
    ensure!(
        major >= OLDEST_MAJOR,
        "the cluster in {} was made by Postgres {major}, and the hub needs {OLDEST_MAJOR} or newer; \
         upgrade it with pg_upgrade, or choose another --data-dir",
        home.cluster_dir().display()
    );

    if let Some(dir) = env::var_os(OVERRIDE_VARIABLE).filter(|dir| !dir.is_empty()).map(PathBuf::from) {
        let binaries = Binaries::inspect(&dir)
            .map_err(|error| anyhow!("{OVERRIDE_VARIABLE} names {}, but {error:#}.\n{ADVICE}", dir.display()))?;
        return if fits(&binaries) { Ok(binaries) } else { Err(other_major(home, major, &binaries)) };
    }

    let mut unfit = None;
    for binaries in
        installed_dirs("postgres").chain(fetch::cached_dir(major)).filter_map(|dir| Binaries::inspect(&dir).ok())
    {
        if fits(&binaries) {
            return Ok(binaries);
        }
        unfit.get_or_insert(binaries);
    }
    if let Some(binaries) = unfit {
        bail!(other_major(home, major, &binaries));
    }
    fetch::fetch(major).await.map_err(|error| {
        anyhow!("no Postgres {OLDEST_MAJOR} or newer is installed, and none could be fetched: {error:#}\n{ADVICE}")
    })
}

/// Where `program` may be. Lazy, as the first place usually serves.
pub fn installed_dirs(program: &'static str) -> impl Iterator<Item = PathBuf> {
    let versioned = VERSIONED_PLACES.into_iter().flat_map(|(parent, prefix)| versioned_dirs(Path::new(parent), prefix));
    let path_dirs = on_path(program).filter_map(|found| Some(found.parent()?.to_owned()));
    path_dirs.chain(std::iter::once_with(pg_config_dir).flatten()).chain(versioned)
}

/// Only in the absolute entries of `PATH`: a relative one would run whatever lies in the working directory.
pub fn on_path(program: &'static str) -> impl Iterator<Item = PathBuf> {
    which::which_all_global(program).into_iter().flatten().filter(|found| found.is_absolute())
}

fn pg_config_dir() -> Option<PathBuf> {
    let output = Command::new(on_path("pg_config").next()?).arg("--bindir").stderr(Stdio::null()).output().ok()?;
    output.status.success().then(|| OsString::from_vec(output.stdout.trim_ascii_end().to_vec()).into())
}

/// Newest first: every supported major version has two digits, so names sort as versions do.
fn versioned_dirs(parent: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let versions = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut dirs: Vec<_> = versions.map(|entry| entry.path().join("bin")).collect();
    dirs.sort_by(|a, b| b.cmp(a));
    dirs
}

pub fn parse_major(version_line: &str) -> Option<u32> {
    let (_, version) = version_line.split_once("(PostgreSQL) ")?;
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn other_major(home: &Home, cluster_major: u32, found: &Binaries) -> anyhow::Error {
    anyhow!(
        "the cluster in {} was made by Postgres {cluster_major}, but {} holds Postgres {}.\n\
         Install Postgres {cluster_major} and name its bin directory in {OVERRIDE_VARIABLE}, or move the data to \
         another version with `plenum admin backup` and `restore` (see docs/how-to/backup.md).",
        home.cluster_dir().display(),
        found.dir.display(),
        found.major
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_major_version() {
        assert_eq!(parse_major("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)\n"), Some(15));
        assert_eq!(parse_major("postgres (PostgreSQL) 19beta1\n"), Some(19));
        assert_eq!(parse_major("postgres (PostgreSQL) 9.6.24\n"), Some(9));
        assert_eq!(parse_major("something else 15"), None);
    }

    #[test]
    fn versions_side_by_side_come_newest_first() {
        let parent = tempfile::tempdir().unwrap();
        for name in ["postgresql@14", "python@3", "postgresql@17"] {
            fs::create_dir(parent.path().join(name)).unwrap();
        }
        let expected = ["postgresql@17/bin", "postgresql@14/bin"].map(|dir| parent.path().join(dir));
        assert_eq!(versioned_dirs(parent.path(), "postgresql"), expected);
    }
}
