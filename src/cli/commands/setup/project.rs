//! Which directory each profile was set up for, so that two projects share an identity only on purpose.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    commands::setup::{clients, merge, saved_profile},
    failure::{Failure, Outcome},
    hooks::AgentClient,
    names, store,
};

const FILE: &str = "projects.json";
/// Leaves room in a name for the client's.
const PROJECT_NAME_CHARS: usize = 40;
const MAX_NAMESAKES: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
struct Directories {
    /// By the key of a profile's name.
    profiles: BTreeMap<String, String>,
}

/// A directory that agents are set up for.
pub struct Project {
    directory: String,
    known: Directories,
}

impl Project {
    pub fn at(directory: &Path) -> Outcome<Self> {
        Ok(Self { directory: directory.to_string_lossy().into(), known: store::load(&store::home()?.join(FILE))? })
    }

    pub fn name(&self) -> String {
        let name = Path::new(&self.directory).file_name().unwrap_or_default().to_string_lossy();
        let words: Vec<&str> = name.split(|c| !names::is_name_char(c)).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").chars().take(PROJECT_NAME_CHARS).collect();
        names::validate(name.trim_matches(names::is_joiner)).unwrap_or_else(|_| "project".into())
    }

    pub fn has(&self, profile: &str) -> bool {
        self.known.profiles.get(&names::key(profile)) == Some(&self.directory)
    }

    /// The other directory that the profile was set up for.
    pub fn rival_for(&self, profile: &str) -> Option<&str> {
        self.known.profiles.get(&names::key(profile)).map(String::as_str).filter(|other| *other != self.directory)
    }

    /// The one that a client's settings here name, unless they were copied from a project that is still there.
    pub fn profile_in_settings(&self, client: AgentClient) -> Option<String> {
        let named = merge::default_profile(
            &std::fs::read_to_string(Path::new(&self.directory).join(clients::hooks_file(client))).ok()?,
        )?;
        self.rival_for(&named).is_none_or(|other| !Path::new(other).exists()).then_some(named)
    }

    /// Whom a client acts as here without PLENUM_PROFILE: as it was set up, or else after the directory.
    pub fn default_profile(&self, client: AgentClient) -> Outcome<String> {
        self.profile_in_settings(client)
            .map_or_else(|| self.own_name(&format!("{}-{}", client.word(), self.name())), Ok)
    }

    /// `stem`, or that with a number: the one that this project has, or else the first that no profile has.
    pub fn own_name(&self, stem: &str) -> Outcome<String> {
        if let Some(own) = numbered(stem).find(|name| self.has(name)) {
            return Ok(own);
        }
        for name in numbered(stem) {
            if self.rival_for(&name).is_none() && saved_profile(&name)?.is_none() {
                return Ok(name);
            }
        }
        Err(Failure::usage(format!("Too many profiles are named like {stem}. Pick another name.")))
    }

    /// Makes the profiles this project's, unless another set-up has taken one since [`Project::at`].
    pub fn claim<'a>(&self, profiles: impl IntoIterator<Item = &'a String>) -> Outcome<()> {
        store::update(&store::home()?.join(FILE), |now: &mut Directories| {
            for profile in profiles {
                let key = names::key(profile);
                let earlier = now.profiles.insert(key.clone(), self.directory.clone());
                if earlier.is_some_and(|it| it != self.directory && self.known.profiles.get(&key) != Some(&it)) {
                    return Err(Failure::failed(format!("Another project has just taken {profile}. Run this again.")));
                }
            }
            Ok(())
        })
    }
}

/// `stem`, `stem-2`, `stem-3` and so on.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()].into_iter().chain((2..=MAX_NAMESAKES).map(move |number| format!("{stem}-{number}")))
}
