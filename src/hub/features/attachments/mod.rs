//! Files in a room.

mod download;
mod labels;
pub mod quota;
pub mod sql;
mod transfers;
mod upload;

pub use download::{Outflow, download};
pub use transfers::Transfers;
pub use upload::{Intake, upload};

use crate::{
    pipeline::{Call, call::Target},
    rules::Act,
    wire::{Attachment, Code, Refusal},
    writing::quoted,
};

/// The uploads that a message names, in its order and each once.
pub(crate) async fn resolve(call: &Call, room: &Target, ids: Option<Vec<String>>) -> Result<Vec<Attachment>, Refusal> {
    let ids = ids.unwrap_or_default();
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    // First, as any other refusal would show that the room exists.
    call.consult(room, Act::Peek).await?;
    let mut distinct: Vec<String> = Vec::new();
    for id in ids.iter().map(|id| id.trim()) {
        if !distinct.iter().any(|earlier| earlier == id) {
            distinct.push(id.to_owned());
        }
        if distinct.len() > Attachment::MAX_IN_A_MESSAGE {
            let detail = format!("A message has at most {} `attachments`.", Attachment::MAX_IN_A_MESSAGE);
            return Err(Code::BadInput.because(detail));
        }
    }
    let own = call.hub.ledger.claim_files(room.name.id, call.me()?.id, &distinct).await?;
    let find = |id: &String| {
        own.iter().find(|file| file.attachment.id == *id).map(|file| file.attachment.clone()).ok_or_else(|| {
            Code::AttachmentNotFound.because(format!(
                "{} is not the id of a file that you uploaded to #{}. Upload it there; unposted, it is kept for a day.",
                quoted(id),
                room.name.name
            ))
        })
    };
    distinct.iter().map(find).collect()
}
