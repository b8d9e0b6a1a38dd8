//! Input that a command was given and has no use for.

use std::{
    fs::{self, File},
    io::{self, IsTerminal, Read},
    os::{
        fd::AsFd,
        unix::fs::{FileTypeExt, MetadataExt},
    },
    sync::mpsc,
    time::Duration,
};

use crate::{
    failure::{Failure, Outcome},
    output,
};

/// `ssh` and the like leave a pipe open and silent, so the wait for its first byte must end.
const FIRST_BYTE_PATIENCE: Duration = Duration::from_millis(300);
const ADVICE: &str = "To post it, give `-` as the text. To pass it over, add </dev/null.";

/// Refuses input that is piped to this command alone. What the parent process reads too, as a `while read` loop
/// does, may be meant for others, so it is left where it is and only remarked on.
pub fn check_stdin_is_unused() -> Outcome<()> {
    let is_attached = std::env::args_os().any(|word| word.as_encoded_bytes().ends_with(b"/dev/stdin"));
    if is_attached || io::stdin().is_terminal() {
        return Ok(());
    }
    let Ok(stdin) = io::stdin().as_fd().try_clone_to_owned().map(File::from) else { return Ok(()) };
    let Ok(mine) = stdin.metadata() else { return Ok(()) };
    let parents = fs::metadata(format!("/proc/{}/fd/0", std::os::unix::process::parent_id()));
    let is_mine_alone = parents.is_ok_and(|parents| (parents.dev(), parents.ino()) != (mine.dev(), mine.ino()));
    let has_input = match is_mine_alone && mine.file_type().is_fifo() {
        true => brings_a_byte(stdin),
        false => Some(rustix::io::ioctl_fionread(&stdin).is_ok_and(|bytes| bytes > 0)),
    };
    match has_input {
        Some(false) => {}
        Some(true) if is_mine_alone => {
            return Err(Failure::usage(format!("Nothing was sent, as the input on stdin would be lost. {ADVICE}")));
        }
        _ => output::note(&format!("plenum: stdin is not read, and none of it is sent. {ADVICE}\n")),
    }
    Ok(())
}

/// None if the pipe is still open and silent.
fn brings_a_byte(mut pipe: File) -> Option<bool> {
    let (tell, told) = mpsc::channel();
    std::thread::spawn(move || tell.send(pipe.read_exact(&mut [0]).is_ok()));
    told.recv_timeout(FIRST_BYTE_PATIENCE).ok()
}
