//! Taking a file in, a chunk at a time.

use std::sync::{Arc, LazyLock};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT},
};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{
    labels,
    quota::Holdings,
    sql::{NewFile, StoredFile},
    transfers::Transfer,
};
use crate::{
    catalogue::{Access, Input, Shape},
    pipeline::Call,
    rules::Act,
    wire::*,
};

const CHUNK_BYTES: usize = 256 * 1024;

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Upload>);

pub async fn upload(call: Call, mut request: Upload) -> Result<Uploaded, Refusal> {
    let (bytes, presumed_type) = match (request.text.take(), request.base64.take()) {
        (Some(text), None) => (text.into_bytes(), Some("text/plain")),
        (text, Some(base64)) if text.as_ref().is_none_or(String::is_empty) => (decode(base64)?, None),
        (None, None) => return Err(Code::MissingField.because("`upload` needs the file, as `text` or as `base64`.")),
        _ => return Err(Code::BadInput.because("Give the file as `text` or as `base64`, not both.")),
    };
    request.media_type = request.media_type.or(presumed_type.map(Into::into));
    let mut intake = Intake::admit(&call, request, Some(bytes.len() as u64)).await?;
    intake.take(&bytes).await?;
    intake.finish().await
}

/// Either alphabet, with or without padding and line breaks.
fn decode(mut base64: String) -> Result<Vec<u8>, Refusal> {
    base64.retain(|c| !c.is_ascii_whitespace());
    let engine = if base64.contains(['-', '_']) { URL_SAFE_PAD_INDIFFERENT } else { STANDARD_PAD_INDIFFERENT };
    engine.decode(base64).map_err(|error| Code::BadInput.because(format!("`base64` cannot be decoded: {error}")))
}

/// An upload that is allowed and under way. If it is dropped unfinished, what it stored is deleted.
pub struct Intake {
    /// Kept until the clearing is done too, which bounds that work.
    transfer: Arc<Transfer>,
    room_name: String,
    /// Its size is that of the chunks so far.
    file: NewFile,
    hash: Sha256,
    chunk: Vec<u8>,
    /// What the same key uploaded before. The bytes are then only compared.
    earlier: Option<StoredFile>,
    needs_clearing: bool,
}

impl Intake {
    /// For a door that has the file as a stream. Call it before reading any of that.
    pub async fn start(mut call: Call, input: Input, declared_bytes: Option<u64>) -> Result<Self, Refusal> {
        call.admit(Access::Participant).await?;
        let request: Upload = SHAPE.read(input)?;
        if request.text.is_some() || request.base64.is_some() {
            let detail = format!("Here the body is the file. `text` and `base64` go to {}.", Upload::PATH);
            return Err(Code::BadInput.because(detail));
        }
        Self::admit(&call, request, declared_bytes).await
    }

    async fn admit(call: &Call, request: Upload, declared_bytes: Option<u64>) -> Result<Self, Refusal> {
        let declared_bytes = declared_bytes.unwrap_or(0);
        check_file_size(declared_bytes)?;
        let media_type = request.media_type.as_deref().and_then(labels::media_type);
        let attachment = Attachment {
            id: format!("f{}", Uuid::new_v4().simple()),
            name: labels::file_name(&request.name)?,
            size_bytes: 0,
            media_type: media_type.unwrap_or_else(|| "application/octet-stream".into()),
        };
        let room = call.room(&request.room).await?;
        let (outcome, room_name) = (call.consult(&room, Act::Peek).await?, room.name.name.clone());
        if outcome.standing != Some(Standing::Member) {
            let refusal = Code::NotAMember.because(format!("You are not a member of #{room_name}. Join it first."));
            return Err(refusal.offering(Action::new("join", "Join the room", &Join::new(room_name))));
        }
        let (transfer, ledger) = (Arc::new(Transfer::start(call)?), &call.hub.ledger);
        let file = NewFile { attachment, room: room.name.id, uploader: call.me()?.id, key: request.key };
        let earlier = ledger.file_by_key(&file).await?;
        let needs_clearing = earlier.is_none();
        if earlier.is_none() {
            if outcome.archived {
                return Err(Code::Archived.because(format!("#{room_name} is archived: it can only be read.")));
            }
            ledger.holdings(file.uploader).await?.check_space_for(declared_bytes as i64)?;
            call.hub.transfers.check_disk(declared_bytes)?;
            ledger.begin_file(&file).await?;
        }
        Ok(Self { transfer, room_name, file, hash: Sha256::new(), chunk: Vec::new(), earlier, needs_clearing })
    }

    pub async fn take(&mut self, mut bytes: &[u8]) -> Result<(), Refusal> {
        self.transfer.check().await?;
        check_file_size(self.file.attachment.size_bytes as u64 + (self.chunk.len() + bytes.len()) as u64)?;
        while !bytes.is_empty() {
            let (fits, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES - self.chunk.len()));
            self.chunk.extend_from_slice(fits);
            bytes = rest;
            if self.chunk.len() == CHUNK_BYTES {
                self.store_chunk().await?;
            }
        }
        Ok(())
    }

    async fn store_chunk(&mut self) -> Result<(), Refusal> {
        let Attachment { id, size_bytes, .. } = &mut self.file.attachment;
        if self.earlier.is_none() && !self.chunk.is_empty() {
            self.transfer.hub.transfers.check_disk(0)?;
            let add = self.transfer.hub.ledger.add_chunk(id, *size_bytes, &self.chunk);
            self.transfer.storing(self.chunk.len(), add).await?;
        }
        *size_bytes += self.chunk.len() as i64;
        self.hash.update(&self.chunk);
        self.chunk.clear();
        Ok(())
    }

    /// Returns once the file is durable.
    pub async fn finish(mut self) -> Result<Uploaded, Refusal> {
        self.store_chunk().await?;
        let (sha256, new) = (self.hash.finalize_reset(), &self.file.attachment);
        if self.earlier.is_none() {
            let allow = |held: Holdings| held.check_space_for(new.size_bytes);
            let finish = self.transfer.hub.ledger.finish_file(&self.file, &sha256, allow);
            self.earlier = self.transfer.queued(finish).await?;
            self.needs_clearing = self.earlier.is_some();
        }
        let attachment = match self.earlier.take() {
            None => new.clone(),
            Some(StoredFile { attachment: old, sha256: old_sha256, .. })
                if (&old.name, &old.media_type) == (&new.name, &new.media_type)
                    && old_sha256 == STANDARD.encode(sha256) =>
            {
                old
            }
            Some(_) => {
                let detail = "You already used this `key` in this room for another file or name. Use a new key.";
                return Err(Code::KeyReused.because(detail));
            }
        };
        let send = SendMessage::new(&self.room_name, "").attachments([attachment.id.clone()]);
        Ok(Uploaded { attachment, actions: vec![Action::new("send", "Post it: add `content`", &send)] })
    }
}

impl Drop for Intake {
    fn drop(&mut self) {
        // A hub that is stopping has no runtime. Then, or if this fails, the sweep does it.
        if let (true, Ok(runtime)) = (self.needs_clearing, tokio::runtime::Handle::try_current()) {
            let (transfer, id) = (self.transfer.clone(), self.file.attachment.id.clone());
            runtime.spawn(async move { transfer.queued(transfer.hub.ledger.abandon_file(&id)).await });
        }
    }
}

fn check_file_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > Attachment::MAX_BYTES as u64 {
        let detail = format!("A file is at most {} MiB. Compress or split it.", Attachment::MAX_BYTES >> 20);
        return Err(Code::TooLarge.because(detail));
    }
    Ok(())
}
