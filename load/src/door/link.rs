//! A connection with a buffer each way, shared by every protocol that is timed.

use std::{
    future::poll_fn,
    path::Path,
    pin::{Pin, pin},
    task::{Context, Poll, ready},
};

use anyhow::{Result, ensure};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite},
    net::{TcpStream, UnixStream},
};

const MIN_READ_BYTES: usize = 2048;
const AMPLE_READ_BYTES: usize = 64 * 1024;
const MAX_REPLY_BYTES: usize = 4 * 1024 * 1024;
const MAX_UNSENT_BYTES: usize = 256 * 1024;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

pub struct Link {
    stream: Box<dyn Stream>,
    /// Goes out in one write at the next `exchange`.
    pub unsent: Vec<u8>,
    input: Vec<u8>,
    taken: usize,
}

impl Link {
    pub async fn tcp(authority: &str) -> Result<Self> {
        let stream = TcpStream::connect(authority).await?;
        stream.set_nodelay(true)?;
        Ok(Self::over(stream))
    }

    pub async fn unix(path: &Path) -> Result<Self> {
        Ok(Self::over(UnixStream::connect(path).await?))
    }

    fn over(stream: impl Stream + 'static) -> Self {
        Self { stream: Box::new(stream), unsent: Vec::new(), input: Vec::new(), taken: 0 }
    }

    pub fn unread(&self) -> &[u8] {
        &self.input[self.taken..]
    }

    pub fn take(&mut self, bytes: usize) -> &[u8] {
        self.taken += bytes;
        &self.input[self.taken - bytes..self.taken]
    }

    pub fn is_full(&self) -> bool {
        self.unsent.len() >= MAX_UNSENT_BYTES
    }

    /// Writes and reads, until more has come or a full link has room again. Safe to cancel.
    pub async fn exchange(&mut self) -> Result<()> {
        self.input.drain(..std::mem::take(&mut self.taken));
        ensure!(self.input.len() <= MAX_REPLY_BYTES, "a reply is over {MAX_REPLY_BYTES} bytes");
        self.input.reserve(MIN_READ_BYTES);
        let was_full = self.is_full();
        poll_fn(|context| self.poll_exchange(context, was_full)).await
    }

    fn poll_exchange(&mut self, context: &mut Context, was_full: bool) -> Poll<Result<()>> {
        while !self.unsent.is_empty() {
            let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(context, &self.unsent) else { break };
            self.unsent.drain(..written?);
        }
        match pin!(self.stream.read_buf(&mut self.input)).poll(context)? {
            Poll::Pending if was_full && !self.is_full() => {}
            read => {
                if ready!(read) == 0 {
                    return Poll::Ready(Err(anyhow::anyhow!("the server closed the connection")));
                }
            }
        }
        // Only a busy link earns a large buffer.
        if self.input.len() == self.input.capacity() && self.input.len() < AMPLE_READ_BYTES {
            self.input.reserve(self.input.len());
        }
        Poll::Ready(Ok(()))
    }

    /// Exchanges until `parse` finds what it waits for.
    pub async fn until<T>(&mut self, mut parse: impl FnMut(&mut Link) -> Result<Option<T>>) -> Result<T> {
        loop {
            match parse(self)? {
                Some(found) => return Ok(found),
                None => self.exchange().await?,
            }
        }
    }
}
