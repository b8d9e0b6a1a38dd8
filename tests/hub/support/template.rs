//! Making a cluster would be most of a test's time, so one is made for each build, and copied.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use tokio::{process::Command, sync::OnceCell};

use super::TestHub;

static TEMPLATE: OnceCell<Option<PathBuf>> = OnceCell::const_new();

/// Does nothing where the build directory is read-only: the hub then makes its own cluster.
pub async fn copy_to(data_dir: &Path) {
    if let Some(template) = TEMPLATE.get_or_init(find_or_make).await {
        fs::create_dir_all(data_dir.join("postgres")).unwrap();
        fs::write(data_dir.join("postgres/hub.lock"), "").unwrap();
        copy(template, &data_dir.join("postgres/data")).await;
    }
}

async fn find_or_make() -> Option<PathBuf> {
    let shelf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("clusters-{}", nix::unistd::geteuid()));
    let build = fs::metadata(env!("CARGO_BIN_EXE_plenum")).unwrap();
    let template = shelf.join(format!("{}-{}", build.mtime(), build.mtime_nsec()));
    fs::create_dir_all(&shelf).ok()?;
    // A runner may give each test a process of its own.
    let lock = fs::File::create(shelf.with_extension("lock")).ok()?;
    lock.lock().unwrap();
    if !template.exists() {
        fs::remove_dir_all(&shelf).and_then(|()| fs::create_dir(&shelf)).unwrap();
        let mut hub = TestHub::start_in(tempfile::tempdir().unwrap(), &[]).await;
        hub.stop();
        copy(&hub.data_dir().join("postgres/data"), &shelf.join("partial")).await;
        fs::rename(shelf.join("partial"), &template).unwrap();
    }
    Some(template)
}

async fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-Rp").args([from, to]).status().await.unwrap().success());
}
