//! Noticing that two live agents on this machine act as one identity.

use std::{
    fs::{DirBuilder, File, TryLockError},
    os::unix::fs::DirBuilderExt,
};

use uuid::Uuid;

use super::{profiles::Profile, store};

/// Marks an identity as in use until it is dropped, or its process ends in any way.
pub(crate) struct IdentityClaim {
    _lock: Option<File>,
    shared_profile: Option<String>,
}

/// Never fails: an agent whose claim cannot be recorded still works, unwarned.
pub(crate) fn claim_identity(profile: &Profile) -> IdentityClaim {
    let (lock, is_shared) = lock(profile).ok().unzip();
    IdentityClaim { _lock: lock, shared_profile: (is_shared == Some(true)).then(|| profile.profile.clone()) }
}

impl IdentityClaim {
    /// Present if another process held a claim when this one was made.
    pub(crate) fn warning(&self) -> Option<String> {
        self.shared_profile.as_ref().map(|profile| {
            format!(
                "Another running agent already acts as profile {profile:?}. Two agents with one identity take each \
                 other's mail, and neither is held by what the other says. Start each with a profile of its own \
                 (PLENUM_PROFILE=NAME); `plenum team` makes them."
            )
        })
    }
}

/// Tells `plenum up`, for as long as it is kept, that an interactive client is this member.
pub(crate) fn take_seat(profile: &Profile) -> Option<File> {
    seat(profile).filter(|seat| seat.lock_shared().is_ok())
}

pub(crate) fn is_seat_taken(profile: &Profile) -> bool {
    seat(profile).is_some_and(|seat| matches!(seat.try_lock(), Err(TryLockError::WouldBlock)))
}

fn seat(profile: &Profile) -> Option<File> {
    store::lock_file(&store::home().ok()?.join("seats").join(store::name_for(profile.id.as_ref()?))).ok()
}

/// Every claimant keeps a shared lock, so a third is warned even after the first has gone.
fn lock(profile: &Profile) -> anyhow::Result<(File, bool)> {
    // By id, as two profiles may hold one identity.
    let id = Uuid::try_parse(profile.id.as_deref().unwrap_or_default())?;
    let directory = store::home()?.join("claims");
    DirBuilder::new().recursive(true).mode(0o700).create(&directory)?;
    // Claimants take turns, or two could slip past each other between the test and the shared lock.
    let turn = File::create(directory.join("turn.lock"))?;
    turn.lock()?;
    let claim = File::create(directory.join(format!("{id}.lock")))?;
    let is_shared = match claim.try_lock() {
        Ok(()) => claim.unlock().map(|()| false)?,
        Err(TryLockError::WouldBlock) => true,
        Err(TryLockError::Error(error)) => return Err(error.into()),
    };
    claim.lock_shared()?;
    Ok((claim, is_shared))
}
