//! Writing to streams that may have been closed.

use std::io::{self, ErrorKind, Write};

use crate::{
    failure::{Failure, Outcome},
    text,
};

/// False if nobody reads any more, which is the reader's choice and no fault.
pub fn print(text: &str) -> Outcome<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure::failed(format!("The hub answered, but its reply cannot be printed: {error}"))),
    }
}

/// To stderr, where a failure has nowhere left to be reported.
pub fn note(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// One line of a program that runs on.
pub fn log(line: &str) {
    note(&(text::visible(line) + "\n"));
}
