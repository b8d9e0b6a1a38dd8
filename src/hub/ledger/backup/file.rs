//! The backup file: writing one whole or not at all, and reading one that is known to be whole.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use tempfile::NamedTempFile;

use crate::ledger::schema;

/// Stored, so it must never change. The schema's version and a line end follow.
const HEADING: &str = "-- Plenum backup, schema ";
const MAX_HEADING_BYTES: u64 = 64;

/// A backup under a temporary name, which is removed when this is dropped.
pub(super) struct Unfinished {
    path: PathBuf,
    sql: GzEncoder<NamedTempFile>,
}

impl Unfinished {
    pub fn create(path: &Path, schema_version: i64) -> Result<Self> {
        ensure!(path.symlink_metadata().is_err(), "{} exists already; choose another name", path.display());
        // A temporary file has mode 0600 from the start.
        let file = tempfile::Builder::new().prefix(".plenum-").suffix(".partial").tempfile_in(directory(path));
        let file = file.with_context(|| cannot_write(path))?;
        let mut backup = Self { path: path.to_owned(), sql: GzEncoder::new(file, Compression::fast()) };
        backup.write(format!("{HEADING}{schema_version}\n").as_bytes())?;
        Ok(backup)
    }

    pub fn write(&mut self, sql: &[u8]) -> Result<()> {
        self.sql.write_all(sql).with_context(|| cannot_write(&self.path))
    }

    /// Returns its size in bytes.
    pub fn finish(self) -> Result<u64> {
        let publish = || {
            let file = self.sql.finish()?;
            file.as_file().sync_all()?;
            let file = file.persist_noclobber(&self.path)?;
            File::open(directory(&self.path))?.sync_all()?;
            io::Result::Ok(file.metadata()?.len())
        };
        publish().with_context(|| cannot_write(&self.path))
    }
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A backup that is whole, and that this release can restore.
pub struct Backup {
    file: File,
    pub sql_bytes: u64,
}

impl Backup {
    /// Reads all of it, so that no statement of a damaged one is ever run.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(file.metadata()?.is_file(), "{name} is not a regular file");
        let (mut sql, mut heading) = (BufReader::new(GzDecoder::new(&file)), String::new());
        let version = sql.by_ref().take(MAX_HEADING_BYTES).read_line(&mut heading).ok();
        let version = version.and_then(|_| heading.strip_prefix(HEADING)?.strip_suffix('\n')?.parse().ok());
        let version = version.with_context(|| format!("{name} is not a file that `plenum admin backup` wrote"))?;
        let sql_bytes = io::copy(&mut sql, &mut io::sink())
            .with_context(|| format!("{name} is cut short or damaged; use another backup"))?;
        ensure!(schema::is_known(version), "{name} {}", schema::too_new(version));
        file.rewind()?;
        Ok(Self { file, sql_bytes })
    }

    pub(super) fn into_sql(self) -> impl Read {
        GzDecoder::new(self.file)
    }
}
