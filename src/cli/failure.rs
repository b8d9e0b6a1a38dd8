//! How a command ends: its exit code, and what it says when it fails.

use std::{process::ExitCode, time::Duration};

use serde_json::json;

use super::{Globals, command_line, output};
use crate::{client, text, wire::Problem};

/// Scripts depend on these numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Held = 3,
    Unreachable = 4,
    NothingCame = 5,
    BallReturned = 6,
    AskedBack = 7,
    ClosedUnanswered = 8,
    SomethingHangs = 9,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub type Outcome<T = Exit> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub problem: Box<Problem>,
    advice: Vec<Advice>,
}

/// A way on that only the command line knows of: a field for a script, and a sentence for a reader.
#[derive(Debug)]
struct Advice {
    field: &'static str,
    value: String,
    sentence: String,
}

impl Failure {
    pub fn usage(detail: impl Into<String>) -> Self {
        Self::local(Exit::Usage, 400, "usage", "Wrong use of the command", detail.into())
    }

    pub fn failed(detail: impl Into<String>) -> Self {
        Self::local(Exit::Failed, 500, "failed", "The command failed", detail.into())
    }

    pub fn not_a_member(detail: String) -> Self {
        Self::local(Exit::Failed, 403, "not_a_member", "Not a member", detail)
    }

    /// New text was not sent, as it would have taken the place of this held draft.
    pub fn draft_waiting(draft: &str, detail: String) -> Self {
        Self::local(Exit::Held, 409, "draft_waiting", "A held draft awaits your choice", detail).advising(
            "draft_id",
            draft,
            format!("Draft {draft} is still held."),
        )
    }

    pub fn timed_out(after: Duration) -> Self {
        let detail = format!(
            "The hub gave no answer in {} s. A write may have gone through: read before you repeat it.",
            after.as_secs()
        );
        Self::local(Exit::Unreachable, 503, "unreachable", "The hub is out of reach", detail)
    }

    /// What went wrong in a call to the hub at `address`.
    pub fn of_call(error: client::Error, address: &str) -> Self {
        let exit = if error.is_transient() { Exit::Unreachable } else { Exit::Failed };
        match error {
            client::Error::Refused(problem) => Self { exit, problem, advice: Vec::new() },
            client::Error::Invalid(fault) => Self::failed(format!("{address}: {fault}")),
            error @ client::Error::Untrusted(_) => {
                let detail = format!(
                    "{address}: {error}. Check the address, and the certificate's names and dates. For a private \
                     authority, add its certificate to the system's, or name that file in SSL_CERT_FILE."
                );
                Self::local(
                    Exit::Unreachable,
                    503,
                    "untrusted_certificate",
                    "The hub's certificate is not trusted",
                    detail,
                )
            }
            client::Error::Closed(crate::wire::CLOSE_UNAUTHORIZED, reason) => Self::failed(format!(
                "{address} closed the socket, as this token is no longer in force ({reason}). Run again with a new one."
            )),
            error => {
                let detail = format!("{address}: {error}. Is it running? `plenum serve` starts one.");
                Self::local(exit, 503, "unreachable", "The hub is out of reach", detail)
            }
        }
    }

    fn local(exit: Exit, status: u16, code: &str, title: &str, detail: String) -> Self {
        let (type_uri, title, code) = (format!("urn:plenum:problem:{code}"), title.into(), code.into());
        let problem = Problem {
            next_request: None,
            scopes_needed: Vec::new(),
            type_uri,
            title,
            status,
            code,
            detail,
            retry_after_secs: None,
            ask: None,
            lease: None,
            notes: None,
            resume_after: None,
            actions: Vec::new(),
        };
        Self { exit, problem: Box::new(problem), advice: Vec::new() }
    }

    pub fn advising(mut self, field: &'static str, value: impl Into<String>, sentence: String) -> Self {
        self.advice.push(Advice { field, value: value.into(), sentence });
        self
    }

    pub fn report(self, globals: &Globals) -> ExitCode {
        if globals.json {
            let mut document = json!(self.problem);
            if let Some(request) = &self.problem.next_request {
                document["next_request"] = json!(request);
            }
            for advice in &self.advice {
                document[advice.field] = advice.value.as_str().into();
            }
            if matches!(output::print(&text::json(&document)), Ok(true)) {
                return self.exit.into();
            }
        }
        let problem = text::problem(&self.problem, &|name, arguments| command_line::write(globals, name, arguments));
        let advice: String = self.advice.iter().map(|advice| text::visible(&advice.sentence) + "\n").collect();
        let next = self.problem.next_request.iter().map(|request| command_line::write_body(globals, &json!(request)));
        let next: String = next.map(|line| format!("next_request: {}\n", text::visible(&line))).collect();
        output::note(&format!("plenum: {problem}{next}{advice}"));
        self.exit.into()
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::failed(format!("{error:#}"))
    }
}
