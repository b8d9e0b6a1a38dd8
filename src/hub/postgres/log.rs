//! Keeps Postgres's output in a bounded file, and makes it fit to show.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// The log and one predecessor are kept, each up to this size.
const MAX_FILE_BYTES: u64 = 4 << 20;
const TAIL_BYTES: usize = 8 << 10;
const SHOWN_LINES: usize = 20;

/// Copies `output` to the log at `path` until it ends, and returns its last part.
pub fn record(mut output: impl Read, path: &Path) -> Vec<u8> {
    let mut buffer = [0; 4096];
    let mut tail = Vec::new();
    loop {
        let chunk = match output.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return tail,
            Ok(length) => &buffer[..length],
        };
        // Reading goes on even when the disk is full, or Postgres would block on the pipe.
        let _ = append(path, chunk);
        tail.extend_from_slice(chunk);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}

fn append(path: &Path, chunk: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|log| log.len() + chunk.len() as u64 > MAX_FILE_BYTES) {
        fs::rename(path, path.with_extension("log.1"))?;
    }
    File::options().append(true).create(true).mode(0o600).open(path)?.write_all(chunk)
}

/// The last lines of a program's output, without anything that a terminal would act on.
pub fn printable(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(&output[output.len().saturating_sub(TAIL_BYTES)..]);
    let lines: Vec<_> = text.trim().lines().map(|line| line.replace(char::is_control, " ")).collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_leaves_two_bounded_files_and_the_newest_output() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("postgres.log");
        let tail = record(io::repeat(b'x').take(3 * MAX_FILE_BYTES).chain(&b"the end"[..]), &path);

        assert_eq!(tail.len(), TAIL_BYTES);
        assert!(tail.ends_with(b"the end") && fs::read(&path).unwrap().ends_with(b"the end"));
        let sizes: Vec<_> = fs::read_dir(&dir).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).collect();
        assert!(sizes.len() == 2 && sizes.iter().all(|&size| size <= MAX_FILE_BYTES), "{sizes:?}");
    }

    #[test]
    fn shown_output_is_short_and_inert() {
        let shown = printable(format!("{}\x1b[2Jlast\n", "line\n".repeat(100)).as_bytes());
        assert_eq!(shown.lines().count(), SHOWN_LINES);
        assert!(shown.ends_with("line\n [2Jlast"));
    }
}
