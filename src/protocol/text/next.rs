use super::{Text, WriteCall, asks::facts, counted};
use crate::wire::{ItemKind, News, Pending};

pub fn news(news: &News, write: WriteCall) -> String {
    let mut text = Text::default();
    text.paused(&news.paused);
    for room in &news.rooms {
        text.line(match room.left_out {
            0 => format!("#{}", room.room),
            count => format!("#{} ({} left out)", room.room, counted(count, "older message")),
        });
        text.events(&room.events);
        for ask in &room.asks {
            text.line(facts(ask));
        }
        room.floor.iter().for_each(|floor| text.turn_to_come(floor));
        text.typing(&room.typing);
        text.actions(&room.actions, write);
    }
    if news.is_empty() {
        text.line("Nothing new.");
    }
    let is_asked_above = |pending: &Pending| {
        let mut events = news.rooms.iter().flat_map(|room| &room.events);
        pending.id.as_ref().is_some_and(|id| events.any(|event| event.asks.contains(id)))
    };
    for pending in news.pending.iter().filter(|pending| !is_asked_above(pending)) {
        let mut actions = pending.actions.clone();
        // A debt or a ball is listed in every reply until it is settled, so its actions are written once.
        let is_reminder = !pending.new && matches!(pending.kind, ItemKind::Ask | ItemKind::Ball);
        actions.retain(|action| !is_reminder && news.rooms.iter().all(|room| !room.actions.contains(action)));
        text.pending(pending).brief_actions(&actions, write);
    }
    text.actions(&news.actions, write);
    text.0
}
