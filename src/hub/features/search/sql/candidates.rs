//! The events that may match and that the reader may read, newest first. Older segments are opened only when needed.

use std::{
    collections::{BTreeSet, BinaryHeap},
    ops::RangeInclusive,
};

use super::{
    SearchQuery, damaged,
    segments::{SegmentId, look_up, one_key},
};
use crate::{
    ledger::pool::Pooled,
    rules::{
        RoomId,
        search::{
            Damaged, Key, Position,
            segment::{self, MESSAGES_PER_PAGE, Number, intersect},
        },
    },
};

const MAX_SEGMENTS_AT_ONCE: usize = 16;
/// A common word fills a reply from the first few.
const PAGES_AT_ONCE: usize = 24;

pub struct Candidates {
    /// A candidate has a key in each.
    keys: Vec<RangeInclusive<Key>>,
    since_millis: i64,
    before: Position,
    /// Those that the reader is a member of.
    private_rooms: BTreeSet<RoomId>,
    sees_public: bool,
    /// Private now, but indexed as public.
    hidden_posts: BTreeSet<RoomId>,
    /// Most candidates so far were in rooms that the reader may not read.
    sees_little: bool,
    /// Oldest first.
    unopened: Vec<Unopened>,
    segments_at_once: usize,
    open: BinaryHeap<Open>,
    /// A set, as a message is listed once more for each of its corrections.
    ready: BTreeSet<Position>,
}

struct Unopened {
    id: SegmentId,
    messages: i64,
    newest_millis: i64,
}
from_row!(Unopened { id, newest_millis, messages });

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    /// None of `numbers` is newer.
    newest_millis: i64,
    id: SegmentId,
    numbers: Vec<Number>,
}

impl Candidates {
    /// No more than `most` may be taken.
    pub async fn new(database: &mut Pooled, search: &SearchQuery, most: usize) -> sqlx::Result<Self> {
        let private_rooms = sqlx::query_scalar(
            "SELECT room FROM members WHERE who = $1 AND standing = 'member' AND room = coalesce($2, room)
                AND ($3 OR (SELECT visibility <> 'public' FROM rooms WHERE id = room))
             UNION SELECT $2 WHERE $3 AND $2 IS NOT NULL",
        );
        let private_rooms =
            private_rooms.bind(search.reader).bind(search.room).bind(search.is_guest).fetch_all(&mut *database).await?;
        let hidden_posts = sqlx::query_scalar("SELECT id FROM directory WHERE section = 'posts' AND hidden");
        let hidden_posts = hidden_posts.fetch_all(&mut *database).await?.into_iter().collect();
        let unopened = sqlx::query_as(
            "SELECT id, messages, newest_millis FROM search_segments
             WHERE oldest_millis <= $1 AND newest_millis >= $2 ORDER BY newest_millis",
        );
        let origin = search.room.map(Key::room).into_iter().chain(search.author.map(Key::author));
        let filters = origin.chain(search.kind.as_deref().map(Key::kind)).map(Key::alone);
        Ok(Self {
            keys: search.query.keys().into_iter().chain(filters).collect(),
            since_millis: search.since_millis,
            before: search.before,
            unopened: unopened
                .bind(search.before.at_millis)
                .bind(search.since_millis)
                .fetch_all(&mut *database)
                .await?,
            hidden_posts,
            sees_little: false,
            segments_at_once: 2,
            open: BinaryHeap::new(),
            ready: unindexed(database, search, &private_rooms, most).await?,
            sees_public: !search.is_guest,
            private_rooms: private_rooms.into_iter().collect(),
        })
    }

    /// Fewer than `count` only at the end.
    pub async fn next(&mut self, database: &mut Pooled, count: usize) -> sqlx::Result<Vec<Position>> {
        let mut places = Vec::new();
        while places.len() < count {
            // Segments may overlap in time, so a place is next only once none of them can hold a newer one.
            let unopened = self.unopened.last().map(|segment| segment.newest_millis);
            let open = self.open.peek().map(|segment| segment.newest_millis);
            if self.ready.last().map(|place| place.at_millis) > unopened.max(open) {
                places.extend(self.ready.pop_last());
            } else if unopened > open {
                self.open_segments(database).await?;
            } else if open.is_some() {
                self.read_pages(database).await?;
            } else {
                break;
            }
        }
        Ok(places)
    }

    async fn open_segments(&mut self, database: &mut Pooled) -> sqlx::Result<()> {
        let segments = self.unopened.split_off(self.unopened.len().saturating_sub(self.segments_at_once));
        self.segments_at_once = (self.segments_at_once * 2).min(MAX_SEGMENTS_AT_ONCE);
        let ranges = segments.iter().flat_map(|segment| self.keys.iter().map(|keys| (segment.id, keys.clone())));
        let cut_by_cursor = segments.iter().filter(|segment| segment.newest_millis > self.before.at_millis);
        let ranges: Vec<_> = ranges.chain(cut_by_cursor.map(|segment| one_key(segment.id, Key::PAGE_STARTS))).collect();
        let found = look_up(database, &ranges).await?;
        let mut opened = Vec::new();
        for Unopened { id, messages, newest_millis } in segments {
            let lists = |keys: &RangeInclusive<Key>| {
                found.range((id, *keys.start())..=(id, *keys.end())).map(|(_, list)| list.as_slice()).collect()
            };
            let mut numbers = in_all(self.keys.iter().map(lists).collect(), messages as Number).map_err(damaged)?;
            if let Some(starts) = found.get(&(id, Key::PAGE_STARTS)) {
                let starts = segment::page_starts(starts).map_err(damaged)?;
                let pages = starts.partition_point(|&start| start <= self.before.at_millis);
                numbers.retain(|&number| page_of(number) < pages);
            }
            opened.extend((!numbers.is_empty()).then_some(Open { newest_millis, id, numbers }));
        }
        if self.sees_little {
            return self.keep_readable(database, opened).await;
        }
        self.open.extend(opened);
        Ok(())
    }

    /// Makes the candidates on the newest few pages ready, which for a rare word are in several segments.
    async fn read_pages(&mut self, database: &mut Pooled) -> sqlx::Result<()> {
        let (mut segments, mut ranges) = (Vec::new(), Vec::new());
        while ranges.len() < PAGES_AT_ONCE
            && let Some(open) = self.open.pop()
        {
            let pages = open.numbers.chunk_by(|&a, &b| page_of(a) == page_of(b)).rev();
            let pages = pages.take(PAGES_AT_ONCE - ranges.len());
            ranges.extend(pages.map(|numbers| one_key(open.id, Key::page(page_of(numbers[0])))));
            segments.push(open);
        }
        let pages = look_up(database, &ranges).await?;
        let (mut read, mut unreadable) = (0, 0);
        for mut open in segments {
            for (_, keys) in ranges.iter().filter(|(id, _)| *id == open.id) {
                let page = pages.get(&(open.id, *keys.start())).map_or(&[][..], Vec::as_slice);
                let page = segment::page(page).map_err(damaged)?;
                while let Some(number) = open.numbers.pop_if(|number| Key::page(page_of(*number)) == *keys.start()) {
                    let listing = page.get(number as usize % MESSAGES_PER_PAGE);
                    let listing = listing.ok_or_else(|| damaged(Damaged::DeserializeUnexpectedEnd))?;
                    let is_public =
                        self.sees_public && listing.public && !self.hidden_posts.contains(&listing.place.room);
                    if !is_public && !self.private_rooms.contains(&listing.place.room) {
                        unreadable += 1;
                    } else if listing.place < self.before && listing.place.at_millis >= self.since_millis {
                        self.ready.insert(listing.place);
                    }
                    (read, open.newest_millis) = (read + 1, listing.place.at_millis);
                }
            }
            self.open.extend((!open.numbers.is_empty() && open.newest_millis >= self.since_millis).then_some(open));
        }
        if unreadable * 2 > read && !self.sees_little {
            self.sees_little = true;
            let open = std::mem::take(&mut self.open).into_vec();
            self.keep_readable(database, open).await?;
        }
        Ok(())
    }

    /// Saves a reader who may see little from going through the pages of all the rest.
    async fn keep_readable(&mut self, database: &mut Pooled, segments: Vec<Open>) -> sqlx::Result<()> {
        let ends = self.private_rooms.first().zip(self.private_rooms.last());
        let keys = ends.map(|(&first, &last)| Key::room(first)..=Key::room(last));
        let keys = keys.into_iter().chain([Key::PUBLIC..=Key::PUBLIC]);
        let ranges: Vec<_> = segments.iter().flat_map(|open| keys.clone().map(|keys| (open.id, keys))).collect();
        let lists = look_up(database, &ranges).await?;
        for mut open in segments {
            let mut readable = Vec::new();
            for key in self.private_rooms.iter().map(|&room| Key::room(room)).chain([Key::PUBLIC]) {
                if let Some(list) = lists.get(&(open.id, key)) {
                    readable.extend(segment::numbers(list).map_err(damaged)?);
                }
            }
            readable.sort();
            intersect(&mut open.numbers, &readable);
            self.open.extend((!open.numbers.is_empty()).then_some(open));
        }
        Ok(())
    }
}

fn page_of(number: Number) -> usize {
    number as usize / MESSAGES_PER_PAGE
}

/// Those of a segment's `messages` that are in some list of each group.
fn in_all(mut groups: Vec<Vec<&[u8]>>, messages: Number) -> Result<Vec<Number>, Damaged> {
    groups.sort_by_cached_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
    let Some((shortest, others)) = groups.split_first() else { return Ok((0..messages).collect()) };
    let mut numbers = in_any(shortest)?;
    for lists in others {
        if !numbers.is_empty() {
            intersect(&mut numbers, &in_any(lists)?);
        }
    }
    Ok(numbers)
}

fn in_any(lists: &[&[u8]]) -> Result<Vec<Number>, Damaged> {
    let mut numbers = Vec::new();
    for list in lists {
        numbers.append(&mut segment::numbers(list)?);
    }
    numbers.sort();
    numbers.dedup();
    Ok(numbers)
}

/// Nothing is known of the backlog's words, so all of it that the reader may read is a candidate.
async fn unindexed(
    database: &mut Pooled,
    search: &SearchQuery,
    private_rooms: &[RoomId],
    most: usize,
) -> sqlx::Result<BTreeSet<Position>> {
    let query = sqlx::query_as(sqlx::AssertSqlSafe(format!(
        "SELECT DISTINCT millis, run.room, seq FROM (SELECT * FROM search_backlog ORDER BY id) commits,
            unnest(rooms, firsts, lasts) run (room, first, last), {},
            LATERAL (SELECT round(date_part('epoch', at) * 1000)::bigint AS millis) in_millis
         WHERE (millis, run.room, seq) < ($1, $2, $3) AND run.room = coalesce($4, run.room)
            AND millis >= $8 AND kind = coalesce($9, kind)
            AND author = coalesce($5, author) AND (run.room IN (SELECT unnest($6::bigint[]))
                OR (NOT $10 AND (SELECT visibility = 'public' FROM rooms WHERE id = run.room)))
         ORDER BY millis DESC, run.room DESC, seq DESC LIMIT $7",
        super::EVENTS_OF_RUN
    )));
    let query = query.bind(search.before.at_millis).bind(search.before.room).bind(search.before.seq);
    let query = query.bind(search.room).bind(search.author).bind(private_rooms).bind(most as i64);
    Ok(query
        .bind(search.since_millis)
        .bind(&search.kind)
        .bind(search.is_guest)
        .fetch_all(database)
        .await?
        .into_iter()
        .map(|(at_millis, room, seq)| Position { at_millis, room, seq })
        .collect())
}
