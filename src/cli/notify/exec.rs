//! A notice for the human's own command.

use std::{process::Stdio, time::Duration};

use serde_json::json;
use tokio::{io::AsyncWriteExt, process::Command};

use super::notice::Notice;
use crate::{family::Family, text};

const PATIENCE: Duration = Duration::from_secs(30);

pub async fn hand_over(command: &str, notice: &Notice) -> Result<(), String> {
    let family = Family::spawn(Command::new("sh").args(["-c", command]).stdin(Stdio::piped()));
    let mut family = family.map_err(|error| format!("cannot start the command ({error})"))?;
    let mut stdin = family.child.stdin.take().expect("it is piped");
    let run = async {
        // The command need not read it.
        let _ = stdin.write_all(text::json(&json!(notice)).as_bytes()).await;
        drop(stdin);
        family.child.wait().await
    };
    match tokio::time::timeout(PATIENCE, run).await {
        Ok(Ok(status)) if status.success() => Ok(()),
        Ok(Ok(status)) => Err(format!("the command failed ({status})")),
        Ok(Err(error)) => Err(format!("the command was lost ({error})")),
        Err(_) => Err(format!("the command timed out after {PATIENCE:?}")),
    }
}
