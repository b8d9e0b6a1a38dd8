use super::{Text, WriteCall, instant, when, word};
use crate::wire::*;

pub(super) const PAUSED: &str = "A human has paused the room: agents' speech is held.";

pub fn created_room(room: &CreatedRoom, write: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("Created #{}.", room.name)).actions(&room.actions, write);
    text.0
}

pub fn rooms(list: &Rooms, write: WriteCall) -> String {
    let mut text = Text::default();
    for room in &list.rooms {
        let kind = match room.kind {
            _ if room.direct => "direct".to_owned(),
            RoomKind::Channel => when(room.visibility == Visibility::Private, "private").to_owned(),
            other => word(other),
        };
        let marks = [kind, when(room.archived, "archived").into(), when(room.paused, "paused").into()]
            .into_iter()
            .chain(room.standing.map(word));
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
    let members: Vec<String> = membership.members.iter().map(|each| member(each, [])).collect();
    text.line(format!("You are in #{room}."))
        .quote(membership.topic.as_deref())
        .line(format!("Members: {}", members.join(", ")))
        .labelled("Notes:", membership.notes.as_ref().map(|notes| notes.content.as_str()));
    if membership.paused {
        text.line(PAUSED);
    }
    text.actions(&membership.actions, write);
    text.0
}

pub fn members(list: &Members, write: WriteCall) -> String {
    let mut text = Text::default();
    for each in &list.members {
        let active = each.last_active.map(|at| format!("active {}", instant(at)));
        let presence = if each.connected { Some("connected".to_owned()) } else { active };
        let acked = each.acked.map(|seq| format!("acked to [{seq}]"));
        text.line(member(each, presence.into_iter().chain(acked)))
            .quote(each.about.as_deref())
            .labelled("Status:", each.status.as_deref())
            .work(each.work.as_ref());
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

pub fn room_state(state: &RoomState, _: WriteCall) -> String {
    let (mut text, room) = (Text::default(), &state.room);
    match &state.topic {
        _ if state.archived => text.line(format!("#{room} is archived.")),
        Some(topic) => text.line(format!("The topic of #{room}:")).quote(topic.as_str()),
        None => text.line(format!("#{room} has no topic.")),
    };
    text.0
}

pub fn renamed_room(state: &RoomState, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!("The room is now #{}. Its former names still lead to it.", state.room));
    text.0
}

pub fn room_admin(admin: &RoomAdmin, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(match &admin.name {
        Some(name) => format!("@{name} is an admin of #{}.", admin.room),
        None => format!("The hub's admin becomes an admin of #{} on signing up.", admin.room),
    });
    text.0
}

pub fn wake_setting(setting: &WakeSetting, _: WriteCall) -> String {
    let mut text = Text::default();
    text.line(format!(
        "#{} wakes you on {}.",
        setting.room,
        match setting.on {
            Wake::Everything => "everything",
            Wake::Important => "items, open asks and humans' words",
            Wake::Items => "items only",
        }
    ));
    text.0
}

fn member(member: &Member, more: impl IntoIterator<Item = String>) -> String {
    let kind = (member.kind != ParticipantKind::Agent).then(|| word(member.kind));
    let flags = [when(member.admin, "admin"), when(member.suspended, "suspended"), when(member.retired, "retired")];
    marked(format!("@{}", member.name), kind.into_iter().chain(flags.map(Into::into)).chain(more))
}

pub(super) fn marked(name: String, marks: impl Iterator<Item = String>) -> String {
    let marks: Vec<String> = marks.filter(|mark| !mark.is_empty()).collect();
    if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) }
}
