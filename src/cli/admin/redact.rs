//! `plenum admin redact`.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};

use super::database::Database;
use crate::{
    cli::output,
    ledger::{Leak, Ledger},
    rules::text::counted,
    serve::Storage,
    text,
    wire::Seq,
};

/// Anything shorter would also be found in innocent texts, and a redaction cannot be undone.
const LEAST_SECRET_BYTES: usize = 8;
const MOST_SECRET_BYTES: usize = 64 << 10;

#[derive(clap::Args)]
#[group(skip)]
pub struct Redact {
    /// The room of the event
    #[arg(required_unless_present = "secret_file", requires = "seq")]
    room: Option<String>,
    /// The event whose texts and files go, with its corrections
    seq: Option<Seq>,
    /// Instead remove just the secret in this file (- for stdin), from every event, draft and file that has it
    #[arg(long, value_name = "FILE", conflicts_with = "room")]
    secret_file: Option<PathBuf>,
    /// Only list what would be redacted
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    storage: Storage,
}

impl Redact {
    pub async fn run(self) -> Result<ExitCode> {
        let secret = self.secret_file.as_deref().map(read_secret).transpose()?;
        let database = Database::existing(&self.storage).await?;
        let ledger = Ledger::open(&database.url).await?;
        let leak = match (&secret, self.room.zip(self.seq)) {
            (Some(secret), _) => ledger.leak_of(secret).await?,
            (None, Some((room, seq))) => ledger.leak_in(&room, seq).await?,
            (None, None) => unreachable!("the arguments require one or the other"),
        };
        if !self.dry_run {
            ledger.redact(&leak).await?;
        }
        // A reader that has gone changes nothing about what was done.
        let _ = output::print(&describe(&leak, if self.dry_run { "Would redact" } else { "Redacted" }));
        let Some(secret) = secret.filter(|_| !self.dry_run) else { return Ok(ExitCode::SUCCESS) };
        let tables = ledger.tables_with(&secret).await?;
        ensure!(
            tables.is_empty(),
            "the secret is still in these tables: {}. For an event, a draft or a file, run this again. \
             Anything else must be changed by its author",
            tables.join(", ")
        );
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(leak: &Leak, verb: &str) -> String {
    let events = leak.events.iter().map(|event| text::visible(&format!("#{} [{}]", event.room_name, event.seq)) + "\n");
    let counts = [(leak.events.len(), "event"), (leak.drafts.len(), "draft"), (leak.files.len(), "file")];
    let counts = counts.map(|(count, noun)| counted(count as i64, noun)).join(", ");
    format!("{}{verb} {counts}.\n", events.collect::<String>())
}

fn read_secret(path: &Path) -> Result<String> {
    let mut secret = String::new();
    let mut read = |source: &mut dyn Read| source.take(MOST_SECRET_BYTES as u64 + 1).read_to_string(&mut secret);
    // The path stays unnamed, as someone may have given the secret itself in its place.
    let read = if path == "-" { read(&mut io::stdin()) } else { File::open(path).and_then(|mut file| read(&mut file)) };
    let read_bytes = read.context("cannot read --secret-file, which must be a file of text or - for stdin")?;
    let secret = secret.trim_start_matches('\u{FEFF}').trim();
    ensure!(
        secret.len() >= LEAST_SECRET_BYTES && read_bytes <= MOST_SECRET_BYTES && !secret.contains('\0'),
        "the secret must be text of {LEAST_SECRET_BYTES} to {MOST_SECRET_BYTES} bytes; \
         for any other, redact the whole event with ROOM SEQ"
    );
    Ok(secret.to_owned())
}
