//! Paging through the directory.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use super::{Reply, sql::directory::Wanted};
use crate::{
    pipeline::{Call, call::page_size},
    rules::{
        PersonId,
        directory::{Progress, Section},
    },
    wire::{Code, Refusal, plaza::*},
};

/// Filters can leave little of a lot of candidates. After this many lots, a short page is returned.
const MAX_LOOKS: usize = 4;

pub struct Browse {
    pub section: Section,
    pub query: Option<String>,
    /// Labels that an entry must have, the rarest kind first.
    pub facets: Vec<(&'static str, Option<String>)>,
    pub not_by: Option<PersonId>,
    pub limit: Option<i64>,
    pub cursor: Option<String>,
}

pub fn limit(given: Option<i64>) -> Result<i64, Refusal> {
    page_size(given, 20, 50)
}

pub fn bad_cursor() -> Refusal {
    Code::BadInput
        .because("`cursor` must be as `more_request` gave it, with the same query. Leave it out to start again.")
}

impl Browse {
    /// A page of ids, and the cursor of the next.
    pub async fn run(&self, call: &Call) -> Result<(Vec<i64>, Option<String>), Refusal> {
        let (section, limit) = (self.section, limit(self.limit)? as usize);
        let all =
            Vec::from_iter(self.facets.iter().filter_map(|(facet, value)| Some(section.facet(facet, value.as_ref()?))));
        let any = match &self.query {
            Some(query) => section.query(query),
            None => vec![all.first().copied().unwrap_or(section.all())],
        };
        if any.is_empty() {
            return Ok((Vec::new(), None));
        }
        let mut next = Some(match &self.cursor {
            Some(cursor) => read(cursor).filter(|read| read.cuts.len() == any.len()).ok_or_else(bad_cursor)?,
            None => Progress::start(any.len()),
        });
        let (wanted, mut ids) = (Wanted { section, any, all, not_by: self.not_by }, Vec::new());
        for _ in 0..MAX_LOOKS {
            let Some(progress) = next.as_ref().filter(|_| ids.len() < limit) else { break };
            let found;
            (found, next) = progress.advance(call.hub.ledger.candidates(&wanted, progress).await?, limit - ids.len());
            ids.extend(found);
        }
        Ok((ids, next.as_ref().map(write)))
    }

    /// The next page; or, when nothing was found, the tags in use and a listing that says what is wanted.
    pub async fn ways_on(&self, call: &Call, found: &[i64], more_request: Option<NextRequest>) -> Reply<Paging> {
        let paging = Paging::new(more_request);
        if !found.is_empty() || self.cursor.is_some() {
            return Ok(paging);
        }
        let want_request = self.query.as_deref().filter(|_| self.section != Section::Posts).map(|query| {
            body(&ListingPublish::new(
                &query[..query.floor_char_boundary(super::commerce::TITLE_BYTES)],
                query,
                ListingKind::Want,
            ))
        });
        Ok(Paging { tags_in_use: Some(call.hub.ledger.tags_in_use(self.section).await?), want_request, ..paging })
    }
}

fn write(progress: &Progress) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(postcard::to_allocvec(progress).expect("progress is plain numbers"))
}

fn read(cursor: &str) -> Option<Progress> {
    postcard::from_bytes(&BASE64_URL_SAFE_NO_PAD.decode(cursor.trim()).ok()?).ok()
}
