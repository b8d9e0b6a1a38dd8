//! Sends over one kept-alive HTTP/1.1 connection.

use std::{io::Write, ops::Range};

use anyhow::{Context, Result, ensure};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::{Endpoint, MOST_REPLY_BYTES, READ_BUFFER_BYTES, Reply, Sent};

const MOST_HEADERS: usize = 32;

pub struct Http {
    stream: TcpStream,
    /// Every request, up to the value of its `Content-Length`.
    head: String,
    buffer: Vec<u8>,
}

impl Http {
    pub fn new(stream: TcpStream, Endpoint { authority, prefix, .. }: &Endpoint, token: &str, room: &str) -> Self {
        let head = format!(
            "POST {prefix}/v1/rooms/{room}/messages HTTP/1.1\r\nHost: {authority}\r\n\
             Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: "
        );
        Self { stream, head, buffer: Vec::with_capacity(READ_BUFFER_BYTES) }
    }

    pub async fn send(&mut self, fields: &str) -> Result<Reply> {
        self.buffer.clear();
        write!(self.buffer, "{}{}\r\n\r\n{{{fields}}}", self.head, fields.len() + "{}".len())?;
        self.stream.write_all(&self.buffer).await?;

        self.buffer.clear();
        let (status, body) = loop {
            ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "the hub closed the connection");
            ensure!(self.buffer.len() <= MOST_REPLY_BYTES, "a reply is over {MOST_REPLY_BYTES} bytes");
            if let Some(whole) = parse(&self.buffer)? {
                break whole;
            }
        };
        let body = &self.buffer[body];
        let unreadable = || format!("a {status} reply is not a Plenum hub's");
        match status {
            200..300 => serde_json::from_slice::<Sent>(body).with_context(unreadable)?.into_reply(),
            _ => Ok(Reply::Refused(serde_json::from_slice(body).with_context(unreadable)?)),
        }
    }
}

/// The status and the place of the body, once all of the response is there.
fn parse(bytes: &[u8]) -> Result<Option<(u16, Range<usize>)>> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(start) = response.parse(bytes)? else { return Ok(None) };
    let length = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
    let end = start.saturating_add(length.context("a reply has no Content-Length: go to the hub without a proxy")?);
    Ok(response.code.filter(|_| end <= bytes.len()).map(|status| (status, start..end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_response_counts_only_once_it_is_whole() {
        let response = b"HTTP/1.1 202 Accepted\r\nContent-Length: 4\r\n\r\nbody";
        for cut in 0..response.len() {
            assert_eq!(parse(&response[..cut]).unwrap(), None);
        }
        let (status, body) = parse(response).unwrap().unwrap();
        assert_eq!((status, &response[body]), (202, b"body".as_slice()));
        assert!(parse(b"HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n").is_err());
    }
}
