//! Who Postgres's programs run as, and how they are tied to the hub.

use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result};
use nix::sys::signal::{SigHandler, Signal, signal};
use nix::unistd::{getegid, geteuid};

#[cfg(target_os = "linux")]
use super::root::RunAs;
use super::{binaries::Binaries, home::Home};

/// All that Postgres sees of the user's environment, so that no `PG*` or locale variable changes what it does.
const INHERITED_VARIABLES: [&str; 3] = ["PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];

#[derive(Clone, Copy)]
pub enum Account {
    /// The hub's own user.
    Same,
    /// The hub is root, which Postgres refuses to be.
    #[cfg(target_os = "linux")]
    Other(RunAs),
}

impl Account {
    #[cfg(target_os = "linux")]
    pub fn choose(home: &Home, binaries: &Binaries) -> Result<Account> {
        if geteuid().is_root() { RunAs::choose(home, binaries).map(Account::Other) } else { Ok(Account::Same) }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn choose(_: &Home, _: &Binaries) -> Result<Account> {
        anyhow::ensure!(
            !geteuid().is_root(),
            "Postgres refuses to run as root; run the hub as an ordinary user, or pass --database-url"
        );
        Ok(Account::Same)
    }

    /// A command that runs under this account, in a clean environment, and ends with the hub.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(INHERITED_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("LC_ALL", "C").env("TZ", "UTC").current_dir("/");
        // A terminal's Ctrl-C must not reach Postgres while the hub still has work for it.
        command.process_group(0);
        #[cfg(target_os = "linux")]
        if let Account::Other(run_as) = self {
            run_as.apply(&mut command);
        }
        end_with_hub(&mut command);
        command
    }

    /// Hands a tree to this account. Root's way of running Postgres may differ from one start to the next.
    pub fn take_ownership(self, dir: &Path) -> Result<()> {
        let (uid, gid) = match self {
            #[cfg(target_os = "linux")]
            Account::Other(RunAs::Capability { uid, gid, .. }) => (uid, gid),
            _ => (geteuid(), getegid()),
        };
        if fs::metadata(dir)?.uid() == uid.as_raw() {
            return Ok(());
        }
        dir.canonicalize()
            .and_then(|dir| chown_tree(&dir, uid.as_raw(), gid.as_raw()))
            .with_context(|| format!("cannot give {} to uid {uid}; change its owner with `chown -R`", dir.display()))
    }
}

/// Changes the top last, so that an interrupted change is taken up again.
fn chown_tree(path: &Path, uid: u32, gid: u32) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            chown_tree(&entry?.path(), uid, gid)?;
        }
    }
    lchown(path, Some(uid), Some(gid))
}

/// On Linux, has the child interrupted when the *thread* that spawns it ends, which is Postgres's fast shutdown.
/// A change of credentials clears the request, so this comes after any.
pub fn end_with_hub(command: &mut Command) {
    #[cfg(target_os = "linux")]
    let hub = nix::unistd::getpid();
    let prepare = move || {
        // SAFETY: the default action runs no code of ours. A shell's background jobs inherit SIGINT as ignored.
        unsafe { signal(Signal::SIGINT, SigHandler::SigDfl) }?;
        #[cfg(target_os = "linux")]
        {
            nix::sys::prctl::set_pdeathsig(Signal::SIGINT)?;
            if nix::unistd::getppid() != hub {
                return Err(nix::errno::Errno::ESRCH.into());
            }
        }
        Ok(())
    };
    // SAFETY: `prepare` only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(prepare) };
}
