//! The profiles and key stores of every release still work. See `tests/backups/README.md`.

use std::{fs, path::Path};

use super::*;

async fn machine_of(release: &Path, name: &str, hub: &TestHub) -> Machine {
    let machine = Machine::new(&hub.url);
    Ran::of(Command::new("cp").arg("-R").arg(release.join(name)).arg(machine.home())).await.expect(0);
    Ran::of(machine.command(&format!("move {}", hub.url)).env_remove("PLENUM_HUB")).await.expect(0);
    machine
}

#[tokio::test]
async fn an_encrypted_chat_goes_on_where_each_release_left_it() {
    let shelf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/backups/homes");
    assert!(shelf.join("0.1.0").exists());
    let mut hub = TestHub::start().await;
    for release in fs::read_dir(shelf).unwrap().map(|entry| entry.unwrap().path()) {
        hub.restore(release.join("hub.sql.gz").to_str().unwrap(), &["--keep-numbers"]).await;
        let (ann, bob) = (machine_of(&release, "ann", &hub).await, machine_of(&release, "bob", &hub).await);
        let reads = async |machine: &Machine| {
            column(&machine.run("private read --json").await.expect(0).json()["messages"], "content")
        };
        assert!(ann.ok("private verify bob").await.contains("(verified)"));
        assert!(bob.ok("private verify ann").await.contains("(not verified)"));

        assert_eq!(reads(&ann).await, json!(["Unread at the upgrade"]));
        ann.ok("private send bob --choice send_as_is").await;
        assert_eq!(reads(&bob).await, json!(["Held at the upgrade"]));
        bob.ok("private send ann 'And after it'").await;
        assert_eq!(reads(&ann).await, json!(["And after it"]));

        // The device's secret still gets a token for the same identity.
        let id = User::profile(&ann)["id"].take();
        ann.ok("register ann").await;
        assert_has(&ann.run("me --json").await.expect(0).json(), json!({"name": "ann", "id": id}));
    }
}
