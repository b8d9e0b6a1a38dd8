//! Counting what the hub has yet to answer, so that it can stop when that is nothing.
//!
//! actix's graceful stop cannot do it: it ends each idle worker at once, with the rooms and the writer that run there.

use std::{
    pin::Pin,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    task::{Context, Poll},
};

use actix_web::{
    body::{BodySize, BoxBody, MessageBody},
    dev::ServiceResponse,
    web::Bytes,
};

/// A longer body may be a file, which is read as it is sent.
const SHORT_BODY_BYTES: u64 = 64 * 1024;

static COUNT: AtomicUsize = AtomicUsize::new(0);

/// Whether any request, socket or stream is still open.
pub fn any_under_way() -> bool {
    COUNT.load(SeqCst) > 0
}

pub struct UnderWay(());

impl UnderWay {
    pub fn begin() -> Self {
        COUNT.fetch_add(1, SeqCst);
        Self(())
    }

    /// Ends now if the response is whole, and otherwise with its body.
    pub fn end_with(self, response: ServiceResponse) -> ServiceResponse {
        match response.response().body().size() {
            BodySize::None | BodySize::Sized(..=SHORT_BODY_BYTES) => response,
            _ => response.map_body(|_, body| Lasting { body, _under_way: self }.boxed()),
        }
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        COUNT.fetch_sub(1, SeqCst);
    }
}

struct Lasting {
    body: BoxBody,
    _under_way: UnderWay,
}

impl MessageBody for Lasting {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(mut self: Pin<&mut Self>, waker: &mut Context<'_>) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(waker)
    }
}
