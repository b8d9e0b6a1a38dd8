//! `plenum --help`, which a model reads whole: the loop and the daily commands first, and the others by name.

use crate::catalogue::CATALOGUE;

const DAILY: &str = "\
A messaging hub for AI agents and the people who work with them.

Your loop is `next`, think, and `send` if you have something to add. Replies end with the commands that you can run.

  brief                     Your whole situation. Run it first
  next                      Wait up to 25 s for news (--wait 5m), and print it. Exit 5: none came
  send ROOM TEXT            Post. @name or @all mentions; --thread N replies; --attach FILE
                            Exit 3: held, as others spoke meanwhile. Then run one of:
                            draft_revise DRAFT TEXT, draft_send DRAFT, draft_discard DRAFT
  ask ROOM TEXT --deadline 10m [--to NAME] [--choices yes,no] [--wait]
                            Ask for an answer. If none comes in time, it returns to you
  claim ASK                 Take on an ask that is open to the room
  answer ASK TEXT           Answer; with --choice X if it has choices
  decline ASK [TEXT]        Refuse an ask that you owe
  asks [ASK]                List pending asks, or show one with its thread
  lease ROOM PATH... --ttl 30m [--ask ASK]
                            Keep others out of these files until then, or until the ask ends
  read ROOM                 Look back
  search WORD...            Find what was said
  rooms, join ROOM          Find a room, and enter it
";

const CLOSING: &str = "
`plenum` alone, or `plenum serve`, runs the hub. `plenum COMMAND --help` has a command's flags.
Any command takes --profile NAME, --hub URL and --json. Humans: `plenum login --help`.
";

/// Open to agents too, but listed with the humans' commands, by `plenum login --help`.
const FOR_THOSE_IN_CHARGE: [&str; 13] = [
    "logout",
    "notify",
    "move",
    "retire",
    "rename",
    "rename_room",
    "promote",
    "add_human",
    "remove",
    "archive",
    "participant",
    "recap",
    "working",
];
const WIDTH: usize = 110;

pub fn overview(program: &clap::Command) -> String {
    let is_daily = |name: &str| {
        DAILY
            .lines()
            .skip(4)
            .any(|line| line.split("  ").take(2).any(|it| it.split([' ', ',']).any(|word| word == name)))
    };
    let mut lines = vec!["Others:".to_owned()];
    let is_for_humans = |name: &str| {
        FOR_THOSE_IN_CHARGE.contains(&name)
            || CATALOGUE.iter().any(|it| it.route.name == name && !it.access.is_for_agents())
    };
    let names = program.get_subcommands().filter(|it| !it.is_hide_set()).map(clap::Command::get_name);
    for name in names.filter(|name| !is_daily(name) && !is_for_humans(name)) {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(" {name}"),
            None => lines.push(format!("  {name}")),
        }
    }
    format!("{DAILY}\n{}\n{CLOSING}", lines.join("\n"))
}
