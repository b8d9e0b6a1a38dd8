//! Uploading files, attaching them and downloading them.

mod download;

use std::{
    fs::File,
    io::{self, Cursor, IsTerminal, Read as _},
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    Globals, command_line,
    failure::{Exit, Failure, Outcome},
    output, retry,
    session::Session,
    text,
    wire::{Attachment, Upload, Uploaded},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Upload a file of up to 25 MiB. It is yours alone until you post it; `send --attach` does both
    Upload {
        room: String,
        /// `-` is stdin, which needs --name
        file: PathBuf,
        /// The name that others see [default: the file's]
        #[arg(long)]
        name: Option<String>,
        /// Such as image/png
        #[arg(long, value_name = "TYPE")]
        media_type: Option<String>,
        /// Repeating the command with the same key does it only once [default: made from the file]
        #[arg(long)]
        key: Option<String>,
    },
    /// Save an attached file
    Download(download::Options),
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        match self {
            Command::Upload { room, file, name, media_type, key } => {
                let name = name.map_or_else(|| name_of(&file), Ok)?;
                let uploaded =
                    upload(&session, Upload { media_type, key, ..Upload::new(room, name) }, read(&file)?).await?;
                output::print(&if globals.json { text::json(&json!(uploaded)) } else { describe(globals, &uploaded) })?;
                Ok(Exit::Done)
            }
            Command::Download(options) => options.run(&session).await,
        }
    }
}

/// The files of a command that posts.
#[derive(clap::Args)]
pub struct Files {
    /// Upload this file and attach it; may be repeated
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Attach a file that you have uploaded to the room; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    attachments: Vec<String>,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.attach.is_empty() && self.attachments.is_empty()
    }

    /// Uploads those that need it, and gives the request's `attachments`.
    pub async fn upload_to(self, session: &Session<'_>, room: &str) -> Outcome<Option<Vec<String>>> {
        let Self { attach, attachments: mut ids } = self;
        if attach.len() + ids.len() > Attachment::MAX_IN_A_MESSAGE {
            return Err(Failure::usage(format!("A message has at most {} files.", Attachment::MAX_IN_A_MESSAGE)));
        }
        for path in attach {
            ids.push(upload(session, Upload::new(room, name_of(&path)?), read(&path)?).await?.attachment.id);
        }
        Ok((!ids.is_empty()).then_some(ids))
    }
}

/// The same file gets the same key, and so the same id. That makes a repeated `send --key` the same request.
pub fn with_key(request: Upload, bytes: &[u8]) -> Upload {
    let labels = json!([request.name, request.media_type]).to_string();
    let of_file = || BASE64_URL_SAFE_NO_PAD.encode(Sha256::new().chain_update(labels).chain_update(bytes).finalize());
    Upload { key: Some(request.key.unwrap_or_else(of_file)), ..request }
}

async fn upload(session: &Session<'_>, request: Upload, bytes: Arc<[u8]>) -> Outcome<Uploaded> {
    let request = with_key(request, &bytes);
    session.check_is_not_sealed(&request).await?;
    let upload = || session.client.upload(&request, Cursor::new(bytes.clone()), Some(bytes.len() as u64));
    let attempt = async || session.client.renewing(&upload).await;
    retry::briefly(attempt).await.map_err(|error| session.explain(error))
}

pub fn name_of(path: &Path) -> Outcome<String> {
    let name = path.file_name().filter(|_| path != "-").map(|name| name.to_string_lossy().into_owned());
    name.ok_or_else(|| {
        Failure::usage(format!("{path:?} has no file name. Give one: plenum upload ROOM FILE --name NAME"))
    })
}

/// Read once, so that every attempt sends the same bytes, also of a pipe or of a log that is growing.
pub fn read(path: &Path) -> Outcome<Arc<[u8]>> {
    let unreadable = |error: io::Error| Failure::failed(format!("Cannot read {path:?}: {error}"));
    let source: Box<dyn io::Read> = match path == "-" {
        true if io::stdin().is_terminal() => return Err(Failure::usage("Name a file, or pipe it in.")),
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(unreadable)?),
    };
    let mut bytes = Vec::new();
    if source.take(Attachment::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?
        > Attachment::MAX_BYTES
    {
        return Err(Failure::failed(format!(
            "{path:?} is over {} MiB. Compress or split it.",
            Attachment::MAX_BYTES >> 20
        )));
    }
    Ok(bytes.into())
}

fn describe(globals: &Globals, Uploaded { attachment, actions }: &Uploaded) -> String {
    let Attachment { id, name, size_bytes, .. } = attachment;
    let mut lines = vec![format!("Uploaded {name:?} ({}) as {id}.", crate::writing::counted(*size_bytes, "byte"))];
    for action in actions {
        let Some((operation, mut arguments)) = action.operation() else { continue };
        if let Some(ids) = arguments.get_mut("attachments") {
            *ids = id.as_str().into();
        }
        lines.push(format!("{}: {}", action.about, command_line::write(globals, operation, arguments)));
    }
    lines.iter().map(|line| text::visible(line) + "\n").collect()
}
