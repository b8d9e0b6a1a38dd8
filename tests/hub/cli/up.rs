//! `plenum.toml` and `plenum up`, with plain commands for members. `tests/clients` runs it with real ones.

use std::fs;

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{run::until_gone, *};
use crate::support::{PASSWORD, eventually};

const TEAM: &str = r#"
room = "shop"

[[member]]
name = "echo"
role = "Repeats"
acp = false
command = ["sh", "-c", "echo $PPID > runner; grep -c 'your role: Repeats'"]
"#;

impl Machine {
    fn in_project(&self, line: &str) -> Command {
        let mut command = self.command(line);
        command.current_dir(self.directory.path());
        command
    }

    fn project_file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    async fn up(&self, flags: &str) -> Running {
        let mut child = self.in_project(&format!("up {flags}")).spawn().unwrap();
        Running { stdout: BufReader::new(child.stdout.take().unwrap()), child, out: String::new() }
    }
}

#[tokio::test]
async fn a_clone_runs_only_what_was_accepted_and_what_dies_comes_back() {
    let hub = TestHub::start().await;
    let (dana, machine) = (hub.human("dana").await, Machine::new(&hub.url));
    Ran::of(&mut machine.in_project("up")).await.complains(2, "no plenum.toml");
    fs::write(machine.project_file("plenum.toml"), TEAM).unwrap();
    let shown = Ran::of(&mut machine.in_project("up")).await.expect(2).err;
    assert!(shown.contains("echo $PPID > runner"), "{shown}");
    let accept = offered(&shown, "up").strip_prefix("up ").unwrap();

    // Neither the code for another text nor `team` accepts it.
    fs::write(machine.project_file("plenum.toml"), TEAM.replace("grep", "rm")).unwrap();
    Ran::of(&mut machine.in_project(&format!("up {accept}"))).await.complains(2, "Nothing was started");
    Ran::of(&mut machine.in_project("team extra:claude --room shop")).await.expect(0);
    Ran::of(&mut machine.in_project("up")).await.complains(2, "Nothing was started");

    fs::write(machine.project_file("plenum.toml"), TEAM).unwrap();
    let mut up = machine.up(accept).await;
    up.until("plenum login NAME").await;
    machine.pipe(PASSWORD.as_bytes(), "login dana").await.expect(0);
    up.until("/rooms/").await;
    let room = up.out.rsplit("/rooms/").next().unwrap().split('.').next().unwrap().to_owned();
    up.until("echo: idle").await;
    let runner_of_reply = async |count: usize| {
        dana.say(&room, "Hello").await;
        let replies = async || dana.messages(&room).await.iter().filter(|said| *said == "1").count();
        eventually("a reply", async || (replies().await == count).then_some(())).await;
        fs::read_to_string(machine.project_file("runner")).unwrap()
    };
    let signal = |pid: &str, signal| kill(Pid::from_raw(pid.trim().parse().unwrap()), signal).unwrap();
    signal(&runner_of_reply(1).await, Signal::SIGKILL);
    up.until("echo: died").await;
    let second = runner_of_reply(2).await;

    let mut client = machine.command("mcp --profile echo").stdin(Stdio::piped()).spawn().unwrap();
    up.until("echo: an interactive client has its seat").await;
    until_gone(&second).await;
    client.kill().await.unwrap();
    let third = runner_of_reply(3).await;

    // Even so, nothing is left.
    signal(&up.child.id().unwrap().to_string(), Signal::SIGKILL);
    until_gone(&third).await;
}

#[tokio::test]
async fn team_writes_the_file_and_keeps_what_was_written_in_it() {
    let hub = TestHub::start().await;
    let machine = Machine::new(&hub.url);
    let (file, team) = (machine.project_file("plenum.toml"), async |seats: &str| {
        Ran::of(&mut machine.in_project(&format!("team {seats}"))).await
    });
    team("planner:claude --room shop").await.expect(0);
    let edited =
        fs::read_to_string(&file).unwrap().replace("role = \"\"", "role = 'Plans' # Ours").replace('\n', "\r\n");
    fs::write(&file, format!("\u{FEFF}{edited}")).unwrap();
    team("planner:claude coder:codex --room shop").await.expect(0);
    let written = fs::read_to_string(&file).unwrap();
    assert!(
        written.contains(&edited) && written.ends_with("name = \"coder\"\r\nclient = \"codex\"\r\nrole = \"\"\r\n"),
        "{written}"
    );
    assert!(!written.contains("plenum_") && !written.contains(machine.directory.path().to_str().unwrap()), "{written}");
    assert!(team("other:claude --room side").await.expect(0).out.contains("was left as it is"));
    assert_eq!(fs::read_to_string(&file).unwrap(), written);

    for (from, to, complaint) in [
        ("role = 'Plans'", "roll = 'Plans'", "unknown field `roll`"),
        ("\"codex\"", "\"codx\"", "unknown variant `codx`"),
        ("\"1h\"", "\"soon\"", "`timeout` is \"soon\""),
        ("client = \"codex\"", "", "coder needs a `client` or a `command`"),
    ] {
        fs::write(&file, written.replace(from, to)).unwrap();
        Ran::of(&mut machine.in_project("up")).await.complains(1, complaint);
    }
}
