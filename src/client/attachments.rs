//! Files of any allowed size, streamed.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use reqwest::{Body, Method, header};
use tokio::io::AsyncRead;
use tokio_util::io::ReaderStream;

use super::{CALL_TIMEOUT, Client, Error, succeed};
use crate::wire::{Download, Route, Upload, Uploaded};

/// A little longer than the hub allows.
const TRANSFER_TIMEOUT: Duration = Duration::from_mins(16);
const READ_BYTES: usize = 64 * 1024;

/// A file on its way from the hub.
pub struct IncomingFile {
    /// The uploader's choice: check it before using it as a path.
    pub name: String,
    /// How many bytes will come.
    pub size_bytes: u64,
    response: reqwest::Response,
}

impl Client {
    /// Uploads what `file` gives, in place of the request's `text` or `base64`.
    /// With `size_bytes`, which must be exact, a file that is too large is refused before it is sent.
    pub async fn upload(
        &self,
        request: &Upload,
        file: impl AsyncRead + Send + 'static,
        size_bytes: Option<u64>,
    ) -> Result<Uploaded, Error> {
        // The body is taken, so the fields go in the query, as a GET's do.
        let (path, _) = Route { method: "GET", ..Upload::RAW }.fill(Route::arguments(request));
        let body = Body::wrap_stream(ReaderStream::with_capacity(file, READ_BYTES));
        let mut request = self.request(Method::POST, &path).timeout(TRANSFER_TIMEOUT).body(body);
        if let Some(size_bytes) = size_bytes {
            request = request.header(header::CONTENT_LENGTH, size_bytes);
        }
        let reply = succeed(request).await?.bytes().await.map_err(Error::unreachable)?;
        serde_json::from_slice(&reply).map_err(Error::unreadable)
    }

    /// Starts a download. Without a `limit` it runs to the end of the file.
    pub async fn download(&self, request: &Download) -> Result<IncomingFile, Error> {
        let (path, _) = Download::RAW.fill(Route::arguments(request));
        let head = tokio::time::timeout(CALL_TIMEOUT, self.renewing(|| succeed(self.request(Method::GET, &path))));
        let response = head.await.map_err(Error::unreachable)??;
        let disposition = response.headers().get(header::CONTENT_DISPOSITION).and_then(|value| value.to_str().ok());
        let name = disposition.and_then(|value| value.rsplit_once("filename*=UTF-8''"));
        let name = name.map(|(_, name)| percent_decode_str(name).decode_utf8_lossy().into_owned());
        let (name, size_bytes) = name.zip(response.content_length()).ok_or_else(|| {
            Error::Invalid("the reply is not a Plenum hub's: it has no file name or no length".into())
        })?;
        Ok(IncomingFile { name, size_bytes, response })
    }
}

impl IncomingFile {
    /// The next bytes, or None once all have come. A download that breaks off is an error.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let chunk = tokio::time::timeout(CALL_TIMEOUT, self.response.chunk()).await.map_err(Error::unreachable)?;
        Ok(chunk.map_err(Error::unreachable)?.map(Vec::from))
    }
}
