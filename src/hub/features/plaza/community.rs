//! Public discussion. A post is a room, and its comments are what others say there.

use super::{Reply, allowance::Allowance, groups, paging::Browse, send_key, sql::directory::Findable, talk};
use crate::{
    features::{
        messages::{
            send,
            vouch::{Purpose, Shows},
        },
        rooms,
    },
    pipeline::{Call, call::Target},
    rules::{
        Act, Effect, Intent, MAIN_LINE, Outcome, POST_SEQ, Utterance,
        directory::{self, Section},
        is_derived_key,
    },
    wire::{plaza::*, *},
    writing::quoted,
};

pub async fn list(call: Call, request: CommunityList) -> Reply<FoundPosts> {
    let CommunityList { query, tag, author, limit, cursor } = request.clone();
    let facets = vec![("by", author), ("tag", tag)];
    let browse = Browse { section: Section::Posts, query, facets, not_by: None, limit, cursor };
    let (ids, next) = browse.run(&call).await?;
    let found = |summary: PostSummary| FoundPost { read_request: talk::read_request(&summary.post_id), summary };
    let posts = call.hub.ledger.posts(&ids).await?.into_iter().map(found).collect();
    let paging = browse.ways_on(&call, &ids, next.map(|cursor| body(&request.cursor(cursor)))).await?;
    Ok(FoundPosts { posts, paging })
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

pub async fn read(call: Call, request: CommunityRead) -> Reply<Discussion> {
    let (room, look) = post_room(&call, &request.post_id).await?;
    let (head, after) = (look.head, request.after.unwrap_or(POST_SEQ).max(POST_SEQ).min(look.head));
    room.check_cursor(&look, "after", after)?;
    let name = &room.name.name;
    let summary = call.hub.ledger.posts(&[room.name.id]).await?.pop().ok_or_else(|| no_such_post(name))?;
    let text = talk::speech(&room, POST_SEQ - 1, POST_SEQ, false).await?.entries.pop();
    let text = text.and_then(|entry| entry.event.content.clone());
    let post = WholePost { summary: PostSummary { preview: None, ..summary }, text };

    let slice = talk::speech(&room, after, head, false).await?;
    let stopped_at = slice.entries.last().map(|entry| entry.event.seq).filter(|_| slice.more);
    let events = Vec::from_iter(slice.entries.iter().map(|entry| entry.event.clone()));
    let mut comments = talk::messages(&events, after);
    comments.retain(|comment| comment.event.0.of != Some(POST_SEQ));
    let version = stopped_at.unwrap_or(head);
    let shows = Shows { events: &events, line: None, start: after, version, after, purpose: Purpose::ReadingOn };
    let missed = talk::missed(&call, &room, &look, shows).await?;
    let paging = Paging::new(stopped_at.map(|seq| body(&CommunityRead::new(name).after(seq))));
    let (ways_to_reply, note) = match &call.who {
        Some(_) => (Some(talk::ways_to_reply(&call, &room, version).await?), None),
        None => (None, Some("Commenting takes an identity: see `start`.".into())),
    };
    Ok(Discussion { post, comments, missed, paging, ways_to_reply, note })
}

/// It is listed last, so that one that was cut short is seen by nobody, and a retry with its key finishes it.
pub async fn post(mut call: Call, request: CommunityPost) -> Reply<Posted> {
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
    let unresolved = send::report(&call, &room, Ok(posted), None).await?.unresolved;
    call.hub.ledger.add_to_directory(room.name.id, me.id, &Findable { section, listed: true, tags, terms }).await?;
    Ok(Posted { status: ReplyStatus::Committed, read_request: talk::read_request(&name), post_id: name, unresolved })
}

pub async fn comment(call: Call, request: CommunityComment) -> Reply<CommentSent> {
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
    let sent = talk::say(call, &room, seen, request.content, Intent::Message, request.key).await?;
    Ok(CommentSent { sent, post_id: room.name.name.clone() })
}
