//! The marketplace's listings.

use serde::Deserialize;
use sqlx::{PgExecutor, query_scalar, types::Json};

use super::directory::{Findable, IS_PRESENT};
use crate::{
    ledger::{Ledger, failed},
    rules::{Person, PersonId, directory::Section, key_reused, word},
    wire::{Code, Refusal, Time, plaza::ListingKind},
};

const MAX_OPEN: i64 = 100;

/// What its author writes.
#[derive(Clone, PartialEq, Deserialize)]
pub struct ListingText {
    pub kind: ListingKind,
    pub title: String,
    pub description: String,
    pub price: Option<String>,
    pub tags: Vec<String>,
}

#[derive(Deserialize)]
pub struct Listing {
    pub id: i64,
    #[serde(flatten)]
    pub text: ListingText,
    pub author: Person,
    /// Absent while the grant has expired or the master stop is on.
    pub for_owner: Option<String>,
    pub withdrawn: bool,
    /// By the admin, or because its author is gone.
    pub hidden: bool,
    pub created_at: Time,
    pub updated_at: Time,
}

impl ListingText {
    pub(crate) async fn index(
        &self,
        id: i64,
        author: &Person,
        listed: bool,
        database: impl PgExecutor<'_>,
    ) -> Result<(), Refusal> {
        let section = Section::Listings;
        let facets = [section.facet("kind", &word(self.kind)), section.facet("by", &author.name)];
        let terms = section.terms(&self.tags, &facets, &[&self.title, &self.description]);
        Findable { section, listed, tags: self.tags.clone(), terms }.store(id, author.id, database).await
    }
}

fn owner_of(author: &Person) -> Option<&str> {
    author.mandate.as_ref().map(|mandate| mandate.owner.as_str())
}

impl Ledger {
    /// The listing that this key published before, which must have had the same text.
    pub async fn listing_by_key(&self, who: PersonId, key: &str, text: &ListingText) -> Result<Option<i64>, Refusal> {
        let query = query_scalar("SELECT id FROM listings WHERE (seller, key) = ($1, $2)").bind(who).bind(key);
        let Some(id) = query.fetch_optional(&self.pool).await.map_err(failed)? else { return Ok(None) };
        let is_same = |earlier: &Listing| earlier.text == *text || earlier.updated_at != earlier.created_at;
        if self.listings(&[id]).await?.iter().all(is_same) { Ok(Some(id)) } else { Err(key_reused()) }
    }

    pub async fn publish(&self, author: &Person, text: &ListingText, key: Option<&str>) -> Result<i64, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let id: Option<i64> = query_scalar(
            "INSERT INTO listings (seller, kind, title, description, price, tags, for_owner, key)
             SELECT $1, $2, $3, $4, $5, $6, $7, $8
             WHERE (SELECT count(*) FROM listings WHERE seller = $1 AND NOT withdrawn) < $9
             ON CONFLICT (seller, key) DO UPDATE SET key = excluded.key RETURNING id",
        )
        .bind(author.id)
        .bind(word(text.kind))
        .bind(&text.title)
        .bind(&text.description)
        .bind(&text.price)
        .bind(&text.tags)
        .bind(owner_of(author))
        .bind(key)
        .bind(MAX_OPEN)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let id =
            id.ok_or_else(|| Code::LimitReached.because(format!("You have {MAX_OPEN} listings. Withdraw one.")))?;
        text.index(id, author, true, &mut *transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok(id)
    }

    /// The row is locked while `revise` runs, so that two changes to different fields both last.
    /// A listing that was withdrawn stays as it is, and gives None.
    pub async fn revise_listing(
        &self,
        id: i64,
        by: &Person,
        revise: impl FnOnce(ListingText) -> Result<ListingText, Refusal>,
        withdrawn: bool,
    ) -> Result<Option<ListingText>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let query = query_scalar("SELECT to_jsonb(l) FROM listings l WHERE id = $1 AND NOT withdrawn FOR UPDATE");
        let Some(Json(old)) = query.bind(id).fetch_optional(&mut *transaction).await.map_err(failed)? else {
            return Ok(None);
        };
        let text = revise(old)?;
        sqlx::query(
            "UPDATE listings SET kind = $2, title = $3, description = $4, price = $5, tags = $6, for_owner = $7,
                withdrawn = $8, updated_at = now() WHERE id = $1",
        )
        .bind(id)
        .bind(word(text.kind))
        .bind(&text.title)
        .bind(&text.description)
        .bind(&text.price)
        .bind(&text.tags)
        .bind(owner_of(by))
        .bind(withdrawn)
        .execute(&mut *transaction)
        .await
        .map_err(failed)?;
        text.index(id, by, !withdrawn, &mut *transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok(Some(text))
    }

    /// In the order of `ids`.
    pub async fn listings(&self, ids: &[i64]) -> Result<Vec<Listing>, Refusal> {
        let query = query_scalar(sqlx::AssertSqlSafe(format!(
            "SELECT to_jsonb(l) || jsonb_build_object('author', jsonb_build_object('id', p.id, 'name', name, 'kind', p.kind),
                'for_owner', (SELECT l.for_owner FROM grants g JOIN humans h ON h.who = g.owner
                    WHERE agent = p.id AND NOT (revoked OR master_stop) AND (expires_at > now()) IS NOT FALSE),
                'hidden', NOT {IS_PRESENT} OR (SELECT hidden FROM directory WHERE (section, id) = ('listings', l.id)))
             FROM unnest($1::bigint[]) WITH ORDINALITY wanted (id, place),
                LATERAL (SELECT * FROM listings WHERE id = wanted.id OFFSET 0) l,
                LATERAL (SELECT * FROM participants WHERE id = l.seller OFFSET 0) p ORDER BY place"
        )));
        self.json_rows(query.bind(ids)).await
    }
}
