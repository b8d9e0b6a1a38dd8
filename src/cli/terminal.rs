//! Asking whoever sits at the terminal.

use std::io::{self, IsTerminal};

use tokio::sync::oneshot;

use crate::{
    failure::{Failure, Outcome},
    output,
};

pub fn is_attended() -> bool {
    io::stdin().is_terminal()
}

pub async fn ask(question: &str) -> Outcome<String> {
    output::note(question);
    let line = apart(|| io::stdin().lines().next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into())));
    Ok(line.await?.trim().to_owned())
}

pub async fn ask_secret(question: String) -> Outcome<String> {
    apart(move || rpassword::prompt_password(question)).await
}

pub async fn confirm(question: &str) -> Outcome<bool> {
    Ok(["y", "yes"].contains(&ask(&format!("{question} [y/N] ")).await?.to_lowercase().as_str()))
}

/// Not on the runtime's own threads, as it would wait for the answer before it let the program end.
async fn apart(read: impl FnOnce() -> io::Result<String> + Send + 'static) -> Outcome<String> {
    let (sender, answer) = oneshot::channel();
    std::thread::spawn(|| sender.send(read()));
    let answer = answer.await.expect("the thread always sends");
    answer.map_err(|error| Failure::failed(format!("Cannot read the answer: {error}.")))
}
