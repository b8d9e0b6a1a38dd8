//! What a text field may hold.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::{
    limits::{BLURB_BYTES, KEY_BYTES},
    writing::{check_content, check_size},
};

/// More than the receipt of the longest inbox reply takes.
const RECEIPT_BYTES: usize = 16 * 1024;
const DOCUMENT_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// A name, a topic or any other short text.
    #[default]
    Blurb,
    /// The same, but a list or an object can stand for it, as its JSON.
    FreeForm,
    /// A message, which cannot be blank.
    Content,
    Key,
    Receipt,
    /// A number of seconds, for which a span such as `2m` can stand.
    Span,
    Document,
    /// A document for which a list or an object can stand.
    FreeDocument,
    /// Bounded only by the whole input.
    File,
    /// The same, and a blank one is kept.
    FileText,
}

impl Limit {
    /// Checked before any room is looked up, so that the refusal cannot depend on whether a room exists.
    pub fn check(self, field: &str, text: &str) -> Result<(), Refusal> {
        match self {
            Limit::Blurb | Limit::FreeForm | Limit::Span => check_size(field, text, BLURB_BYTES),
            Limit::Content => check_content(text),
            Limit::Key => check_size(field, text, KEY_BYTES),
            Limit::Receipt => check_size(field, text, RECEIPT_BYTES),
            Limit::Document | Limit::FreeDocument => check_size(field, text, DOCUMENT_BYTES),
            Limit::File | Limit::FileText => Ok(()),
        }
    }

    pub fn takes_json(self) -> bool {
        matches!(self, Limit::FreeForm | Limit::FreeDocument)
    }
}
