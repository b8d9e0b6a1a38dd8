//! What waits for a human, and how a notice puts it.

use reqwest::Url;
use serde::Serialize;

use crate::{
    approval,
    failure::Outcome,
    session::Session,
    text,
    wire::*,
    writing::{counted, excerpt},
};

const NEWEST_ITEMS: i64 = 200;
const MAX_ASKS: i64 = 500;
const MAX_ENTRIES: usize = 10;
const PREVIEW_BYTES: usize = 140;
/// A phone shows no more above its buttons, and nobody should agree to what they cannot see.
const WHOLE_BYTES: usize = 700;
const WHOLE_LINES: usize = 14;

#[derive(Clone, Serialize)]
pub struct Entry {
    #[serde(skip)]
    pub id: String,
    pub kind: ItemKind,
    pub room: String,
    pub seq: Seq,
    pub from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub link: String,
}

#[derive(Serialize)]
pub struct Notice {
    pub title: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The first ten.
    pub entries: Vec<Entry>,
    /// Of the one ask that `message` shows whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

/// What is unacked, and every permission request: an unattended page may ack one, and its agent would wait on.
pub async fn waiting(session: &Session<'_>, me: &str, page: &str, with_text: bool) -> Outcome<Vec<Entry>> {
    let mut inbox = session.insist(&CheckInbox::new().limit(NEWEST_ITEMS)).await?;
    if inbox.totals.items > NEWEST_ITEMS {
        inbox =
            session.insist(&CheckInbox::new().limit(NEWEST_ITEMS).offset(inbox.totals.items - NEWEST_ITEMS)).await?;
    }
    let entry = |id, kind, room: String, seq, from, ask, text: String| {
        let link = link_to(page, &room, seq);
        Entry { id, kind, room, seq, from, ask, text: with_text.then(|| excerpt(&text, PREVIEW_BYTES)), link }
    };
    let mut entries = Vec::new();
    for Item { id, kind, room, seq, from, ask, state, preview, retracted, .. } in inbox.items {
        let id = match (kind, state) {
            (ItemKind::Ask, Some(AskState::Owed)) => ask.clone(),
            (ItemKind::Ball, Some(state)) if state.is_returned() => Some(id),
            (ItemKind::Mention | ItemKind::Direct, _) if !retracted => Some(id),
            _ => None,
        };
        entries.extend(id.map(|id| entry(id, kind, room, seq, from, ask, preview)));
    }
    if inbox.totals.pending > 0 {
        let owed = session.insist(&ListAsks::new().debtor(me).state(AskFilter::Owed).limit(MAX_ASKS)).await?.asks;
        for Ask { id, room, seq, creditor, content, .. } in owed.into_iter().filter(approval::is_request) {
            entries.push(entry(id.clone(), ItemKind::Ask, room, seq, creditor, Some(id), content.unwrap_or_default()));
        }
    }
    let mut listed = std::collections::BTreeSet::new();
    entries.retain(|entry| listed.insert(entry.id.clone()));
    Ok(entries)
}

pub fn link_to(page: &str, room: &str, seq: Seq) -> String {
    let mut url = Url::parse(page).expect("it was checked when it was given");
    let section = if RoomKind::of(room) == RoomKind::Post { "community" } else { "rooms" };
    url.path_segments_mut().expect("it is HTTP").pop_if_empty().extend([section, room]);
    format!("{url}?{}={seq}", if section == "rooms" { "seq" } else { "at" })
}

impl Entry {
    fn headline(&self) -> String {
        let Self { from, room, .. } = self;
        let place = if RoomKind::of(room) == RoomKind::Direct { String::new() } else { format!(" in #{room}") };
        match self.kind {
            ItemKind::Ask => format!("{from} asks you{place}"),
            ItemKind::Ball => format!("An ask of yours came back{place}"),
            ItemKind::Mention => format!("{from} mentioned you{place}"),
            _ => format!("{from} wrote to you{place}"),
        }
    }
}

impl Notice {
    pub fn about(title: &str, message: &str, link: Option<String>) -> Self {
        Self { title: title.into(), message: message.into(), link, entries: Vec::new(), choices: Vec::new() }
    }

    /// None unless the ask has choices, and can be shown whole.
    pub fn of_ask(entry: &Entry, ask: &Ask) -> Option<Self> {
        let content = ask.content.as_ref().filter(|_| !ask.cut && !ask.choices.is_empty())?;
        let condition = ask.condition.iter().filter(|_| !approval::is_request(ask)).flat_map(|it| it.lines());
        let lines = Vec::from_iter(content.split('\n').chain(condition).map(text::visible));
        let message = lines.join("\n");
        (message.len() <= WHOLE_BYTES && lines.len() <= WHOLE_LINES).then(|| Self {
            entries: vec![entry.clone()],
            choices: ask.choices.clone(),
            ..Self::about(&entry.headline(), &message, Some(entry.link.clone()))
        })
    }

    pub fn merged(entries: &[Entry], page: &str) -> Self {
        let shown = &entries[..entries.len().min(MAX_ENTRIES)];
        let preview = |entry: &Entry| {
            entry.text.as_deref().map(|text| excerpt(&text::visible(&text.replace('\n', " ")), PREVIEW_BYTES))
        };
        let notice = match entries {
            [only] => {
                let message = preview(only).unwrap_or_else(|| "Open the page to read it.".into());
                Self::about(&only.headline(), &message, Some(only.link.clone()))
            }
            _ => {
                let line =
                    |entry: &Entry| entry.headline() + &preview(entry).map(|it| format!(": {it}")).unwrap_or_default();
                let title = format!("{} wait for you", counted(entries.len() as i64, "thing"));
                Self::about(&title, &Vec::from_iter(shown.iter().map(line)).join("\n"), Some(format!("{page}/waiting")))
            }
        };
        Self { entries: shown.to_vec(), ..notice }
    }
}
