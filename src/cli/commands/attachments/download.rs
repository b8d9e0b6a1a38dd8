//! Saving a file whose name and bytes someone else chose.

use std::{
    fs::{File, Permissions},
    io::{self, ErrorKind, IsTerminal, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use serde_json::json;

use crate::{
    client::IncomingFile,
    failure::{Exit, Failure, Outcome},
    output,
    session::Session,
    text,
    wire::Download,
};

#[derive(clap::Args)]
pub struct Options {
    attachment: String,
    /// Where to write it; `-` is stdout [default: a new file here, named as the attachment]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many bytes to skip
    #[arg(long, value_name = "BYTES")]
    offset: Option<i64>,
    /// How many bytes to read [default: all]
    #[arg(long, value_name = "BYTES")]
    limit: Option<i64>,
}

impl Options {
    pub async fn run(self, session: &Session<'_>) -> Outcome {
        let Self { attachment, output: chosen, offset, limit } = self;
        let started = session.client.download(&Download { attachment, offset, limit }).await;
        let mut file = started.map_err(|error| session.explain(error))?;
        let path = chosen.clone().unwrap_or_else(|| local_name(&file.name));
        if path == Path::new("-") {
            return pour(session, &mut file, &mut io::stdout(), &path).await.map(|()| Exit::Done);
        }
        match path.symlink_metadata() {
            Ok(_) if chosen.is_none() => {
                return Err(Failure::failed(format!("{path:?} exists already. Say where to write with -o FILE.")));
            }
            // A device, a pipe or a link is written to, not replaced. It may be stdout, so nothing is printed.
            Ok(existing) if !existing.is_file() => {
                let mut target = File::create(&path).map_err(|error| unwritable(&path, error))?;
                return pour(session, &mut file, &mut target, &path).await.map(|()| Exit::Done);
            }
            _ => save_whole(session, &mut file, &path, chosen.is_some()).await?,
        }
        let IncomingFile { name, size_bytes, .. } = file;
        output::print(&match session.globals.json {
            true => text::json(&json!({"name": name, "size_bytes": size_bytes, "file": path.to_string_lossy()})),
            false => format!("Saved {} as {path:?}.\n", crate::writing::counted(size_bytes as i64, "byte")),
        })?;
        Ok(Exit::Done)
    }
}

/// One path component that is no hidden file, such as `.envrc`, and that no shell expands to a flag.
fn local_name(name: &str) -> PathBuf {
    let name = name.replace(|c: char| matches!(c, '/' | '\\') || c.is_control(), "_");
    format!("{}{name}", if name.is_empty() || name.starts_with(['.', '-']) { "_" } else { "" }).into()
}

/// The file gets its name only once all of it has come.
async fn save_whole(session: &Session<'_>, file: &mut IncomingFile, path: &Path, may_replace: bool) -> Outcome<()> {
    let directory = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    // As a redirection would leave it: a replaced file keeps its mode, and the umask applies.
    let mode = path.metadata().map_or(Permissions::from_mode(0o666), |replaced| replaced.permissions());
    let partial = tempfile::Builder::new().prefix(".plenum-").permissions(mode).tempfile_in(directory);
    let mut partial = partial.map_err(|error| unwritable(path, error))?;
    pour(session, file, partial.as_file_mut(), path).await?;
    let saved = if may_replace { partial.persist(path) } else { partial.persist_noclobber(path) };
    saved.map(drop).map_err(|failure| unwritable(path, failure.error))
}

async fn pour(
    session: &Session<'_>,
    file: &mut IncomingFile,
    target: &mut (impl Write + IsTerminal),
    path: &Path,
) -> Outcome<()> {
    if target.is_terminal() {
        return Err(Failure::usage("A file's bytes could drive the terminal. Pipe them, or save them with -o FILE."));
    }
    while let Some(chunk) = file.chunk().await.map_err(|error| session.explain(error))? {
        match target.write_all(&chunk).and_then(|()| target.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            written => written.map_err(|error| unwritable(path, error))?,
        }
    }
    Ok(())
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::failed(format!("Cannot write {path:?}: {error}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_from_any_hub_stays_in_the_directory() {
        let cases =
            [("../a", "_.._a"), ("/etc/a", "_etc_a"), ("..", "_.."), ("-", "_-"), ("", "_"), ("茶\n.md", "茶_.md")];
        for (given, local) in cases {
            assert_eq!(super::local_name(given).to_str(), Some(local));
        }
    }
}
