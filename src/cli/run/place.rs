//! A room as the runner knows it for as long as it serves it.

use std::{fs::DirBuilder, os::unix::fs::DirBuilderExt, path::PathBuf};

use anyhow::Context;

use crate::{
    failure::Outcome,
    run::Runner,
    store,
    wire::{ListRooms, Read, RoomKind, Visibility},
};

const PAGE_ROOMS: i64 = 500;

pub struct Place {
    pub name: String,
    /// Of this identity in this room, whatever either comes to be called.
    pub key: String,
    /// Only a private channel's members were all let in by someone of the team.
    pub is_trusted: bool,
}

impl Place {
    pub async fn find(runner: &Runner<'_>, room: &str) -> Outcome<Self> {
        let name = runner.call(&Read::new(room).before(1)).await?.room;
        let mut request = ListRooms::new().mine(true).limit(PAGE_ROOMS);
        let info = loop {
            let mut page = runner.call(&request).await?;
            request.after = page.rooms.last().map(|last| last.name.clone());
            page.rooms.retain(|room| room.name == name);
            if !page.rooms.is_empty() || !page.more {
                break page.rooms.pop();
            }
        };
        let is_private = info.as_ref().is_some_and(|info| info.visibility == Visibility::Private);
        Ok(Self {
            key: store::name_for(&format!("{} {}", runner.id, info.as_ref().map_or(&name, |info| &info.id))),
            is_trusted: is_private && RoomKind::of(&name) == RoomKind::Channel,
            name,
        })
    }

    /// Where a plain command keeps what it wants to remember.
    pub fn state_directory(&self) -> Outcome<PathBuf> {
        let directory = std::path::absolute(store::home()?.join("state").join(&self.key));
        let made = directory.and_then(|it| DirBuilder::new().recursive(true).mode(0o700).create(&it).map(|()| it));
        Ok(made.context("Cannot make the command's state directory")?)
    }
}
