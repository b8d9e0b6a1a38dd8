//! `plenum admin redact`.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;

use super::database::Database;
use crate::{
    ledger::{Leak, Ledger, MIN_SECRET_BYTES},
    pipeline::credentials::let_hubs_notice,
    rules::names,
    serve::Storage,
    text,
    wire::Seq,
    writing::counted,
};

const MAX_SECRET_BYTES: usize = 64 << 10;
const MAX_LINES: usize = 200;
/// A [`Leak`] counts what these hold.
const COUNTED_TABLES: [&str; 5] = ["events", "rooms", "drafts", "attachments", "attachment_chunks"];

#[derive(clap::Args)]
#[group(skip)]
pub struct Redact {
    /// The room of the event
    #[arg(required_unless_present = "secret_file", requires = "seq")]
    room: Option<String>,
    /// The event whose texts and files go, with its corrections
    seq: Option<Seq>,
    /// Instead remove just the secrets in this file (- for stdin), one on each line, wherever they are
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
        match (secret, self.room.as_ref().zip(self.seq)) {
            (Some(secrets), _) => self.remove_secrets(&ledger, &secrets).await?,
            (None, Some((room, seq))) => self.remove(&ledger, &ledger.leak_in(room, seq).await?, &[]).await?,
            (None, None) => unreachable!("the arguments require one or the other"),
        }
        Ok(ExitCode::SUCCESS)
    }

    async fn remove(&self, ledger: &Ledger, leak: &Leak, other_tables: &[&str]) -> Result<()> {
        if !self.dry_run {
            ledger.redact(leak).await?;
            let_hubs_notice().await;
        }
        // A reader that has gone changes nothing about what was done.
        let _ = write!(
            std::io::stdout(),
            "{}",
            describe(leak, other_tables, if self.dry_run { "Would redact" } else { "Redacted" })
        );
        Ok(())
    }

    /// The file may be a list, or one secret of several lines, so both the whole and each line go.
    async fn remove_secrets(&self, ledger: &Ledger, file: &str) -> Result<()> {
        let lines = Vec::from_iter((1..).zip(file.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()));
        ensure!(lines.len() <= MAX_LINES, "give at most {MAX_LINES} lines at a time");
        let unix = file.trim().replace("\r\n", "\n");
        let wholes = [unix.replace('\n', "\r\n"), unix];
        // Tags are stored in lower case.
        let forms = |line: &str| {
            Vec::from_iter([line.to_owned(), names::key(line)].into_iter().filter(|it| it.len() >= MIN_SECRET_BYTES))
        };
        let sought = BTreeSet::from_iter(lines.iter().flat_map(|(_, line)| forms(line)).chain(wholes.clone()));
        let seen = ledger.look_for(&sought).await?;
        let mut missed = Vec::new();
        for (number, line) in lines {
            let own = forms(line);
            let mut is_settled = false;
            for form in if own.is_empty() { &wholes[..] } else { &own } {
                is_settled |= seen.secrets.contains(form) || ledger.has_redacted(form).await?;
            }
            match (is_settled, own.is_empty()) {
                (true, _) => {}
                (false, true) => missed.push(format!("line {number} is under {MIN_SECRET_BYTES} bytes")),
                (false, false) => missed.push(format!("line {number} was found nowhere")),
            }
        }
        let others = Vec::from_iter(seen.tables.iter().map(String::as_str).filter(|it| !COUNTED_TABLES.contains(it)));
        self.remove(ledger, &ledger.leak_of(seen.secrets).await?, &others).await?;
        if !self.dry_run {
            let tables = Vec::from_iter(ledger.look_for(&sought).await?.tables).join(", ");
            ensure!(
                tables.is_empty(),
                "a secret is still in these tables: {tables}. If it was written again meanwhile, run this again. \
                 The name of a room or a participant cannot be redacted"
            );
        }
        ensure!(
            missed.is_empty(),
            "{}, so nothing was removed for that. Give a secret just as it was written, or redact its event with ROOM SEQ",
            missed.join(" and ")
        );
        Ok(())
    }
}

fn describe(leak: &Leak, other_tables: &[&str], verb: &str) -> String {
    let events = leak.events.iter().map(|event| text::visible(&format!("#{} [{}]", event.room_name, event.seq)) + "\n");
    let counts = [(leak.events.len(), "event"), (leak.drafts.len(), "draft"), (leak.files.len(), "file")];
    let counts = counts.map(|(count, noun)| counted(count as i64, noun)).join(", ");
    let others =
        if other_tables.is_empty() { String::new() } else { format!(", and text in {}", other_tables.join(", ")) };
    format!("{}{verb} {counts}{others}.\n", events.collect::<String>())
}

fn read_secret(path: &Path) -> Result<String> {
    let mut secret = String::new();
    let mut read = |source: &mut dyn Read| source.take(MAX_SECRET_BYTES as u64 + 1).read_to_string(&mut secret);
    // The path stays unnamed, as someone may have given the secret itself in its place.
    let read = if path == "-" { read(&mut io::stdin()) } else { File::open(path).and_then(|mut file| read(&mut file)) };
    let read_bytes = read.context("cannot read --secret-file, which must be a file of text or - for stdin")?;
    let (secret, _) = UTF_8.decode_with_bom_removal(secret.as_bytes());
    ensure!(
        secret.trim().len() >= MIN_SECRET_BYTES && read_bytes <= MAX_SECRET_BYTES && !secret.contains('\0'),
        "the secret must be text of {MIN_SECRET_BYTES} to {MAX_SECRET_BYTES} bytes; \
         for any other, redact the whole event with ROOM SEQ"
    );
    Ok(secret.into_owned())
}
