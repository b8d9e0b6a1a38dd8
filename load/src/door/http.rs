//! HTTP/1.1 on a kept-alive link.

use std::{io::Write, ops::Range};

use anyhow::{Context, Result};

use super::Link;

const MAX_HEADERS: usize = 32;

/// Ends a head from `Endpoint::push_head`, and adds the JSON that `write_body` gives.
pub fn push_body(out: &mut Vec<u8>, write_body: impl FnOnce(&mut Vec<u8>)) {
    // The length is filled in afterwards, and the spaces left before it are allowed.
    out.extend_from_slice(b"Content-Type: application/json\r\nContent-Length:       \r\n\r\n");
    let start = out.len();
    write_body(out);
    let (length, end) = (out.len() - start, start - "\r\n\r\n".len());
    let digits = length.max(1).ilog10() as usize + 1;
    let _ = write!(&mut out[end - digits..end], "{length}");
}

/// The status and body of the next response, if all of it has come.
pub fn take_response(link: &mut Link) -> Result<Option<(u16, &[u8])>> {
    Ok(parse(link.unread())?.map(|(status, body)| (status, &link.take(body.end)[body])))
}

/// The status and the place of the body, once all of the response is there.
fn parse(bytes: &[u8]) -> Result<Option<(u16, Range<usize>)>> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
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
