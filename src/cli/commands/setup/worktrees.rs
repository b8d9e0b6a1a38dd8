//! The current directory, as each of its git repository's worktrees has it.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

pub struct Worktrees {
    pub here: PathBuf,
    /// In the main worktree, or in the repository itself if that is bare.
    pub main: PathBuf,
    /// Those that exist, but for `here`.
    pub others: Vec<PathBuf>,
}

impl Worktrees {
    /// Outside a repository, or without git, the directory stands alone.
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir().and_then(std::fs::canonicalize).context("Cannot tell this directory")?;
        let listed = list();
        let roots = listed.iter().map(|worktree| &worktree.root);
        // One worktree may lie within another.
        let within = roots.filter_map(|root| here.strip_prefix(root).ok()).min_by_key(|path| path.as_os_str().len());
        let Some(within) = within else { return Ok(Self { main: here.clone(), here, others: Vec::new() }) };
        let place = |worktree: &Worktree| PathBuf::from_iter(worktree.root.join(within).components());
        let checkouts = listed.iter().filter(|worktree| !worktree.is_bare).map(place);
        let others = checkouts.filter(|place| *place != here && place.is_dir()).collect();
        Ok(Self { main: place(&listed[0]), others, here })
    }
}

struct Worktree {
    root: PathBuf,
    is_bare: bool,
}

/// The main one first.
fn list() -> Vec<Worktree> {
    let output = Command::new("git").args(["worktree", "list", "--porcelain", "-z"]).output();
    let mut listed = Vec::<Worktree>::new();
    for field in output.map(|output| output.stdout).unwrap_or_default().split(|&byte| byte == 0) {
        if let Some(root) = field.strip_prefix(b"worktree ").map(|root| Path::new(OsStr::from_bytes(root))) {
            listed.push(Worktree { root: root.canonicalize().unwrap_or_else(|_| root.into()), is_bare: false });
        } else if let (b"bare", Some(last)) = (field, listed.last_mut()) {
            last.is_bare = true;
        }
    }
    listed
}
