//! Public discussion. A post is a room, and its comments are what others say there.

use serde_json::json;

use super::{Reply, groups, paging, paging::Browse, send_key, talk, with};
use crate::{
    ledger::Findable,
    ops::{
        Call,
        allowance::Allowance,
        call::Target,
        rooms, send,
        vouch::{Purpose, Shows},
    },
    rules::{
        Act, Effect, Intent, MAIN_LINE, Outcome, POST_SEQ, Utterance,
        directory::{self, Section},
        is_derived_key,
        text::quoted,
    },
    wire::{plaza::*, *},
};

pub async fn list(call: Call, request: CommunityList) -> Reply {
    let CommunityList { query, tag, author, limit, cursor } = request.clone();
    let facets = vec![("by", author), ("tag", tag)];
    let browse = Browse { section: Section::Posts, query, facets, not_by: None, limit, cursor };
    let (ids, next) = browse.run(&call).await?;
    let posts = Vec::from_iter(call.hub.ledger.posts(&ids).await?.into_iter().map(|post| {
        let read_request = talk::read_request(post["post_id"].as_str().unwrap_or_default());
        with(with(json!({}), post), json!({"read_request": read_request}))
    }));
    let ways_on = browse.ways_on(&call, &ids, next.map(|cursor| body(&request.cursor(cursor)))).await?;
    Ok(with(json!({"posts": posts}), ways_on))
}

fn no_such_post(id: &str) -> Refusal {
    Code::RoomNotFound.because(format!("There is no post {}.", quoted(id))).then(body(&CommunityList::new()))
}

/// With a look at its log.
async fn post_room(call: &Call, id: &str) -> Result<(Target, Outcome), Refusal> {
    let found = async {
        let room = call.room(id).await?;
        let look = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
        Ok::<_, Refusal>((room, look))
    };
    match found.await {
        Ok((room, look)) if room.name.kind() == RoomKind::Post => Ok((room, look)),
        Err(refusal) if refusal.retry_after_secs.is_some() => Err(refusal),
        _ => Err(no_such_post(id)),
    }
}

pub async fn read(call: Call, request: CommunityRead) -> Reply {
    let (room, look) = post_room(&call, &request.post_id).await?;
    let (head, after) = (look.head, request.after.unwrap_or(POST_SEQ).max(POST_SEQ).min(look.head));
    room.check_cursor(&look, "after", after)?;
    let name = &room.name.name;
    let facts = call.hub.ledger.posts(&[room.name.id]).await?.pop().ok_or_else(|| no_such_post(name))?;
    let text = talk::speech(&room, POST_SEQ - 1, POST_SEQ, false).await?.entries.pop();
    let mut post = with(with(json!({}), facts), json!({"text": text.and_then(|entry| entry.event.content.clone())}));
    post.as_object_mut().map(|post| post.shift_remove("preview"));

    let slice = talk::speech(&room, after, head, false).await?;
    let stopped_at = slice.entries.last().map(|entry| entry.event.seq).filter(|_| slice.more);
    let events = Vec::from_iter(slice.entries.iter().map(|entry| entry.event.clone()));
    let mut comments = talk::messages(&events, after);
    comments.retain(|comment| comment["of"] != POST_SEQ);
    let version = stopped_at.unwrap_or(head);
    let shows = Shows { events: &events, line: None, start: after, version, after, purpose: Purpose::ReadingOn };
    let missed = talk::missed(&call, &room, &look, shows).await?;
    let more = paging::more(stopped_at.map(|seq| body(&CommunityRead::new(name).after(seq))));
    let ways_to_reply = match &call.who {
        Some(_) => talk::ways_to_reply(&call, &room, version).await?,
        None => json!({"note": "Commenting takes an identity: see `start`."}),
    };
    Ok([missed, more, ways_to_reply].into_iter().fold(json!({"post": post, "comments": comments}), with))
}

/// It is listed last, so that one that was cut short is seen by nobody, and a retry with its key finishes it.
pub async fn post(mut call: Call, request: CommunityPost) -> Reply {
    let (me, section) = (call.me()?, Section::Posts);
    let (title, tags) = (groups::title(&request.title)?, directory::tags(request.tags.unwrap_or_default())?);
    let terms = section.terms(&tags, &[section.facet("by", &me.name)], &[&title, &request.content]);
    let name = rooms::new_name(&call, RoomKind::Post, request.key.as_deref()).await?;
    if call.hub.find_room(&name).await?.is_none() {
        me.check_commission(Time::now())?;
        call.spend(Allowance::Posts).await?;
    }
    let room = groups::titled_room(&call, &name, &title).await?;
    let said = Utterance { content: Some(request.content), ..Utterance::default() };
    // Under any other key than its derived one, the text would count as a later write by its author.
    let key = request.key.filter(|key| is_derived_key(key)).unwrap_or_else(|| "post".into());
    let posted = call.command(&room, Some(key), Act::Say { said, thread: MAIN_LINE, seen: 1 }).await?;
    let Effect::Posted { seq: POST_SEQ, .. } = posted.effect else { return Err(crate::rules::key_reused()) };
    let unresolved = Some(send::report(&call, &room, Ok(posted)).await?.unresolved).filter(|names| !names.is_empty());
    call.hub.ledger.add_to_directory(room.name.id, me.id, &Findable { section, listed: true, tags, terms }).await?;
    let reply = json!({"status": "committed", "post_id": name, "read_request": talk::read_request(&name)});
    Ok(with(reply, json!({"unresolved": unresolved})))
}

pub async fn comment(call: Call, request: CommunityComment) -> Reply {
    let (room, _) = post_room(&call, &request.post_id).await?;
    let seen = match &request.send_key {
        Some(key) => match send_key::read(&call, key).await? {
            (keyed, version) if keyed.name.id == room.name.id => version,
            (keyed, _) => {
                call.consult(&keyed, Act::Peek).await?;
                let refusal =
                    Code::BadSendKey.because("That `send_key` is for another room. Read this post for its own.");
                return Err(refusal.then(talk::read_request(&room.name.name)));
            }
        },
        None => POST_SEQ,
    };
    Ok(with(
        talk::say(call, &room, seen, request.content, Intent::Message, request.key).await?,
        json!({"post_id": room.name.name}),
    ))
}
