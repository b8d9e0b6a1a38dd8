//! Finding or building the `plenum` program.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tokio::process::Command;

#[derive(clap::Args)]
pub struct BinaryOption {
    /// The `plenum` program to start [default: built afresh under cargo, else the one beside this program]
    #[arg(long, value_name = "PATH")]
    hub_binary: Option<PathBuf>,
}

impl BinaryOption {
    pub async fn locate(&self) -> Result<PathBuf> {
        if let Some(path) = &self.hub_binary {
            return Ok(path.clone());
        }
        let harness = env::current_exe()?;
        match env::var_os("CARGO") {
            Some(cargo) => build(cargo, &harness).await,
            None => Ok(harness.with_file_name("plenum")),
        }
    }
}

/// Builds the hub in the profile that the harness was built in.
async fn build(cargo: OsString, harness: &Path) -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Artifact {
        executable: PathBuf,
    }
    let directory = harness.parent().and_then(Path::file_name).unwrap_or_default();
    let profile = if directory == "debug" { "dev".as_ref() } else { directory };
    let mut command = Command::new(cargo);
    // `--workspace` selects the features that the harness was built with, so no library is built twice.
    command.args(["build", "--workspace", "--bin", "plenum", "--message-format", "json-render-diagnostics"]);
    command.arg("--manifest-path").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    command.arg("--profile").arg(profile);
    // `cargo run` sets these, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    let cargo = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().context("cannot run cargo")?;
    let output = cargo.wait_with_output().await?;
    ensure!(output.status.success(), "cargo could not build the hub; --hub-binary takes one that is built");
    let mut lines = output.stdout.split(|&byte| byte == b'\n');
    let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    Ok(artifact.context("cargo did not say where the hub is; pass --hub-binary")?.executable)
}
