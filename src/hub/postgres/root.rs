//! Runs Postgres for a hub that is root.
//!
//! Postgres refuses root, yet the data directory and the binaries may lie below a directory that only root can enter.
//! So Postgres gets another user id while it keeps root's way through directories.

use std::ffi::CStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use nix::fcntl::{OFlag, open};
use nix::sched::{CloneFlags, unshare};
use nix::sys::stat::Mode;
use nix::unistd::{Gid, Uid, User, getegid, setgid, setgroups, setuid, write};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::{account::Account, binaries::Binaries, home::Home, log::printable};

#[derive(Clone, Copy)]
pub enum RunAs {
    /// A user namespace in which root goes by another id and has no capabilities. The files stay root's.
    Namespace { uid: Uid, gid: Gid },
    /// Really another user, keeping one capability that passes directories. For containers, which forbid namespaces.
    Capability { uid: Uid, gid: Gid, kept: CapabilitySet },
}

impl RunAs {
    /// The first way in which Postgres can really reach its binaries and its directory.
    pub fn choose(home: &Home, binaries: &Binaries) -> Result<RunAs> {
        // initdb insists on an id that has a name.
        let User { uid, gid, .. } = User::from_name("nobody").ok().flatten().context(
            "Postgres refuses to run as root and there is no user `nobody`; add it, or run the hub as an ordinary user",
        )?;
        let keeping = |kept| RunAs::Capability { uid, gid, kept };
        let mut failures = String::new();
        for (name, run_as) in [
            ("in a user namespace", RunAs::Namespace { uid, gid }),
            ("as nobody with CAP_DAC_READ_SEARCH", keeping(CapabilitySet::DAC_READ_SEARCH)),
            ("as nobody with CAP_DAC_OVERRIDE", keeping(CapabilitySet::DAC_OVERRIDE)),
        ] {
            match run_as.probe(home, binaries) {
                Ok(()) => return Ok(run_as),
                Err(error) => failures += &format!("\n  {name}: {error:#}"),
            }
        }
        bail!(
            "Postgres refuses to run as root, and this system allows no way to run it as another user:{failures}\n\
             Run the hub as an ordinary user, or pass --database-url."
        )
    }

    fn probe(self, home: &Home, binaries: &Binaries) -> Result<()> {
        if let RunAs::Capability { .. } = self {
            let needed = CapabilitySet::CHOWN | CapabilitySet::KILL | CapabilitySet::DAC_OVERRIDE;
            let held = thread::capabilities(None)?.effective;
            ensure!(held.contains(needed), "the hub needs CAP_CHOWN, CAP_KILL and CAP_DAC_OVERRIDE to manage it");
        }
        let mut command = Account::Other(self).command(Path::new("/bin/sh"));
        command.args(["-c", r#"cd "$1" && exec "$2" --version"#, "sh"]).arg(home.dir()).arg(binaries.postgres());
        let output = command.stdin(Stdio::null()).output()?;
        ensure!(output.status.success(), "{}", printable(&output.stderr));
        Ok(())
    }

    pub fn apply(self, command: &mut Command) {
        match self {
            RunAs::Namespace { uid, gid } => {
                let (uid_map, gid_map) = (format!("{uid} 0 1"), format!("{gid} {} 1", getegid()));
                // SAFETY: the closure only makes system calls; it neither allocates nor locks.
                unsafe { command.pre_exec(move || enter_namespace(&uid_map, &gid_map)) }
            }
            // SAFETY: as above.
            RunAs::Capability { uid, gid, kept } => unsafe { command.pre_exec(move || change_user(uid, gid, kept)) },
        };
    }
}

fn enter_namespace(uid_map: &str, gid_map: &str) -> io::Result<()> {
    let set = |path: &CStr, value: &str| write(open(path, OFlag::O_WRONLY, Mode::empty())?, value.as_bytes());
    unshare(CloneFlags::CLONE_NEWUSER)?;
    set(c"/proc/self/setgroups", "deny")?;
    set(c"/proc/self/uid_map", uid_map)?;
    set(c"/proc/self/gid_map", gid_map)?;
    Ok(thread::set_no_new_privs(true)?)
}

fn change_user(uid: Uid, gid: Gid, kept: CapabilitySet) -> io::Result<()> {
    // Without this bit access(2) ignores capabilities, and Postgres checks its own binaries with it. Setting the bit
    // takes CAP_SETPCAP; binaries that everyone can reach work without.
    let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP);
    thread::set_keep_capabilities(true)?;
    setgroups(&[])?;
    setgid(gid)?;
    setuid(uid)?;
    thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
    thread::configure_capability_in_ambient_set(kept, true)?;
    Ok(thread::set_no_new_privs(true)?)
}
