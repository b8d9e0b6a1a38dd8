//! Files in a room.

use super::{Call, call::Target};
use crate::wire::{Attachment, Code, Refusal};

/// The uploads that a message names.
pub(super) async fn resolve(_: &Call, _: &Target, ids: Option<Vec<String>>) -> Result<Vec<Attachment>, Refusal> {
    match ids.unwrap_or_default().is_empty() {
        true => Ok(Vec::new()),
        false => Err(Code::BadInput.because("`attachments` names a file that was not uploaded.")),
    }
}
