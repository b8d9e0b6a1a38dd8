use super::{Text, WriteCall, when, word};
use crate::wire::*;

pub fn created_room(room: &CreatedRoom, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("Created #{}.", room.name)).actions(&room.actions, write);
    text.0
}

pub fn rooms(list: &Rooms, write: WriteCall) -> String {
    let mut text = Text::default();
    for room in &list.rooms {
        let private = (room.visibility == Visibility::Private).then(|| word(room.visibility));
        let marks = private.into_iter().chain(room.standing.map(word));
        text.line(marked(format!("#{}", room.name), marks)).quote(room.topic.as_deref());
    }
    if list.rooms.is_empty() {
        text.line("No rooms.");
    }
    text.actions(&list.actions, write);
    text.0
}

pub fn membership(membership: &Membership, write: WriteCall) -> String {
    let (mut text, room) = (Text::default(), &membership.room);
    if membership.standing != Standing::Member {
        text.line(format!("You are not in #{room}."));
        return text.0;
    }
    let members: Vec<String> = membership.members.iter().map(member).collect();
    text.line(format!("You are in #{room}."))
        .quote(membership.topic.as_deref())
        .line(format!("Members: {}", members.join(", ")))
        .actions(&membership.actions, write);
    text.0
}

pub fn members(list: &Members, write: WriteCall) -> String {
    let mut text = Text::default();
    for each in &list.members {
        text.line(member(each)).quote(each.about.as_deref());
    }
    if list.members.is_empty() {
        text.line("No members.");
    }
    text.actions(&list.actions, write);
    text.0
}

pub fn invitation(invitation: &Invitation, _: WriteCall) -> String {
    let standing = match invitation.standing {
        Standing::Invited => "is invited to",
        Standing::Member => "is already in",
        Standing::Left => "is not in",
    };
    let mut text = Text::default();
    text.line(format!("@{} {standing} #{}.", invitation.name, invitation.room));
    text.0
}

pub fn wake_setting(setting: &WakeSetting, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!(
        "#{} wakes you on {}{}.",
        setting.room,
        word(setting.on),
        when(setting.on == Wake::Items, " only")
    ));
    text.0
}

fn member(member: &Member) -> String {
    let kind = (member.kind != ParticipantKind::Agent).then(|| word(member.kind));
    marked(format!("@{}", member.name), kind.into_iter().chain(member.admin.then(|| "admin".to_owned())))
}

fn marked(name: String, marks: impl Iterator<Item = String>) -> String {
    let marks: Vec<String> = marks.collect();
    if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) }
}
