//! Files, from one directory to another.

use std::fs;

use super::*;

async fn run_in(machine: &Machine, directory: &TempDir, line: &str) -> Ran {
    Ran::of(machine.command(line).current_dir(directory)).await
}

fn first_id(sent: &Value) -> &str {
    sent["event"]["attachments"][0]["id"].as_str().unwrap()
}

#[tokio::test]
async fn a_send_attaches_files_and_can_be_repeated() {
    let hub = TestHub::start().await;
    let (machine, _) = Machine::in_general(&hub).await;
    let [here, there] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(here.path().join("茶.bin"), [0, 255, 27]).unwrap();
    fs::write(here.path().join("b.txt"), "b").unwrap();
    let line = "send general look --attach 茶.bin --attach b.txt --key k --json";
    let sent = run_in(&machine, &here, line).await.expect(0).json();
    assert_eq!(sent["event"]["attachments"][1]["name"], "b.txt");
    assert_eq!(run_in(&machine, &here, line).await.expect(0).json()["event"], sent["event"]);

    let saved = run_in(&machine, &there, &format!("download {}", first_id(&sent))).await.expect(0);
    assert_eq!(saved.out, "Saved 3 bytes as \"茶.bin\".\n");
    assert_eq!(fs::read(there.path().join("茶.bin")).unwrap(), [0, 255, 27]);

    run_in(&machine, &here, "send general look --attach absent").await.complains(1, "Cannot read \"absent\"");
    fs::File::create(here.path().join("large")).unwrap().set_len((25 << 20) + 1).unwrap();
    run_in(&machine, &here, "upload general large").await.complains(1, "over 25 MiB");
    machine.pipe(b"x", "upload general -").await.complains(2, "--name");
}

#[tokio::test]
async fn a_download_writes_only_where_it_is_safe_or_told() {
    let hub = TestHub::start().await;
    let (machine, _) = Machine::in_general(&hub).await;
    let here = tempfile::tempdir().unwrap();
    let uploaded = machine.pipe(b"theirs", "upload general - --name ../.envrc").await.expect(0).out;
    let send = offered(&uploaded, "send").replace("<content>", "look --json");
    let download = format!("download {}", first_id(&machine.run(&send).await.expect(0).json()));

    let local = here.path().join("_.envrc");
    assert_eq!(run_in(&machine, &here, &format!("{download} --json")).await.expect(0).json()["file"], "_.envrc");
    fs::write(&local, "mine").unwrap();
    run_in(&machine, &here, &download).await.complains(1, "exists already");
    assert_eq!(fs::read(&local).unwrap(), b"mine");
    run_in(&machine, &here, &format!("{download} -o _.envrc")).await.expect(0);
    assert_eq!(fs::read(&local).unwrap(), b"theirs");
    run_in(&machine, &here, "download f0 -o other").await.complains(1, "attachment_not_found");
    assert_eq!(fs::read_dir(&here).unwrap().count(), 1);

    assert_eq!(machine.ok(&format!("{download} -o -")).await, "theirs");
    assert_eq!(machine.ok(&format!("{download} -o - --offset 1 --limit 2")).await, "he");
    if cfg!(target_os = "linux") {
        let terminal = fs::File::options().read(true).write(true).open("/dev/ptmx").unwrap();
        Ran::of(machine.command(&format!("{download} -o -")).stdout(terminal)).await.complains(2, "terminal");
    }
}
