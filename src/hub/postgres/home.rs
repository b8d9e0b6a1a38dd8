//! The cluster's place in the data directory.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::geteuid;

const OWNER_ONLY: u32 = 0o700;

/// `DATA_DIR/postgres`. Only the hub's user may enter it, which is what keeps everyone else from the files and the
/// socket below, even when Postgres itself runs under a shared account.
pub struct Home {
    dir: PathBuf,
}

impl Home {
    pub fn of(data_dir: &Path) -> Home {
        Home { dir: data_dir.join("postgres") }
    }

    pub fn create(data_dir: &Path) -> Result<Home> {
        let Home { dir } = Home::of(data_dir);
        let dir = create_private_dir(&dir).and_then(|()| dir.canonicalize()).with_context(|| {
            format!("cannot create {}; choose a directory that you can write to with --data-dir", dir.display())
        })?;
        let metadata = fs::metadata(&dir)?;
        ensure!(
            metadata.uid() == geteuid().as_raw(),
            "{} belongs to another user (uid {}); run the hub as that user, or choose another --data-dir",
            dir.display(),
            metadata.uid()
        );
        let home = Home { dir };
        // The lock is the first file that a hub makes here. Without it, this may be somebody's own cluster.
        ensure!(
            fs::read_dir(&home.dir)?.next().is_none() || home.hub_lock_file().exists(),
            "{} holds files that no hub made (it has no hub.lock); choose another --data-dir",
            home.dir.display()
        );
        // A restore from a backup may have opened it up.
        if metadata.mode() & 0o777 != OWNER_ONLY {
            fs::set_permissions(&home.dir, Permissions::from_mode(OWNER_ONLY))
                .with_context(|| format!("cannot make {} private", home.dir.display()))?;
        }
        Ok(home)
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn data_dir(&self) -> &Path {
        self.dir.parent().unwrap_or(&self.dir)
    }

    /// What Postgres calls `PGDATA`.
    pub fn cluster_dir(&self) -> PathBuf {
        self.dir.join("data")
    }

    pub fn hub_lock_file(&self) -> PathBuf {
        self.dir.join("hub.lock")
    }

    pub fn pid_file(&self) -> PathBuf {
        self.cluster_dir().join("postmaster.pid")
    }

    pub fn log_file(&self) -> PathBuf {
        self.dir.join("postgres.log")
    }

    /// The major version of Postgres that made the cluster, or `None` if there is no cluster yet.
    pub fn cluster_major(&self) -> Result<Option<u32>> {
        let path = self.cluster_dir().join("PG_VERSION");
        let version = match fs::read_to_string(&path) {
            Ok(version) => version,
            Err(error) if error.kind() == ErrorKind::NotFound && !self.cluster_dir().exists() => return Ok(None),
            Err(error) => bail!("cannot read {}: {error}; restore the data directory from a backup", path.display()),
        };
        let major = version.trim().split('.').next().and_then(|major| major.parse().ok());
        major.map(Some).with_context(|| format!("{} is damaged; restore it from a backup", path.display()))
    }
}

/// Creates `dir` and its missing parents. Directories that exist keep their permissions.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(dir)
}

/// Turns the failure to remove something that is not there into success.
pub fn ignore_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_that_no_hub_made_is_refused() {
        let data_dir = tempfile::tempdir().unwrap();
        fs::create_dir_all(data_dir.path().join("postgres/data")).unwrap();
        let error = Home::create(data_dir.path()).err().unwrap().to_string();
        assert!(error.contains("files that no hub made"), "{error}");
    }
}
