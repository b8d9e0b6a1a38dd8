//! The one waiting hook of an identity. A client starts another after every turn, and the newest takes over.

use std::{os::unix::process::parent_id, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{commands::wait::lookout::Announced, profiles::Profile, store};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub struct Post {
    path: PathBuf,
    waiter: Uuid,
    parent: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    waiter: Uuid,
    announced: Announced,
}

impl Post {
    /// Also returns what earlier hooks have announced.
    pub fn take(profile: &Profile) -> Result<(Self, Announced)> {
        let id = Uuid::try_parse(profile.id.as_deref().unwrap_or_default()).context("The profile has no valid id")?;
        let path = store::home()?.join(format!("wakes/{id}.json"));
        let post = Self { path, waiter: Uuid::new_v4(), parent: parent_id() };
        let announced = store::update(&post.path, |record: &mut Record| {
            record.waiter = post.waiter;
            anyhow::Ok(record.announced.clone())
        })?;
        Ok((post, announced))
    }

    /// Ends when a newer hook has taken over, or the client has gone.
    pub async fn relieved(&self) {
        while store::load(&self.path).is_ok_and(|record| self.is_held(&record)) {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
    }

    /// False if the wake is no longer this hook's to make.
    pub fn announce(&self, announced: Announced) -> Result<bool> {
        store::update(&self.path, |record: &mut Record| {
            let is_held = self.is_held(record);
            if is_held {
                record.announced = announced;
            }
            Ok(is_held)
        })
    }

    fn is_held(&self, record: &Record) -> bool {
        record.waiter == self.waiter && parent_id() == self.parent
    }
}
