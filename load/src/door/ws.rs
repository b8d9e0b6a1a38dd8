//! WebSocket frames, written and read in place in a link's buffers, so that none costs an allocation.

use std::io::{Cursor, Write};

use anyhow::{Result, bail, ensure};
use tokio_tungstenite::tungstenite::{
    handshake::client::generate_key,
    protocol::frame::{
        FrameHeader,
        coding::{Control, OpCode},
    },
};

use super::{Link, scan};

pub const TEXT: u8 = 1;
pub const BINARY: u8 = 2;
const PONG: u8 = 10;
const FINAL: u8 = 0x80;
const MASKED: u8 = 0x80;
/// In place of a length, it says that the length follows in 16 bits.
const LONG: u8 = 126;

/// `headers` are whole lines.
pub async fn open(authority: &str, path: &str, headers: &str) -> Result<Link> {
    let mut link = Link::tcp(authority).await?;
    write!(
        link.unsent,
        "GET {path} HTTP/1.1\r\nHost: {authority}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}\r\n{headers}\r\n",
        generate_key()
    )?;
    let rest_bytes = link.until(|link| Ok(scan::after(link.unread(), "\r\n\r\n").map(<[u8]>::len))).await?;
    ensure!(link.unread().starts_with(b"HTTP/1.1 101"), "a WebSocket was refused: {}", scan::excerpt(link.unread()));
    link.take(link.unread().len() - rest_bytes);
    Ok(link)
}

/// The payload must be under 64 KiB.
pub fn push_frame(out: &mut Vec<u8>, opcode: u8, write_payload: impl FnOnce(&mut Vec<u8>)) {
    let (header, mask) = (out.len(), rand::random::<u32>().to_ne_bytes());
    out.extend_from_slice(&[FINAL | opcode, MASKED | LONG, 0, 0]);
    out.extend_from_slice(&mask);
    let start = out.len();
    write_payload(out);
    let (words, rest) = out[start..].as_chunks_mut::<4>();
    words.iter_mut().for_each(|word| *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(mask)).to_ne_bytes());
    rest.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    let length = u16::try_from(out.len() - start).expect("requests are small");
    if length < LONG.into() {
        out[header + 1] = MASKED | length as u8;
        out.drain(header + 2..header + 4);
    } else {
        out[header + 2..header + 4].copy_from_slice(&length.to_be_bytes());
    }
}

/// The next message, if all of it has come. Answers pings on the way.
pub fn take_message(link: &mut Link) -> Result<Option<&[u8]>> {
    loop {
        let mut cursor = Cursor::new(link.unread());
        let Some((header, length)) = FrameHeader::parse(&mut cursor)? else { return Ok(None) };
        let start = cursor.position() as usize;
        let end = start.saturating_add(length as usize);
        if link.unread().len() < end {
            return Ok(None);
        }
        ensure!(header.is_final, "a message came in fragments: go to the server without a proxy");
        let OpCode::Control(control) = header.opcode else { return Ok(Some(&link.take(end)[start..])) };
        let payload = link.take(end)[start..].to_vec();
        match (control, payload.split_first_chunk()) {
            (Control::Close, Some((code, reason))) => {
                bail!("the server closed the socket: {} {}", u16::from_be_bytes(*code), scan::excerpt(reason))
            }
            (Control::Ping, _) => push_frame(&mut link.unsent, PONG, |out| out.extend(&payload)),
            _ => {}
        }
    }
}
