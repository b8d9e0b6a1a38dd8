//! A project's settings files. All are worked out before any is written, so that a bad one changes nothing.

use std::{
    fs::{self, Permissions},
    io::{ErrorKind, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::merge::{self, Addition};

#[derive(Serialize)]
pub struct SettingsFile {
    pub path: &'static str,
    pub changed: bool,
    #[serde(skip)]
    pub text: String,
}

impl SettingsFile {
    /// The file as it will be, with what it has now.
    pub fn merged(path: &'static str, additions: &[Addition]) -> Result<Self> {
        let present = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("Cannot read {path}"))?,
        };
        Self::from_text(path, &present, additions).map_err(|fault| {
            anyhow!("Nothing was changed. Repair {path}, or add what `--print` shows yourself: {fault:#}")
        })
    }

    /// Our entries alone. What the file has now may be secret.
    pub fn excerpt(path: &'static str, additions: &[Addition]) -> Result<Self> {
        Self::from_text(path, "", additions)
    }

    fn from_text(path: &'static str, present: &str, additions: &[Addition]) -> Result<Self> {
        let add = if path.ends_with(".toml") { merge::into_toml } else { merge::into_json };
        let text = add(present, additions)?;
        Ok(Self { path, changed: text != present, text })
    }

    pub fn save(&self) -> Result<()> {
        if self.changed { self.replace().with_context(|| format!("Cannot write {}", self.path)) } else { Ok(()) }
    }

    /// Whole or not at all, through a link if it is one, and with the mode that it had.
    fn replace(&self) -> Result<()> {
        let path = fs::canonicalize(self.path).or_else(|_| std::path::absolute(self.path))?;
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
