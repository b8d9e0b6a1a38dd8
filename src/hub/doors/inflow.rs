//! A socket's bytes as whole messages, within their bounds of size, time and memory.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use actix_http::ws::{CloseCode, CloseReason, Codec, Frame, Item, Parser, ProtocolError};
use actix_web::web::{self, Bytes, BytesMut};
use futures_util::{Stream, StreamExt};
use tokio::time::Sleep;
use tokio_util::codec::Decoder;

use super::budget::{Claim, REQUESTS, STEP_BYTES};
use crate::{catalogue::MAX_INPUT_BYTES, wire::CLOSE_RECONNECT};

/// The first byte of a close frame, and the most bytes that one has.
const CLOSE_FRAME: (u8, usize) = (0x88, 131);

pub enum Incoming {
    Request(Bytes),
    Ping(Bytes),
    Pong,
    /// The socket must close with this, whichever side wants it.
    Close(Option<CloseReason>),
}

pub struct Inflow {
    bytes: web::Payload,
    codec: Codec,
    undecoded: BytesMut,
    /// How long `undecoded` was after the last read.
    filled_bytes: usize,
    /// A message that is arriving in fragments.
    fragments: Vec<u8>,
    /// If that message is text, how much of it is known to be UTF-8.
    valid_bytes: Option<usize>,
    claim: Claim,
    patience: Duration,
    /// For the message that has begun to arrive.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Inflow {
    pub fn new(bytes: web::Payload, patience: Duration) -> Self {
        Self {
            bytes,
            codec: Codec::new().max_size(MAX_INPUT_BYTES),
            undecoded: BytesMut::new(),
            filled_bytes: 0,
            fragments: Vec::new(),
            valid_bytes: None,
            claim: Claim::on(&REQUESTS),
            patience,
            deadline: None,
        }
    }

    /// None until more bytes come.
    fn decode(&mut self) -> Result<Option<Incoming>, ProtocolError> {
        let incoming = loop {
            if self.next_is_close_with_invalid_reason() {
                break not_utf8();
            }
            match self.codec.decode(&mut self.undecoded)? {
                None => return Ok(None),
                Some(Frame::Text(bytes)) if str::from_utf8(&bytes).is_err() => break not_utf8(),
                Some(Frame::Text(bytes) | Frame::Binary(bytes)) => break Incoming::Request(bytes),
                Some(Frame::Ping(bytes)) => break Incoming::Ping(bytes),
                Some(Frame::Pong(_)) => break Incoming::Pong,
                Some(Frame::Close(reason)) => break Incoming::Close(reason),
                Some(Frame::Continuation(part)) => {
                    let (Item::FirstText(bytes) | Item::FirstBinary(bytes) | Item::Continue(bytes) | Item::Last(bytes)) =
                        &part;
                    if self.fragments.len() + bytes.len() > MAX_INPUT_BYTES {
                        return Err(ProtocolError::Overflow);
                    }
                    self.fragments.extend_from_slice(bytes);
                    if let Item::FirstText(_) | Item::FirstBinary(_) = part {
                        self.valid_bytes = matches!(part, Item::FirstText(_)).then_some(0);
                    }
                    let is_last = matches!(part, Item::Last(_));
                    if !self.fragments_are_valid(is_last) {
                        break not_utf8();
                    }
                    if is_last {
                        break Incoming::Request(std::mem::take(&mut self.fragments).into());
                    }
                }
            }
        };
        if self.fragments.is_empty() {
            self.deadline = None;
        }
        Ok(Some(incoming))
    }

    /// A character may be split between fragments, but not cut off by the last.
    fn fragments_are_valid(&mut self, is_last: bool) -> bool {
        let Some(valid_bytes) = &mut self.valid_bytes else { return true };
        match str::from_utf8(&self.fragments[*valid_bytes..]) {
            Ok(text) => *valid_bytes += text.len(),
            Err(error) if error.error_len().is_none() && !is_last => *valid_bytes += error.valid_up_to(),
            Err(_) => return false,
        }
        true
    }

    /// The codec refuses such a frame too, but does not say why.
    fn next_is_close_with_invalid_reason(&self) -> bool {
        let (first_byte, max_bytes) = CLOSE_FRAME;
        if self.undecoded.first() != Some(&first_byte) {
            return false;
        }
        let mut frame = BytesMut::from(&self.undecoded[..self.undecoded.len().min(max_bytes)]);
        let Ok(Some((_, _, Some(payload)))) = Parser::parse(&mut frame, true, max_bytes) else { return false };
        payload.get(2..).is_some_and(|reason| str::from_utf8(reason).is_err())
    }

    /// What has come of a message that is not yet whole.
    fn partial_bytes(&self) -> usize {
        self.undecoded.len() + self.fragments.len()
    }

    /// What is left of a buffer keeps all of it alive.
    fn shrink(&mut self) {
        if self.filled_bytes > STEP_BYTES.max(self.undecoded.len()) {
            (self.undecoded, self.filled_bytes) = (BytesMut::from(&self.undecoded[..]), self.undecoded.len());
        }
    }

    fn poll_deadline(&mut self, context: &mut Context) -> Poll<Incoming> {
        if self.partial_bytes() == 0 {
            return Poll::Pending;
        }
        let patience = self.patience;
        ready!(self.deadline.get_or_insert_with(|| Box::pin(tokio::time::sleep(patience))).as_mut().poll(context));
        Poll::Ready(close(CLOSE_RECONNECT, &format!("a message did not arrive within {patience:?}")))
    }
}

impl Stream for Inflow {
    type Item = Incoming;

    /// Reads only when it has no whole frame, so a client that writes faster than the hub works is held back by TCP.
    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Incoming>> {
        let incoming = loop {
            match self.decode() {
                Ok(Some(incoming)) => break incoming,
                Ok(None) => self.shrink(),
                Err(ProtocolError::Overflow) => {
                    break close(CloseCode::Size, &format!("a message is at most {MAX_INPUT_BYTES} bytes"));
                }
                Err(_) => break close(CloseCode::Protocol, "not a valid WebSocket frame"),
            }
            let partial_bytes = self.partial_bytes();
            if !self.claim.resize(partial_bytes) {
                break close(CLOSE_RECONNECT, "the hub has too many large requests in hand: retry shortly");
            }
            match self.bytes.poll_next_unpin(context) {
                Poll::Ready(Some(Ok(chunk))) => self.undecoded.extend_from_slice(&chunk),
                Poll::Ready(_) => return Poll::Ready(None),
                Poll::Pending => break ready!(self.poll_deadline(context)),
            }
            self.filled_bytes = self.undecoded.len();
        };
        Poll::Ready(Some(incoming))
    }
}

fn close(code: impl Into<CloseCode>, reason: &str) -> Incoming {
    Incoming::Close(Some((code.into(), reason).into()))
}

fn not_utf8() -> Incoming {
    close(CloseCode::Invalid, "text must be UTF-8")
}
