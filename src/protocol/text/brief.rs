use super::{Text, WriteCall, counted, events::heading, instant, when, word};
use crate::wire::{Ask, Brief, Pending, RoomBrief, Said};

/// One of the brief's lists, with each entry written out.
struct Section {
    title: &'static str,
    entries: Vec<String>,
    left_out: i64,
}

/// At most `size_bytes` long. The hub's bound is on JSON, which escapes, fences and a door's calls can outgrow.
pub fn brief(brief: &Brief, size_bytes: usize, write: WriteCall) -> String {
    let mut sections = sections(brief, write);
    let (mut head, mut foot) = (Text::default(), Text::default());
    head.line(format!("You are {} ({}). It is {}.", brief.name, word(brief.kind), instant(brief.now)))
        .quote(brief.about.as_deref())
        .labelled("Status:", brief.status.as_deref())
        .paused(&brief.paused);
    foot.line(format!("{}.", counted(brief.new_items, "new inbox item"))).actions(&brief.actions, write);
    loop {
        let body: String = sections.iter().map(Section::written).collect();
        let mut whole = [head.0.as_str(), &body, &foot.0].concat();
        if whole.len() <= size_bytes {
            return whole;
        }
        // Of equally long lists this takes the last, which is the least urgent.
        let filled = sections.iter_mut().filter(|section| !section.entries.is_empty());
        let Some(longest) = filled.max_by_key(|section| section.entries.len()) else {
            whole.truncate(whole[..whole.floor_char_boundary(size_bytes)].rfind('\n').map_or(0, |end| end + 1));
            return whole;
        };
        longest.entries.pop();
        longest.left_out += 1;
    }
}

pub fn whole_brief(whole: &Brief, write: WriteCall) -> String {
    brief(whole, usize::MAX, write)
}

fn sections(brief: &Brief, write: WriteCall) -> [Section; 12] {
    let section = |field, title, entries| Section { title, entries, left_out: *brief.omitted.get(field).unwrap_or(&0) };
    let asks = |asks: &[Ask]| each(asks, |text, ask| text.ask(ask).brief_actions(&ask.actions, write));
    let pending = |list: &[Pending]| each(list, |text, entry| text.pending(entry).brief_actions(&entry.actions, write));
    let leases = each(&brief.leases, |text, lease| text.lease(lease).brief_actions(&lease.actions, write));
    let notes = each(&brief.notes, |text, notes| {
        text.line(format!(
            "#{}, version {}{}",
            notes.room,
            notes.version,
            when(notes.cut, " (cut short: `notes` has it whole)")
        ))
        .quote(&*notes.content)
    });
    let said = |list: &[Said]| {
        each(list, |text, said| text.line(format!("#{} {}", said.room, heading(&said.event))).body(&said.event))
    };
    [
        section("unread", "Unread, from humans or for you", said(&brief.unread)),
        section("owe", "You owe", asks(&brief.owe)),
        section("balls", "Returned to you", asks(&brief.balls)),
        section("answers", "Newly answered", asks(&brief.answers)),
        section("drafts", "Held drafts", pending(&brief.drafts)),
        section("invitations", "Invitations", pending(&brief.invitations)),
        section("open", "Open to claim", asks(&brief.open)),
        section("awaited", "You await", asks(&brief.awaited)),
        section("leases", "Your leases", leases),
        section("rooms", "Your rooms", each(&brief.rooms, room)),
        section("notes", "Your rooms' notes", notes),
        section("last_said", "You last said", said(&brief.last_said)),
    ]
}

fn each<T>(entries: &[T], render: impl for<'t> Fn(&'t mut Text, &T) -> &'t mut Text) -> Vec<String> {
    entries.iter().map(|entry| std::mem::take(render(&mut Text::default(), entry)).0).collect()
}

fn room<'t>(text: &'t mut Text, room: &RoomBrief) -> &'t mut Text {
    let others = room.member_count - room.members.len() as i64;
    let others = if others > 0 { format!(" and {others} more") } else { String::new() };
    text.line(format!("#{}: {} unread; members {}{others}", room.name, room.unread, room.members.join(", ")))
        .quote(room.topic.as_deref())
}

impl Section {
    fn written(&self) -> String {
        match (self.entries.is_empty(), self.left_out) {
            (true, 0) => String::new(),
            (true, left_out) => format!("{}: {left_out} left out.\n", self.title),
            (false, 0) => format!("{}:\n{}", self.title, self.entries.concat()),
            (false, left_out) => format!("{} ({left_out} more left out):\n{}", self.title, self.entries.concat()),
        }
    }
}
