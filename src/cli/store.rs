//! Private JSON files that several processes change at once.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::names;

/// Raise it only for a change that older releases would misread, and go on reading every earlier format.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    data: T,
}

pub fn home() -> Result<PathBuf> {
    let chosen = std::env::var_os("PLENUM_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::config_dir()?.join("plenum"))).context("There is no home directory: set PLENUM_HOME")
}

/// Needs no lock, as a file is only ever replaced whole.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(T::default()),
        read => read.with_context(|| format!("Cannot read {}", path.display()))?,
    };
    let damaged = || format!("{} is damaged; repair it or move it away", path.display());
    let Versioned::<serde_json::Value> { format, data } = serde_json::from_slice(&bytes).with_context(damaged)?;
    ensure!(format <= FORMAT, "{} is in format {format}, from a newer release: upgrade plenum", path.display());
    serde_json::from_value(data).with_context(damaged)
}

/// Loads, changes and replaces the file, while no other process can. An error from `change` leaves it as it was.
pub fn update<T, R, E>(path: &Path, change: impl FnOnce(&mut T) -> Result<R, E>) -> Result<R, E>
where
    T: Serialize + DeserializeOwned + Default,
    E: From<anyhow::Error>,
{
    let file = Locked::open(path.to_owned())?;
    let mut data = file.load()?;
    let result = change(&mut data)?;
    file.save(&data)?;
    Ok(result)
}

/// A file that no other process can change while this lives, for work that saves several times.
pub struct Locked {
    path: PathBuf,
    _lock: File,
}

impl Locked {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { _lock: lock(&path).with_context(|| cannot_write(&path))?, path })
    }

    /// None if another process has it.
    pub fn try_open(path: PathBuf) -> Result<Option<Self>> {
        let file = lock_file(&path).with_context(|| cannot_write(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { path, _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| cannot_write(&path)),
        }
    }

    pub fn load<T: DeserializeOwned + Default>(&self) -> Result<T> {
        load(&self.path)
    }

    pub fn save(&self, data: &impl Serialize) -> Result<()> {
        replace(&self.path, &Versioned { format: FORMAT, data }).with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("Cannot write {}; PLENUM_HOME picks another directory", path.display())
}

/// Under the lock, so that an update which has already loaded the file cannot bring it back.
pub fn remove(path: &Path) -> Result<()> {
    if path.try_exists()? {
        let _lock = lock(path)?;
        fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

fn lock(path: &Path) -> Result<File> {
    let file = lock_file(path)?;
    file.lock()?;
    Ok(file)
}

/// The file whose lock guards `path`, not yet locked.
pub fn lock_file(path: &Path) -> Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(directory(path))?;
    Ok(File::options().write(true).create(true).truncate(false).mode(0o600).open(path.with_extension("lock"))?)
}

fn replace(path: &Path, data: &impl Serialize) -> Result<()> {
    // A temporary file has mode 0600 from the start.
    let mut file = tempfile::NamedTempFile::new_in(directory(path))?;
    file.write_all((serde_json::to_string_pretty(data)? + "\n").as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(File::open(directory(path))?.sync_all()?)
}

fn directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A file's name for anything.
pub fn name_for(key: &str) -> String {
    names::word_from(&Sha256::digest(key))
}
