//! Every scenario at a tiny size against the real hub. These assert on results, never on speed.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;

const HARNESS: &str = env!("CARGO_BIN_EXE_plenum-load");
const ONCE: &str = "--warm-up 0 --duration 1 --repeats 1";

fn hub_binary() -> PathBuf {
    // Cargo builds all of a workspace's programs into one directory before it runs any test.
    let hub = Path::new(HARNESS).with_file_name("plenum");
    assert!(hub.exists(), "{} is not built: run `cargo test --workspace`", hub.display());
    hub
}

fn harness(arguments: &str) -> Command {
    let mut command = Command::new(HARNESS);
    // Without it the harness takes the hub beside it, and builds nothing.
    command.args(arguments.split_whitespace()).env_remove("CARGO");
    command
}

struct Run {
    report: Value,
    charts: Vec<String>,
}

impl Run {
    /// It must succeed, and leave nothing behind but its charts.
    fn of(arguments: &str) -> Self {
        hub_binary();
        let (scratch, charts) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut command = harness(arguments);
        command.args(["--json", "--charts"]).arg(charts.path()).env("TMPDIR", scratch.path());
        let Output { status, stdout, stderr } = command.output().unwrap();
        assert!(status.success(), "{status}\n{}{}", String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
        let read = |entry: std::io::Result<fs::DirEntry>| fs::read_to_string(entry.unwrap().path()).unwrap();
        let charts: Vec<_> = charts.path().read_dir().unwrap().map(read).collect();
        assert!(charts.iter().all(|svg| svg.starts_with("<svg") && !svg.contains("NaN")), "{charts:?}");
        Self { report: serde_json::from_slice(&stdout).unwrap(), charts }
    }

    fn at(&self, pointer: &str) -> &Value {
        self.report.pointer(pointer).unwrap_or_else(|| panic!("no {pointer} in {:#}", self.report))
    }

    fn number(&self, pointer: &str) -> f64 {
        self.at(pointer).as_f64().unwrap_or_else(|| panic!("{pointer} is no number in {:#}", self.report))
    }

    fn count(&self, pointer: &str) -> u64 {
        self.number(pointer) as u64
    }

    /// What was never done is not listed.
    fn done(&self, figures: &str, op: &str) -> u64 {
        self.at(&format!("{figures}/done"))[op].as_u64().unwrap_or(0)
    }

    /// The log holds the set-up's event for each agent, the acknowledged writes, and nothing else.
    fn assert_log(&self, check: &str, agents: u64, writes: u64) {
        let counts = ["events", "acknowledged", "violations"].map(|name| self.count(&format!("{check}/{name}")));
        assert_eq!(counts, [agents + writes, agents + writes, 0], "{:#}", self.report);
    }
}

struct RunningHub {
    child: Child,
    url: String,
    data: tempfile::TempDir,
}

impl RunningHub {
    fn start() -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut command = Self::command("serve --listen 127.0.0.1:0 --rate-limit 0", data.path());
        let mut hub = Self {
            child: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
            url: String::new(),
            data,
        };
        let greeting = BufReader::new(hub.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        hub.url = greeting.split_once("listening on ").unwrap().1.to_owned();
        hub
    }

    fn command(arguments: &str, data: &Path) -> Command {
        let mut command = Command::new(hub_binary());
        command.args(arguments.split(' ')).arg("--data-dir").arg(data.join("data"));
        command.env_remove("DATABASE_URL").env_remove("PLENUM_DATABASE_URL");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&format!("{arguments} --url {}", self.url))
    }
}

impl Drop for RunningHub {
    fn drop(&mut self) {
        let _ = kill(Pid::from_raw(self.child.id().cast_signed()), Signal::SIGINT);
        let _ = self.child.wait();
    }
}

#[test]
fn every_kind_of_send_is_accounted_for() {
    let hub = RunningHub::start();
    for flags in ["--door http", "--door ws --keys --in-flight 24"] {
        let run = hub.run(&format!("sends {ONCE} --clients 6 --rooms 2 {flags}"));
        let (committed, held) = (run.done("/sends", "send"), run.done("/sends", "hold"));
        // Every client's first send has seen nothing, so each room commits one and holds the others.
        assert!(committed >= 2 && held >= 4, "{:#}", run.report);
        run.assert_log("/check", 6, committed);
        assert_eq!((run.count("/check/not_posted"), run.count("/sends/errors"), run.charts.len()), (held, 0, 1));
    }

    let run = hub.run(&format!("sends {ONCE} --clients 3 --rate 50"));
    assert_eq!(run.done("/sends", "send") + run.count("/sends/unsent"), 50);
    run.assert_log("/check", 3, run.done("/sends", "send"));

    let run = hub.run(&format!("contended {ONCE} --clients 4"));
    assert!(run.done("/one_room", "hold") >= 3 && run.done("/a_room_each", "hold") == 0, "{:#}", run.report);
    run.assert_log("/check", 8, run.done("/one_room", "send") + run.done("/a_room_each", "send"));

    let run = hub.run(&format!("overload {ONCE} --clients 2 --in-flight 2"));
    assert!((run.number("/intended_per_sec") - (2.0 * run.number("/peak/per_sec/median")).max(1.0)).abs() < 1e-6);
    run.assert_log("/check", 2, run.done("/peak", "send") + run.done("/overloaded", "send"));

    let database = RunningHub::command("admin database-url", hub.data.path()).output().unwrap().stdout;
    let database = String::from_utf8(database).unwrap();
    let run = hub.run(&format!("sustained {ONCE} --clients 2 --in-flight 4 --steps 1 --database-url {database}"));
    let trials = 0..run.at("/trials").as_array().unwrap().len();
    let any_kept_up = trials.clone().any(|trial| run.at(&format!("/trials/{trial}/kept_up")) == true);
    assert_eq!(run.number("/sustained_per_sec/median") > 0.0, any_kept_up);
    run.assert_log("/check", 2, trials.map(|trial| run.done(&format!("/trials/{trial}/sends"), "send")).sum());
}

#[test]
fn every_listener_and_poller_gets_what_was_sent() {
    let hub = RunningHub::start();
    let run = hub.run(&format!("fanout {ONCE} --sockets 7 --burst 3"));
    assert_eq!(run.done("/deliveries", "delivery"), 7 * (run.count("/check/events") - 8));
    assert_eq!((run.count("/deliveries/wrong"), run.count("/check/violations")), (0, 0));

    let run = hub.run(&format!("idle --agents 12 --settle 0 --hub-pid {}", hub.child.id()));
    assert_eq!((run.count("/delivered"), run.at("/memory").is_object()), (12, cfg!(target_os = "linux")));
    run.assert_log("/check", 12, 1);

    let run = hub.run(&format!("pollers {ONCE} --agents 20 --clients 2"));
    assert!(run.done("/polls", "inbox") > 0 && run.count("/polls/errors") == 0, "{:#}", run.report);
    run.assert_log("/check", 20, run.done("/polls", "send"));

    assert!(hub.run("wake --others 2 --wakes 3").number("/latency_millis/p50") > 0.0);

    let run = hub.run("mix --minutes 3 --minute-secs 1 --agents 20 --clients 2");
    let in_minute = |minute| ["send", "ask", "answer"].map(|op| run.done(&format!("/minutes/{minute}"), op));
    let writes = (0..3).flat_map(in_minute).sum();
    assert_eq!((run.count("/delivered"), run.count("/errors"), run.charts.len()), (writes, 0, 2), "{:#}", run.report);
    run.assert_log("/check", 20, writes);
}

#[test]
fn every_search_finds_what_was_sent() {
    let run = Run::of("search --messages 200 --queries 1");
    assert!(run.count("/results_checked") > 0 && run.at("/wrong").as_array().unwrap().is_empty(), "{:#}", run.report);
}

#[test]
fn a_start_and_a_restart_are_timed() {
    let run = Run::of("startup --repeats 1 --idle 0");
    assert!(run.number("/first_start_secs/median") > 0.0 && run.number("/restart_secs/median") > 0.0);
}

#[test]
fn every_ask_that_falls_due_is_returned_once() {
    assert_eq!(RunningHub::start().run("asks --rooms 2 --open 4 --due 6").count("/returned_once"), 6);
}

#[test]
fn a_hub_is_measured_at_both_sizes() {
    let run = Run::of(&format!("scale {ONCE} --agents 100 --events 300 --rate 60"));
    assert_eq!(["/tenth/events", "/full/events", "/full/agents"].map(|size| run.count(size)), [30, 300, 100]);
    assert!(run.number("/ratios/start-up") > 0.0);
    assert_eq!(run.count("/tenth/requests/errors") + run.count("/full/requests/errors"), 0);
    run.assert_log("/check", 110, 220 + run.done("/tenth/requests", "send") + run.done("/full/requests", "send"));
}

#[test]
fn each_row_is_compared_or_says_what_to_install() {
    let run = Run::of(&format!("compare {ONCE} --clients 2 --pipelines 2 --in-flight 8 --sockets 3 --burst 2"));
    let [rows, missing] = ["/rows", "/missing"].map(|list| run.at(list).as_array().unwrap());
    assert!(rows.len() >= 3 && rows.len() + missing.len() == 6, "{:#}", run.report);
    for row in rows {
        let figure = if row["row"] == "single" { "p50_millis" } else { "per_sec" };
        let [hub, peer] = ["hub", "peer"].map(|side| row[side][figure]["median"].as_f64().unwrap());
        assert!((row["ratio"].as_f64().unwrap() * peer / hub - 1.0).abs() < 1e-9, "{row:#}");
        assert!(row["check"]["violations"] == 0 && row["hub"]["errors"] == 0, "{row:#}");
        assert!(run.charts[0].contains(row["beside"].as_str().unwrap()));
    }
    missing.iter().for_each(|row| eprintln!("not compared: {}", row["advice"]));
}

#[test]
fn a_missing_peer_does_not_stop_the_rest() {
    let run = Run::of(&format!("compare {ONCE} --only ws,single --redis-server /nonexistent/redis-server"));
    assert!(run.at("/missing/0/advice").as_str().unwrap().contains("apt install redis-server"));
    assert_eq!(run.at("/rows/0/row"), "single");
}

#[test]
fn flags_that_do_not_fit_are_refused_with_the_fix() {
    for (arguments, fix) in [
        ("sends --in-flight 128", "add --door ws"),
        ("sends --door ws --in-flight 100", "give a multiple"),
        ("scale --agents 150", "a multiple of 100"),
        ("scale --events 10", "at least twice --agents"),
    ] {
        let output = harness(arguments).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(fix), "{output:?}");
    }
}

#[test]
fn a_bystander_is_served_beside_every_nuisance() {
    let run = Run::of("neighbour --size 4 --duration 1");
    let rounds = run.at("/rounds").as_array().unwrap();
    let is_served =
        |round: &&Value| round["bystander_millis"].is_object() && round["shed"] == 0 && round["errors"] == 0;
    assert_eq!(rounds.iter().filter(is_served).count(), 8, "{:#}", run.report);
    assert!(rounds.iter().any(|round| round["neighbour"]["done"].as_u64() > Some(0)), "{:#}", run.report);
}
