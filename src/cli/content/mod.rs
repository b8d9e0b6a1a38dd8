//! A message's text, from an argument or stdin.

mod unread;

use std::io::{self, IsTerminal, Read, Write};

use encoding_rs::UTF_8;
pub use unread::check_stdin_is_unused;

use super::{
    command_line::quote,
    failure::{Exit, Failure, Outcome},
};

/// More than any hub takes, so that the limit which a user meets is the hub's.
const MAX_STDIN_BYTES: u64 = 1024 * 1024;

#[derive(clap::Args, Default)]
pub struct Content {
    /// Markdown; @name mentions a member. Read from stdin if it is `-`, or absent and stdin is no terminal
    #[arg(allow_hyphen_values = true, value_parser = free_text)]
    content: Option<String>,
}

impl Content {
    pub fn on_stdin() -> Self {
        Self { content: Some("-".into()) }
    }

    pub fn is_given(&self) -> bool {
        self.content.is_some()
    }

    /// Hands the text to `deliver`. If that fails, text from stdin is kept, as it may exist nowhere else.
    pub async fn deliver<T>(self, deliver: impl AsyncFnOnce(String) -> Outcome<T>) -> Outcome<T> {
        match self.content {
            Some(text) if text != "-" => {
                check_stdin_is_unused()?;
                // The refusal asks for the text again, and it may have come from `"$(…)"`.
                let unsent = |failure: Failure| {
                    if failure.exit == Exit::Held { keep(text.as_bytes(), failure) } else { failure }
                };
                deliver(text.clone()).await.map_err(unsent)
            }
            None if io::stdin().is_terminal() => Err(Failure::usage("Give the text as an argument, or pipe it in.")),
            _ => {
                let bytes = read_stdin()?;
                async { deliver(decode(&bytes)?).await }.await.map_err(|failure| keep(&bytes, failure))
            }
        }
    }
}

/// Content that may be left out, and so is never taken from stdin unasked.
#[derive(clap::Args)]
pub struct Remark {
    /// What to say with it, in Markdown. Read from stdin if it is `-`
    #[arg(value_name = "CONTENT", allow_hyphen_values = true, value_parser = free_text)]
    remark: Option<String>,
}

impl Remark {
    pub async fn deliver(self, deliver: impl AsyncFnOnce(Option<String>) -> Outcome) -> Outcome {
        match self.remark {
            None => {
                check_stdin_is_unused()?;
                deliver(None).await
            }
            content => Content { content }.deliver(async |text| deliver(Some(text)).await).await,
        }
    }
}

/// Parses an argument of free text. It may start with a dash, but what has the form of a flag was meant as one.
pub fn free_text(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").or(text.strip_prefix('-')).and_then(|flag| flag.split('=').next());
    let is_flag = name.is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    });
    match is_flag && std::env::args_os().take_while(|word| word != "--").any(|word| word == text) {
        true => Err("this command has no such flag. To read the text from stdin, give `-`. To use this word as the \
            text, put -- before it, or join it to its option with ="),
        false => Ok(text.to_owned()),
    }
}

fn read_stdin() -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_STDIN_BYTES + 1).read_to_end(&mut bytes);
    match read.map_err(|error| Failure::failed(format!("Cannot read stdin: {error}")))? as u64 {
        0 => Err(Failure::usage("There is no text: stdin is empty. Give it as an argument, or pipe it in.")),
        1..=MAX_STDIN_BYTES => Ok(bytes),
        _ => Err(Failure::failed("Nothing was sent or kept: stdin has over 1 MiB, and a message at most 256 KiB.")),
    }
}

fn decode(bytes: &[u8]) -> Outcome<String> {
    str::from_utf8(bytes).map_err(|error| Failure::failed(format!("stdin must be UTF-8 text: {error}")))?;
    let (text, _) = UTF_8.decode_with_bom_removal(bytes);
    Ok(text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(&text).to_owned())
}

fn keep(bytes: &[u8], failure: Failure) -> Failure {
    let save = || -> io::Result<String> {
        let mut file = tempfile::Builder::new().prefix("plenum-unsent-").suffix(".md").tempfile()?;
        file.write_all(bytes)?;
        Ok(file.keep()?.1.display().to_string())
    };
    match save() {
        Ok(path) => failure.advising("content_file", &path, format!("Your text is kept in {}", quote(&path))),
        Err(error) => {
            let text = String::from_utf8_lossy(bytes);
            failure.advising("content", &*text, format!("Your text could not be kept ({error}). It was: {text}"))
        }
    }
}
