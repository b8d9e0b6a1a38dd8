//! The directory of the cluster's Unix socket, and the URL that names it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::unistd::geteuid;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::TempDir;

use super::{
    account::Account,
    home::{Home, create_private_dir, ignore_missing},
    settings::{DATABASE, PORT, USER},
};

/// macOS's limit; Linux allows four more.
const MAX_SOCKET_PATH_BYTES: usize = 103;
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const DIR_NAME: &str = "socket";
const SHELTER_PREFIX: &str = "plenum-socket-";

pub struct Socket {
    dir: PathBuf,
    url: String,
    /// Stands in for the cluster's home as the private parent of `dir` when that path cannot name a socket.
    _shelter: Option<TempDir>,
}

impl Socket {
    pub fn create(home: &Home, account: Account) -> Result<Socket> {
        let in_home = home.dir().join(DIR_NAME);
        remove_earlier(&in_home).with_context(|| format!("cannot remove {}", in_home.display()))?;

        let shelter = if can_hold_socket(&in_home) { None } else { Some(create_shelter()?) };
        let dir = shelter.as_ref().map_or_else(|| in_home.clone(), |shelter| shelter.path().join(DIR_NAME));
        create_private_dir(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
        if shelter.is_some() {
            // Lets the next start find the shelter if this hub is killed.
            symlink(&dir, &in_home).with_context(|| format!("cannot create {}", in_home.display()))?;
        }
        account.take_ownership(&dir)?;
        Ok(Socket { url: url(&dir), dir, _shelter: shelter })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn url(&self) -> &str {
        &self.url
    }
}

fn socket_file(dir: &Path) -> PathBuf {
    dir.join(format!(".s.PGSQL.{PORT}"))
}

/// libpq splits hosts at commas, even escaped ones, and Postgres gives quotes and line ends a meaning.
fn can_hold_socket(dir: &Path) -> bool {
    let is_special = |c: char| matches!(c, ',' | '"') || c.is_control();
    socket_file(dir).to_str().is_some_and(|path| path.len() <= MAX_SOCKET_PATH_BYTES && !path.contains(is_special))
}

fn create_shelter() -> Result<TempDir> {
    let create_in = |parent: PathBuf| {
        let mut builder = tempfile::Builder::new();
        let shelter = builder.prefix(SHELTER_PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(parent);
        shelter.ok().filter(|shelter| can_hold_socket(&shelter.path().join(DIR_NAME)))
    };
    [std::env::temp_dir(), PathBuf::from("/tmp")].into_iter().find_map(create_in).context(
        "the data directory's path cannot name a Unix socket and /tmp is not writable; \
         choose a short --data-dir without commas, or set TMPDIR",
    )
}

/// Removes an earlier run's socket directory, with the stale lock file that Postgres keeps there.
fn remove_earlier(in_home: &Path) -> std::io::Result<()> {
    // A copy of a live hub's data directory links to a shelter that is still in use.
    if let Ok(dir) = fs::read_link(in_home)
        && let Some(shelter) = dir.parent()
        && shelter.file_name().is_some_and(|name| name.to_string_lossy().starts_with(SHELTER_PREFIX))
        && fs::symlink_metadata(shelter).is_ok_and(|shelter| shelter.uid() == geteuid().as_raw())
        && UnixStream::connect(socket_file(&dir)).is_err()
    {
        ignore_missing(fs::remove_dir_all(shelter))?;
    }
    ignore_missing(fs::remove_dir_all(in_home))
}

/// Spells out every part that a `PG*` variable would otherwise fill in.
fn url(dir: &Path) -> String {
    let host = utf8_percent_encode(&dir.to_string_lossy(), ESCAPED_IN_URL).to_string();
    format!("postgres:///{DATABASE}?host={host}&port={PORT}&user={USER}&sslmode=disable")
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use sqlx::postgres::PgConnectOptions;

    use super::*;

    #[test]
    fn the_url_carries_any_character_of_the_path() {
        let dir = PathBuf::from("/a b/c+d&e=f%20#?/żółć");
        let options: PgConnectOptions = url(&dir).parse().unwrap();
        assert_eq!(options.get_socket(), Some(&dir));
        assert_eq!((options.get_username(), options.get_database()), (USER, Some(DATABASE)));
    }

    #[test]
    fn some_paths_cannot_hold_a_socket() {
        let longest = format!("/{}", "x".repeat(MAX_SOCKET_PATH_BYTES - "//.s.PGSQL.5432".len()));
        assert!(can_hold_socket(Path::new(&longest)));
        for dir in [format!("{longest}x").as_bytes(), b"/a,b", b"/a\"b", b"/a\nb", b"/a\xffb"] {
            assert!(!can_hold_socket(Path::new(OsStr::from_bytes(dir))), "{dir:?}");
        }
    }
}
