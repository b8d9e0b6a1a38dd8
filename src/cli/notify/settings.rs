//! How one human is to be reached, and `plenum notify setup`, which saves it.

use std::path::PathBuf;

use qrcode::{QrCode, render::unicode::Dense1x2};
use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{notice::Notice, ntfy::Ntfy};
use crate::{
    failure::{Exit, Failure, Outcome},
    names, output, store, terminal, text,
};

pub const PUBLIC_SERVER: &str = "https://ntfy.sh";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub channel: Option<Channel>,
    pub with_text: bool,
    /// The hub's address as a phone knows it.
    pub link: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Ntfy(Topics),
    Exec(String),
}

/// Their names are the only secret.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Topics {
    pub server: String,
    pub notices: String,
    pub replies: String,
}

impl Settings {
    fn path(human_id: &str) -> Outcome<PathBuf> {
        Ok(store::home()?.join(format!("notify/{}.json", store::name_for(human_id))))
    }

    pub fn load(human_id: &str) -> Outcome<Self> {
        Ok(store::load(&Self::path(human_id)?)?)
    }

    pub fn save(&self, human_id: &str) -> Outcome<()> {
        Ok(store::Locked::open(Self::path(human_id)?)?.save(self)?)
    }
}

#[derive(clap::Args, Default)]
pub struct Flags {
    /// In place of ntfy, run this with `sh -c` for each notice, which it gets as JSON on stdin
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
    /// Let the notices have what was written. Without it they have only names, and no buttons
    #[arg(long)]
    with_text: bool,
    /// The address at which your phone reaches the hub, for the links [default: the profile's]
    #[arg(long, value_name = "URL", value_parser = address)]
    link: Option<String>,
}

impl Flags {
    pub fn over(&self, saved: Settings) -> Settings {
        // Leave to send text to one place is none to send it to another.
        let with_text = self.with_text || (saved.with_text && self.exec.is_none());
        let channel = self.exec.clone().map(Channel::Exec).or(saved.channel);
        Settings { channel, with_text, link: self.link.clone().or(saved.link) }
    }
}

#[derive(clap::Args, Default)]
pub struct SetUp {
    /// An ntfy server that lets anyone use topics that start with `plenum-` [default: https://ntfy.sh]
    #[arg(long, value_name = "URL", value_parser = address, conflicts_with = "exec")]
    server: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

impl SetUp {
    pub async fn run(self, human_id: &str, as_json: bool) -> Outcome {
        let mut settings = self.flags.over(Settings::default());
        if settings.channel.is_some() {
            settings.save(human_id)?;
            let saved = "Saved. `plenum notify` and `plenum up` now run that command for each notice.\n";
            output::print(&if as_json { text::json(&json!(settings)) } else { saved.to_owned() })?;
            return Ok(Exit::Done);
        }
        let server = self.server.unwrap_or_else(|| PUBLIC_SERVER.to_owned());
        if !settings.with_text && terminal::is_attended() && !as_json {
            let question =
                format!("To show commands and answer buttons, their text must go through {server}. Send it?");
            settings.with_text = terminal::confirm(&question).await?;
        }
        let topic = || format!("plenum-{}", names::word_from(&rand::random::<[u8; 28]>()));
        let topics = Topics { server: server.clone(), notices: topic(), replies: topic() };
        let hello = Notice::about("Plenum", "Notices will come here.", None);
        Ntfy::new(&topics)?
            .publish(&hello, &[])
            .await
            .map_err(|fault| Failure::failed(format!("Nothing was saved: {fault}.")))?;
        let (url, topic) = (format!("{server}/{}", topics.notices), topics.notices.clone());
        settings.channel = Some(Channel::Ntfy(topics));
        settings.save(human_id)?;
        if as_json {
            output::print(&text::json(
                &json!({"server": server, "topic": topic, "url": url, "with_text": settings.with_text}),
            ))?;
            return Ok(Exit::Done);
        }
        let code = QrCode::new(&url).map_err(|error| Failure::failed(format!("{url} fits no QR code: {error}.")))?;
        let code = code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        let exposed = match settings.with_text {
            true => "what is written to you, commands too, and can press the buttons that answer in your name",
            false => "who wrote to you and in which room, but no text. For text and buttons, add --with-text",
        };
        output::print(&format!(
            "{code}\nScan this, or subscribe to it in the ntfy app:\n  {url}\n\
             Whoever has that address, or runs {server}, can read {exposed}.\n\
             Running this again makes a new address, and ends the old. `plenum notify` or `plenum up` sends the notices.\n"
        ))?;
        Ok(Exit::Done)
    }
}

/// `https://` may be left out.
fn address(given: &str) -> Result<String, &'static str> {
    let given = given.trim();
    let url = Url::parse(&if given.contains("://") { given.to_owned() } else { format!("https://{given}") }).ok();
    let is_plain = |url: &Url| url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url));
    Ok(url.ok_or("give an address such as https://ntfy.example.com")?.as_str().trim_end_matches('/').to_owned())
}
