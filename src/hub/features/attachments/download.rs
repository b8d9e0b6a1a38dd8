//! Handing a file out, a chunk at a time.

use std::{ops::Range, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::transfers::Transfer;
use crate::{
    catalogue::{Access, Input, Shape},
    features::owners,
    pipeline::{Call, call::page_size},
    rules::{Act, MAIN_LINE},
    wire::*,
};

/// A part lands in a model's context.
const DEFAULT_PART_BYTES: i64 = 16 * 1024;
const MAX_PART_BYTES: i64 = 256 * 1024;

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Download>);

pub async fn download(call: Call, request: Download) -> Result<Downloaded, Refusal> {
    let limit = page_size(request.limit, DEFAULT_PART_BYTES, MAX_PART_BYTES)?;
    let mut outflow = Outflow::admit(&call, &request.clone().limit(limit)).await?;
    let (offset, mut bytes) = (outflow.left.start, Vec::new());
    while let Some(chunk) = outflow.next_chunk().await? {
        bytes.extend(chunk);
    }
    let attachment = outflow.attachment;
    let text = as_text(&bytes, outflow.left.end < attachment.size_bytes);
    let end = offset + text.map_or(bytes.len(), str::len) as i64;
    let more = end < attachment.size_bytes;
    Ok(Downloaded {
        attachment,
        offset,
        text: text.map(str::to_owned),
        base64: text.is_none().then(|| BASE64_STANDARD.encode(&bytes)),
        more,
        actions: more.then(|| Action::new("more", "Read on", &request.offset(end))).into_iter().collect(),
    })
}

/// Where the file goes on, a character that was cut in two is left for the next part.
fn as_text(bytes: &[u8], goes_on: bool) -> Option<&str> {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(cut) if goes_on && cut.error_len().is_none() && cut.valid_up_to() > 0 => {
            str::from_utf8(&bytes[..cut.valid_up_to()]).ok()?
        }
        Err(_) => return None,
    };
    (!text.contains('\0')).then_some(text)
}

/// A download that is allowed and under way.
pub struct Outflow {
    pub attachment: Attachment,
    transfer: Transfer,
    left: Range<i64>,
}

impl Outflow {
    /// For a door that can stream. Without a `limit` it runs to the end of the file.
    pub async fn start(mut call: Call, input: Input) -> Result<Self, Refusal> {
        call.admit(Access::Reader).await?;
        Self::admit(&call, &SHAPE.read(input)?).await
    }

    async fn admit(call: &Call, request: &Download) -> Result<Self, Refusal> {
        let caller = call.who.as_ref().map(|who| who.id);
        let file = call.hub.ledger.file(request.attachment.trim()).await?;
        let file = file.filter(|file| file.posted || Some(file.uploader) == caller).ok_or_else(not_found)?;
        let room = call.room_of(file.room, not_found).await?;
        if let Err(refusal) = call.consult(&room, Act::Look { thread: MAIN_LINE }).await {
            if !matches!(refusal.status, 403 | 404) {
                return Err(refusal);
            }
            if !owners::may_read_file(call, &room, &file.attachment.id).await? {
                return Err(not_found());
            }
        }

        let (offset, size_bytes) = (request.offset.unwrap_or(0), file.attachment.size_bytes);
        if offset > size_bytes {
            return Err(Code::BadInput.because(format!("`offset` is past the end: the file has {size_bytes} bytes.")));
        }
        let end = size_bytes.min(offset + request.limit.unwrap_or(size_bytes));
        Ok(Self { attachment: file.attachment, transfer: Transfer::start(call)?, left: offset..end })
    }

    pub fn bytes_left(&self) -> i64 {
        self.left.end - self.left.start
    }

    pub async fn next_chunk(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if self.left.is_empty() {
            return Ok(None);
        }
        self.transfer.check().await?;
        let read = self.transfer.hub.ledger.read_chunk(&self.attachment.id, self.left.start, self.bytes_left());
        let chunk = self.transfer.queued(read).await?.filter(|chunk| !chunk.is_empty()).ok_or_else(not_found)?;
        self.left.start += chunk.len() as i64;
        Ok(Some(chunk))
    }
}

/// The same for a file that is private to others as for one that does not exist.
fn not_found() -> Refusal {
    Code::AttachmentNotFound.because("There is no attachment with that id that you can read.")
}
