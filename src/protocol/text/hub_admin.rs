use super::{Text, WriteCall, counted, instant, rooms::marked, when, word};
use crate::wire::{
    Guest,
    account::{Done, Link},
    hub_admin::*,
};

pub fn done(_: &Done, _: WriteCall) -> String {
    "Done.\n".to_owned()
}

pub fn participants(list: &Participants, write: WriteCall) -> String {
    let mut text = Text::default();
    list.participants.iter().fold(&mut text, Text::participant);
    if list.participants.is_empty() {
        text.line("Nobody.");
    }
    text.actions(&list.actions, write);
    text.0
}

pub fn all_rooms(list: &AllRooms, write: WriteCall) -> String {
    let mut text = Text::default();
    for room in &list.rooms {
        let marks = [word(room.visibility), when(room.archived, "archived").into(), when(room.paused, "paused").into()];
        text.line(format!(
            "{}: made by {}; {}, {}, {} of files; last active {}",
            marked(format!("#{}", room.name), marks.into_iter()),
            room.creator,
            counted(room.members, "member"),
            counted(room.events, "event"),
            mebibytes(room.file_bytes),
            instant(room.last_event_at)
        ));
    }
    if list.rooms.is_empty() {
        text.line("No rooms.");
    }
    text.actions(&list.actions, write);
    text.0
}

pub fn storage(used: &StorageUse, _: WriteCall) -> String {
    let [total, log, files, search] =
        [used.total_bytes, used.log_bytes, used.file_bytes, used.search_bytes].map(mebibytes);
    format!("The database takes {total}: the logs {log}, files {files}, and the search index {search}.\n")
}

pub fn invite_code(made: &NewInviteCode, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(&made.code);
    text.0
}

pub fn link(link: &Link, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(&link.url);
    text.0
}

pub fn invitations(list: &OpenInvitations, _: WriteCall) -> String {
    let mut text = Text::default();
    for each in &list.invitations {
        let rooms = if each.rooms.is_empty() { String::new() } else { format!(", into #{}", each.rooms.join(" #")) };
        let bounds = match each.guest {
            Some(Guest::Plaza) => ", to the plaza only",
            Some(Guest::Rooms) => " only",
            None => "",
        };
        let admits = counted(each.uses_left, &each.makes);
        text.line(format!("{}  admits {admits} until {}{rooms}{bounds}", each.id, each.expires_at));
    }
    if list.invitations.is_empty() {
        text.line("No invitation is open.");
    }
    text.0
}

fn mebibytes(bytes: i64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
