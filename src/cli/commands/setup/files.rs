//! A project's settings files. All are worked out before any is written, so that a bad one changes nothing.

use std::{
    fs::{self, Permissions},
    io::{ErrorKind, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::{
    clients,
    merge::{self, Addition},
};

#[derive(Serialize)]
pub struct SettingsFile {
    /// As it is shown.
    pub path: String,
    #[serde(skip)]
    place: PathBuf,
    pub changed: bool,
    #[serde(skip)]
    pub text: String,
}

impl SettingsFile {
    /// The file as it will be, with what it has now. `root` is empty for the current directory.
    pub fn merged(root: &Path, file: &str, additions: &[Addition]) -> Result<Self> {
        let place = root.join(file);
        let (path, present) = (place.display(), read(&place)?);
        Self::from_text(root, file, &present, additions).map_err(|fault| {
            anyhow!("Nothing was changed. Repair {path}, or add what `--print` shows yourself: {fault:#}")
        })
    }

    /// One of the current directory's, as `edit` makes it.
    pub fn edited(file: &str, edit: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        let present = read(Path::new(file))?;
        let text = edit(&present)?;
        Ok(Self { path: file.to_owned(), place: file.into(), changed: text != present, text })
    }

    /// Our entries alone. What the file has now may be secret.
    pub fn excerpt(root: &Path, file: &str, additions: &[Addition]) -> Result<Self> {
        Self::from_text(root, file, "", additions)
    }

    fn from_text(root: &Path, file: &str, present: &str, additions: &[Addition]) -> Result<Self> {
        let text = match file.ends_with(".toml") {
            true => merge::into_toml(present, additions)?,
            false => merge::into_json(present, additions, clients::allows_comments(file))?,
        };
        let place = root.join(file);
        Ok(Self { path: place.display().to_string(), place, changed: text != present, text })
    }

    pub fn save(&self) -> Result<()> {
        if self.changed { self.replace().with_context(|| format!("Cannot write {}", self.path)) } else { Ok(()) }
    }

    /// Whole or not at all, through a link if it is one, and with the mode that it had.
    fn replace(&self) -> Result<()> {
        let path = fs::canonicalize(&self.place).or_else(|_| std::path::absolute(&self.place))?;
        let directory = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(directory)?;
        let mut file = tempfile::NamedTempFile::new_in(directory)?;
        file.write_all(self.text.as_bytes())?;
        let mode = fs::metadata(&path).map_or(Permissions::from_mode(0o644), |present| present.permissions());
        file.as_file().set_permissions(mode)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

fn read(place: &Path) -> Result<String> {
    match fs::read_to_string(place) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("Cannot read {}", place.display())),
    }
}
