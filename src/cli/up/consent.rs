//! `plenum.toml` can come from anyone, an agent too. Nothing runs until its owner has seen what would.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    command_line::quote,
    failure::{Failure, Outcome},
    output, store,
    team_file::{self, Member, TeamFile},
    terminal, text,
};

const FILE: &str = "accepted.json";
const CODE_CHARS: usize = 16;

#[derive(Default, Serialize, Deserialize)]
struct Accepted {
    /// The code of what was last accepted in each.
    directories: BTreeMap<String, String>,
}

/// All that the file decides.
fn summary(file: &TeamFile) -> Vec<String> {
    let member = |member: &Member| {
        let place = member
            .worktree
            .as_ref()
            .map_or("here".to_owned(), |path| format!("in the worktree {}", quote(&path.to_string_lossy())));
        let words = Vec::from_iter(file.arguments(member).iter().map(|word| quote(word)));
        format!("  {} runs {place}: plenum run {}", member.name, words.join(" "))
    };
    let mut lines = vec![format!(
        "{} has a team for #{} on {}:",
        team_file::NAME,
        file.room,
        file.hub.as_deref().unwrap_or("your hub")
    )];
    lines.extend(file.members.iter().map(member));
    lines.push(format!(
        "  They take work from each other, and from: {}",
        [&["you".to_owned()], &*file.from].concat().join(", ")
    ));
    lines.push(format!("  Their permissions are given by: {}", file.approver.as_deref().unwrap_or("you")));
    lines
}

fn code(file: &TeamFile) -> String {
    store::name_for(&format!("{:?}", summary(file)))[..CODE_CHARS].to_owned()
}

fn directory() -> String {
    std::env::current_dir().unwrap_or_default().to_string_lossy().into()
}

pub fn is_given(file: &TeamFile) -> bool {
    let accepted = store::home().and_then(|home| store::load::<Accepted>(&home.join(FILE)));
    accepted.is_ok_and(|accepted| accepted.directories.get(&directory()) == Some(&code(file)))
}

pub fn give(file: &TeamFile) -> Outcome<()> {
    store::update(&store::home()?.join(FILE), |accepted: &mut Accepted| {
        accepted.directories.insert(directory(), code(file));
        Ok(())
    })
}

/// `given` is the code that an earlier run printed.
pub async fn obtain(file: &TeamFile, given: Option<&str>) -> Outcome<()> {
    if is_given(file) {
        return Ok(());
    }
    if given.is_none_or(|given| given.trim() != code(file)) {
        output::note(&String::from_iter(summary(file).iter().map(|line| text::visible(line) + "\n")));
        output::note("They act with your rights, and their clients follow this checkout's settings, hooks too.\n");
        if !terminal::is_attended() || !terminal::confirm("Run them?").await? {
            let refusal = Failure::usage("Nothing was started, as this team is new here or has changed.");
            return Err(refusal.advising(
                "accept",
                code(file),
                format!("To accept it: plenum up --accept {}", code(file)),
            ));
        }
    }
    give(file)
}
