//! An ntfy server: publishing to one topic, and listening on another for the buttons that were pressed.

use std::{error::Error, io, time::Duration};

use futures_util::{Stream, StreamExt, TryStreamExt};
use serde::Deserialize;
use serde_json::json;
use tokio_util::{
    codec::{FramedRead, LinesCodec},
    io::StreamReader,
};

use super::{buttons::Button, notice::Notice, settings::Topics};
use crate::{
    failure::{Failure, Outcome},
    writing::excerpt,
};

pub const MAX_BUTTONS: usize = 3;
/// A longer one would be turned into a file.
const MESSAGE_BYTES: usize = 3000;
const MAX_LINE_BYTES: usize = 64 * 1024;
const PUBLISH_PATIENCE: Duration = Duration::from_secs(20);
/// The server sends a keepalive every 45 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);

pub struct Ntfy<'a> {
    http: reqwest::Client,
    topics: &'a Topics,
}

#[derive(Deserialize)]
struct Published {
    message: String,
}

impl<'a> Ntfy<'a> {
    pub fn new(topics: &'a Topics) -> Outcome<Self> {
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).read_timeout(LONGEST_SILENCE);
        Ok(Self { http: http.build().map_err(|error| Failure::failed(error.to_string()))?, topics })
    }

    pub async fn publish(&self, notice: &Notice, buttons: &[Button]) -> Result<(), String> {
        let Topics { server, notices, replies } = self.topics;
        let url = format!("{server}/{replies}");
        let action =
            |it: &Button| json!({"action": "http", "label": it.choice, "url": url, "body": it.token, "clear": true});
        let mut message = excerpt(&notice.message, MESSAGE_BYTES);
        if notice.choices.len() > buttons.len() {
            message += "\nThe page has more choices.";
        }
        let body = json!({
            "topic": notices, "title": notice.title, "message": message, "click": notice.link,
            "priority": if buttons.is_empty() { 3 } else { 4 }, "actions": Vec::from_iter(buttons.iter().map(action)),
        });
        self.send(self.http.post(format!("{server}/")).body(body.to_string()).timeout(PUBLISH_PATIENCE)).await.map(drop)
    }

    /// From the oldest that the server has kept, so that none is lost while nobody listens.
    pub async fn replies(&self) -> Result<impl Stream<Item = String>, String> {
        let Topics { server, replies, .. } = self.topics;
        let response = self.send(self.http.get(format!("{server}/{replies}/json?since=all"))).await?;
        let bytes = StreamReader::new(response.bytes_stream().map_err(io::Error::other));
        let lines = FramedRead::new(bytes, LinesCodec::new_with_max_length(MAX_LINE_BYTES));
        Ok(lines.filter_map(async |line| Some(serde_json::from_str::<Published>(&line.ok()?).ok()?.message)))
    }

    /// Without the address, which has the topic in it.
    async fn send(&self, request: reqwest::RequestBuilder) -> Result<reqwest::Response, String> {
        let server = &self.topics.server;
        let response = request.send().await.map_err(|error| {
            let error = error.without_url();
            let cause = std::iter::successors(Some(&error as &dyn Error), |&it| it.source()).last();
            format!("cannot reach {server} ({})", cause.unwrap_or(&error))
        })?;
        match response.status() {
            status if status.is_success() => Ok(response),
            status => Err(format!("{server} answered {status}")),
        }
    }
}
