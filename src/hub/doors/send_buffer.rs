//! The bounded queue from a socket's tasks to its actor.

use std::{rc::Rc, sync::Arc, time::Duration};

use bytestring::ByteString;
// Unlike tokio's, it takes no memory until it is used.
use local_channel::mpsc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use super::budget::{Quota, REPLIES};
use crate::wire::Refusal;

const MAX_BYTES: usize = 512 * 1024;
/// Of frames that wait for space. One more closes the socket.
const MAX_WAITING_BYTES: usize = 16 << 20;
/// What replies that can be refused leave to those that cannot, such as their refusals.
const SPARE_BYTES: usize = 256 * 1024;

pub enum Outgoing {
    /// The permit frees the frame's space when the actor takes it.
    Text(ByteString, OwnedSemaphorePermit),
    Ping,
    /// The client has taken nothing for too long.
    Stalled,
    /// The hub stops, and all that it accepted is answered.
    Stopping,
    /// Its credential is no longer in force.
    Lapsed(Refusal),
}

pub struct SendBuffer {
    frames: mpsc::Sender<Outgoing>,
    space_bytes: Arc<Semaphore>,
    waiting: Rc<Quota>,
    stall: Duration,
    /// Ends all the socket's tasks.
    pub closed: CancellationToken,
}

impl SendBuffer {
    pub fn new(stall: Duration) -> (Self, mpsc::Receiver<Outgoing>) {
        let (frames, taken) = mpsc::channel();
        let space_bytes = Arc::new(Semaphore::new(MAX_BYTES));
        let waiting = Quota::new(&REPLIES, MAX_BYTES, MAX_WAITING_BYTES);
        (Self { frames, space_bytes, waiting, stall, closed: CancellationToken::new() }, taken)
    }

    /// Waits for space. If none comes, the socket is closed and nothing more goes out, so there is never a gap.
    pub async fn send(&self, text: impl Into<ByteString>) {
        let text = text.into();
        let bytes = text.len().min(MAX_BYTES) as u32;
        match self.space_bytes.clone().try_acquire_many_owned(bytes) {
            Ok(space) => drop(self.frames.send(Outgoing::Text(text, space))),
            Err(_) => Box::pin(self.send_when_there_is_space(text, bytes)).await,
        }
    }

    async fn send_when_there_is_space(&self, text: ByteString, bytes: u32) {
        let Some(_waiting) = self.waiting.take(text.len()) else { return self.close(Outgoing::Stalled) };
        let space = self.space_bytes.clone().acquire_many_owned(bytes);
        match tokio::time::timeout(self.stall, space).await {
            Ok(Ok(space)) => drop(self.frames.send(Outgoing::Text(text, space))),
            Ok(Err(_already_closed)) => {}
            Err(_elapsed) => {
                tracing::debug!("closing a stalled socket");
                self.close(Outgoing::Stalled);
            }
        }
    }

    /// Whether a frame of this size could be sent now, and leave space for those that must follow.
    pub fn could_hold(&self, bytes: usize) -> bool {
        self.has_space(bytes) || self.waiting.take(bytes + SPARE_BYTES).is_some()
    }

    /// Whether a frame of this size would be taken without a wait.
    pub fn has_space(&self, bytes: usize) -> bool {
        self.space_bytes.available_permits() >= bytes.min(MAX_BYTES)
    }

    pub fn close(&self, why: Outgoing) {
        self.space_bytes.close();
        self.closed.cancel();
        let _ = self.frames.send(why);
    }

    pub fn ping(&self) {
        if self.has_space(MAX_BYTES) {
            let _ = self.frames.send(Outgoing::Ping);
        }
    }
}
