use std::fs;

use serde_json::json;

use super::*;

/// A checkout, with the program off PATH in a directory whose name needs quoting.
struct Project {
    machine: Machine,
    programs: TempDir,
}

impl Project {
    fn new(hub: &TestHub) -> Self {
        let programs = tempfile::Builder::new().prefix("it's a \"bin\"; ").tempdir_in(env!("CARGO_TARGET_TMPDIR"));
        let project = Self { machine: Machine::new(&hub.url), programs: programs.unwrap() };
        fs::hard_link(env!("CARGO_BIN_EXE_plenum"), project.programs.path().join("plenum")).unwrap();
        fs::create_dir(project.path("")).unwrap();
        project
    }

    fn path(&self, file: &str) -> PathBuf {
        self.machine.directory.path().join("my shop").join(file)
    }

    fn bare(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.path("")).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    async fn run(&self, line: &str) -> Ran {
        self.run_in("", line).await
    }

    async fn run_in(&self, directory: &str, line: &str) -> Ran {
        fs::create_dir_all(self.path(directory)).unwrap();
        let mut command = self.bare(self.programs.path().join("plenum"));
        command.current_dir(self.path(directory));
        command.env("PLENUM_HOME", self.machine.home()).env("PLENUM_HUB", &self.machine.hub);
        Ran::of(command.args(shlex::split(line).unwrap())).await
    }

    /// Runs a handler as a client does, with no variable but the launch line's.
    async fn hook(&self, handler: &Value, profile: Option<&str>) -> Ran {
        let mut shell = self.bare("/bin/sh");
        shell.args(["-c", handler["command"].as_str().unwrap()]).envs(profile.map(|name| ("PLENUM_PROFILE", name)));
        Ran::of(&mut shell).await
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.text(file)).unwrap()
    }
}

#[tokio::test]
async fn every_client_gets_its_brief_from_the_hook_as_written() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    let (grouped, context) = ("/hooks/SessionStart/0/hooks/0", "/hookSpecificOutput/additionalContext");
    for (client, servers, hooks, handler, context) in [
        ("claude", ".mcp.json", ".claude/settings.json", grouped, context),
        ("codex", ".codex/config.toml", ".codex/hooks.json", grouped, context),
        ("gemini", ".gemini/settings.json", ".gemini/settings.json", grouped, context),
        ("cursor", ".cursor/mcp.json", ".cursor/hooks.json", "/hooks/sessionStart/0", "/additional_context"),
    ] {
        assert!(project.run(&format!("setup {client}")).await.expect(0).out.contains("Next: run"));
        let written = project.text(servers) + &project.text(hooks);
        let profiles = project.machine.home().join("profiles.json");
        let profiles: Value = serde_json::from_slice(&fs::read(profiles).unwrap()).unwrap();
        let profile = profiles["profiles"].as_array().unwrap().last().unwrap();
        assert!(["token", "device_secret"].iter().all(|secret| !written.contains(profile[secret].as_str().unwrap())));

        // Where the variable is unset, a client may pass on the reference to it.
        for launched_as in [None, Some("$PLENUM_PROFILE")] {
            let reply = project.hook(project.json(hooks).pointer(handler).unwrap(), launched_as).await.expect(0).json();
            let brief = reply.pointer(context).unwrap().as_str().unwrap();
            assert!(brief.contains(&format!("{client}-my-shop")) && brief.contains("#general"), "{brief}");
        }
        assert!(!project.run(&format!("setup {client}")).await.expect(0).out.contains("Wrote"));
        assert_eq!(project.text(servers) + &project.text(hooks), written);
    }
}

#[tokio::test]
async fn what_a_project_already_has_stays() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    let theirs = json!({"hooks": [{"type": "command", "command": "make lint"}]});
    project.write(".claude/settings.json", &json!({"z": 1, "hooks": {"Stop": [theirs]}, "a": 2}).to_string());
    project.write(".mcp.json", "{\n\t\"mcpServers\": {\"other\": {\"command\": \"x\"}}\n}");
    project.run("setup claude --name first").await.expect(0);
    project.run("setup claude --name second --room a,b").await.expect(0);
    assert_eq!(project.run("setup claude --json").await.expect(0).json()["name"], "second");
    let settings = project.json(".claude/settings.json");
    assert_eq!(settings.as_object().unwrap().keys().collect::<Vec<_>>(), ["z", "hooks", "a", "permissions"]);
    assert_eq!((&settings["hooks"]["Stop"][0], settings["hooks"]["Stop"].as_array().unwrap().len()), (&theirs, 2));
    assert!(!settings.to_string().contains("=first"), "{settings}");
    assert!(project.text(".mcp.json").starts_with("{\n\t\"mcpServers\": {\n\t\t\"other\": {\"command\": \"x\"},"));

    let config = "# Ours\nmodel = 'x' # why\n\n[mcp_servers.plenum]\ncommand = 'old' # mine\nenv_vars = ['A']\n";
    project.write(".codex/config.toml", config);
    project.run("setup codex").await.expect(0);
    let config = project.text(".codex/config.toml");
    assert!(config.starts_with("# Ours\nmodel = 'x' # why\n") && !config.contains("'old'"), "{config}");
    assert!(config.contains(" # mine\nenv_vars = ['A', \"PLENUM_PROFILE\", \"PLENUM_ME\"]\n"), "{config}");
}

#[tokio::test]
async fn comments_line_ends_and_numbers_stay_as_written() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    let json = "\u{feff}{\r\n  // Ours\r\n  \"big\": 123456789012345678901234567890,\r\n  \"ratio\": 1.50";
    let toml = "# Ours\r\nmodel = 'x'\r\n";
    for (client, file, start, end) in
        [("gemini", ".gemini/settings.json", json, "\r\n}\r\n"), ("codex", ".codex/config.toml", toml, "")]
    {
        project.write(file, &format!("{start}{end}"));
        project.run(&format!("setup {client} --name own-{client}")).await.expect(0);
        let text = project.text(file);
        assert!(
            text.starts_with(start) && text.contains("plenum") && !text.replace("\r\n", "").contains('\n'),
            "{text:?}"
        );
        let again = project.run(&format!("setup {client}")).await.expect(0).out;
        assert!(again.starts_with(&format!("own-{client} is on")) && !again.contains("Wrote"), "{again}");
    }
}

#[tokio::test]
async fn only_the_daily_tools_need_no_permission() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    project.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(ls)"]}}"#);
    project.write(".codex/config.toml", "[mcp_servers.plenum.tools.ask]\napproval_mode = 'prompt'\n");
    project.run("team a:claude b:codex c:gemini").await.expect(0);
    let claude = project.json(".claude/settings.json")["permissions"]["allow"].to_string();
    let gemini = project.json(".gemini/settings.json")["tools"]["allowed"].to_string();
    let codex: toml_edit::DocumentMut = project.text(".codex/config.toml").parse().unwrap();
    let approval = |tool| codex["mcp_servers"]["plenum"]["tools"].get(tool)?["approval_mode"].as_str();
    for (tool, is_daily) in
        [("next", true), ("draft_revise", true), ("call", false), ("connect", false), ("download", false)]
    {
        assert_eq!(claude.contains(&format!("\"mcp__plenum__{tool}\"")), is_daily, "{claude}");
        assert_eq!(gemini.contains(&format!("\"mcp_plenum_{tool}\"")), is_daily, "{gemini}");
        assert_eq!(approval(tool), is_daily.then_some("approve"));
    }
    assert!(claude.starts_with("[\"Bash(ls)\",") && approval("ask") == Some("prompt"));
}

#[tokio::test]
async fn only_what_is_important_wakes_unless_told_otherwise() {
    let hub = TestHub::start().await;
    let (project, [bob]) = (Project::new(&hub), hub.room("general", ["bob"]).await);
    project.run("setup claude --name calm").await.expect(0);
    project.run("setup codex --name keen --wake everything").await.expect(0);
    project.run("team one:claude two:claude").await.expect(0);
    bob.say("general", "a remark").await;
    project.run("send my-shop-team 'a remark' --profile two").await.expect(0);
    for (profile, code) in [("calm", 5), ("keen", 0), ("one", 5)] {
        project.run(&format!("wait --timeout 0 --profile {profile}")).await.expect(code);
    }
    project.run("ask my-shop-team Anyone? --deadline 1h --profile two").await.expect(0);
    project.run("wait --timeout 0 --profile one").await.expect(0);
}

#[tokio::test]
async fn a_session_that_is_no_member_is_left_alone() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    project.run("team one:claude").await.expect(0);
    let mut printed = Vec::new();
    for groups in project.json(".claude/settings.json")["hooks"].as_object().unwrap().values() {
        for handler in groups[0]["hooks"].as_array().unwrap() {
            let ran = project.hook(handler, None).await.expect(0);
            printed.push(ran.out + &ran.err);
        }
    }
    let told: Value = serde_json::from_str(&printed.concat()).unwrap();
    assert!(told["systemMessage"].as_str().unwrap().contains("PLENUM_PROFILE=NAME"), "{told}");
}

#[tokio::test]
async fn a_team_is_the_same_in_every_worktree() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    let git = async |line: &str| Ran::of(project.bare("git").args(line.split(' '))).await.expect(0);
    git("init").await;
    git("-c user.name=a -c user.email=a@example.com commit --allow-empty -m Begin").await;
    git("worktree add ../early").await;
    project.run("team one:claude two:codex").await.expect(0);
    assert!(project.text("../early/.mcp.json").contains("=claude-early"));

    git("worktree add -b late within/early").await;
    let team = project.run_in("within/early", "team one:claude three:claude --json").await.expect(0).json();
    assert_eq!((&team["room"], &team["members"][0]["name"]), (&json!("my-shop-team"), &json!("one")));
    assert!(project.text("within/early/.mcp.json").contains("=claude-early-2"));
    let members = project.run("members my-shop-team --profile three --json").await.expect(0).json();
    assert_eq!(crate::support::column(&members["members"], "name").as_array().unwrap().len(), 3);

    // Codex takes its hooks from the main worktree.
    fs::remove_file(project.path(".codex/hooks.json")).unwrap();
    let alone = project.run_in("../early", "setup codex --json").await.expect(0).json();
    assert_eq!(alone["launch"], "PLENUM_PROFILE=codex-early codex --no-daemon");
    assert!(project.text(".codex/hooks.json").contains("=codex-my-shop"));
}

#[tokio::test]
async fn printing_and_refusals_register_and_write_nothing() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    assert!(project.run("setup claude --print").await.expect(0).out.contains("\"asyncRewake\": true"));
    for (client, file, text) in [
        ("claude", ".claude/settings.json", "{\"hooks\": {\"Stop\": 3}}"),
        ("gemini", ".gemini/settings.json", "{\"a\": 1,}"),
        ("claude", ".claude/settings.json", "{ // a comment\n}"),
        ("codex", ".codex/config.toml", "[oops"),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": {\"plenum\": {\"url\": \"x\"}}}"),
    ] {
        project.write(file, text);
        project.run(&format!("setup {client}")).await.complains(1, file);
        project.run(&format!("team one:{client}")).await.complains(1, file);
        assert_eq!(project.text(file), text);
    }
    project.run("setup claude --name 'a; b'").await.complains(2, "A name is");
    project.run("team bob:claude Bob:codex").await.complains(2, "twice");
    project.run("team bob:vim").await.complains(2, "the clients are");
    assert!(!project.path(".mcp.json").exists() && !project.machine.home().exists());
}

#[tokio::test]
async fn a_team_shares_a_private_room_and_each_is_woken_as_itself() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    project.run("setup claude --name solo").await.expect(0);
    let out = project.run("team planner:claude coder:claude reviewer:codex").await.expect(0).out;
    assert!(out.contains("  PLENUM_PROFILE=coder claude\n  PLENUM_PROFILE=reviewer codex --no-daemon\n"), "{out}");
    hub.agent("outsider").await.get("/v1/rooms/my-shop-team/events").await.expect(404);
    project.run("wait --timeout 0 --profile coder").await.expect(5);

    project.run("send my-shop-team '@coder @reviewer go' --profile planner").await.expect(0);
    let (claude, codex) = (project.json(".claude/settings.json"), project.json(".codex/hooks.json"));
    let stop = |settings: &Value| settings["hooks"]["Stop"][0]["hooks"][0].clone();
    assert!(project.hook(&stop(&claude), Some("coder")).await.expect(2).err.contains("1 item"));
    assert_eq!(project.hook(&stop(&codex), Some("reviewer")).await.expect(0).json()["decision"], "block");
    let plain = project.hook(&claude["hooks"]["SessionStart"][0]["hooks"][0], None).await.expect(0).out;
    assert!(plain.contains("solo") && !plain.contains("my-shop-team"), "{plain}");

    project.run("team tester:gemini coder:claude").await.expect(0);
    let members = project.run("members my-shop-team --profile tester --json").await.expect(0).json();
    assert_eq!(members["members"].as_array().unwrap().len(), 4);
    project.run("team solo:claude --room general").await.complains(1, "not a private room");
    project.run("team outsider:claude").await.complains(1, "Rename that member");
}

#[tokio::test]
async fn reusing_an_identity_that_is_in_use_warns() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    project.run("setup claude").await.expect(0);
    assert_eq!(project.run("setup claude").await.expect(0).err, "");
    let id = project.run("me --json").await.json()["id"].as_str().unwrap().to_owned();
    let claim = fs::File::open(project.machine.home().join(format!("claims/{id}.lock"))).unwrap();
    claim.lock_shared().unwrap();
    assert!(project.run("setup claude").await.expect(0).err.contains("already acts as profile \"claude-my-shop\""));
}

#[tokio::test]
async fn two_projects_share_an_identity_only_when_told_to() {
    let hub = TestHub::start().await;
    let project = Project::new(&hub);
    let json =
        async |directory: &str, line: &str| project.run_in(directory, &format!("{line} --json")).await.expect(0).json();
    for _ in 0..2 {
        assert_eq!(json("a/app", "setup claude").await["name"], "claude-app");
        assert_eq!(json("b/app", "setup claude").await["name"], "claude-app-2");
        for (directory, name, room) in [
            ("a/app", "planner", "app-team"),
            ("b/app", "planner-app", "app-team-2"),
            ("blog", "planner-blog", "blog-team"),
        ] {
            let team = json(directory, "team planner:claude").await;
            assert_eq!((&team["members"][0]["name"], &team["room"]), (&json!(name), &json!(room)));
            let rooms = json(directory, &format!("me --profile {name}")).await["rooms"].take();
            assert_eq!(crate::support::column(&rooms, "name"), json!([room]));
        }
    }
    project.write("copy/.claude/settings.json", &project.text("a/app/.claude/settings.json"));
    assert_eq!(json("copy", "setup claude").await["name"], "claude-copy");
    fs::rename(project.path("copy"), project.path("moved")).unwrap();
    assert_eq!(json("moved", "setup claude").await["name"], "claude-copy");
    project.run_in("c", "setup claude --name planner").await.complains(2, "--profile planner");
    assert!(project.run_in("c", "setup claude --profile planner").await.expect(0).out.contains("also the agent of"));

    // As 0.1.0 left a machine.
    fs::remove_file(project.machine.home().join("projects.json")).unwrap();
    assert_eq!(json("d/app", "team planner:claude").await["members"][0]["name"], "planner-app-2");
    assert_eq!(json("a/app", "team planner:claude").await["members"][0]["name"], "planner");
    assert_eq!(json("a/app", "setup claude").await["name"], "claude-app");
}

#[tokio::test]
async fn a_team_is_its_humans_and_a_second_machine_joins_it_with_one_code() {
    let hub = TestHub::start().await;
    let (early, project, second) = (Project::new(&hub), Project::new(&hub), Project::new(&hub));
    assert!(early.run("team scout:claude --room early").await.expect(0).out.contains("on signing up"));
    let (root, dana) = (hub.human("root").await, hub.human("dana").await);
    root.say("early", "Found it").await;

    project.machine.log_in("dana").await;
    let team = "team planner:claude coder:codex --room shop --json";
    assert_eq!(project.run(team).await.expect(0).json()["human"], "dana");
    let mine = dana.get("/v1/owner/agents").await.expect(200);
    crate::support::assert_has(
        &mine["agents"],
        json!([{"profile": {"name": "coder"}, "grant": null}, {"grant": null}]),
    );
    assert!(!root.connect(json!({"operation": "discover"})).await.data().to_string().contains("planner"));
    dana.in_room("shop", "rename", json!({"to": "store"})).await.expect(200);
    project.run("retire coder").await.expect(0);
    assert_eq!(project.run(team).await.expect(0).json()["room"], "store");

    let code = hub.admin(&["invite", "--rooms", "store", "--guest"]).await;
    let joined = second.run(&format!("setup claude --name remote --invite {code} --json")).await.expect(0).json();
    assert_eq!(joined["rooms"], json!(["store"]));
    let members = dana.get("/v1/rooms/store/members").await.expect(200);
    assert_eq!(crate::support::column(&members["members"], "name"), json!(["coder", "dana", "planner", "remote"]));
}
