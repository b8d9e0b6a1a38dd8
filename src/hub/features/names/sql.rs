//! Changing a name, with every stored copy of it, in one transaction.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use crate::{
    features::owners::sql::owners::record,
    ledger::{Ledger, failed, pool::Pooled},
    rules::{Person, PersonId, RoomId, chat_name, direct_name, limits::FORMER_NAMES, names},
    wire::{Code, Participant, Refusal, Seq},
};

/// A participant `p` in its wire form.
pub(crate) const PARTICIPANT_JSON: &str = "jsonb_build_object('id', public_id, 'name', name, 'kind', kind, 'guest', guest,
    'owner', (SELECT name FROM participants WHERE id = p.owner), 'admin', EXISTS (SELECT FROM humans WHERE who = p.id AND admin),
    'suspended', suspended_by_admin OR suspended_by_owner, 'retired', stopped, 'created_at', created_at,
    'last_active', (SELECT last_active FROM presence WHERE who = p.id))";

#[derive(Clone, Copy)]
pub enum Named {
    Room,
    Participant,
}

pub enum Renaming<'a> {
    Chosen {
        name: &'a str,
        by: &'a Person,
    },
    /// To a name that nobody can choose, which frees all that it had.
    Retired,
}

impl Named {
    fn table(self) -> &'static str {
        match self {
            Named::Room => "rooms",
            Named::Participant => "participants",
        }
    }

    /// To be asked after the row has taken the name, as that waits out a rename that gives it up.
    pub(crate) async fn was_anothers(self, name: &str, id: i64, database: &mut Pooled) -> Result<bool, Refusal> {
        // With EXISTS, Postgres would scan the table in the hope of an early match.
        let sql = format!("SELECT count(*) > 0 FROM {} WHERE former_keys @> ARRAY[$1] AND id <> $2", self.table());
        query_scalar(AssertSqlSafe(sql)).bind(names::key(name)).bind(id).fetch_one(database).await.map_err(failed)
    }

    /// Returns the name that it had, and how many former ones it now has.
    async fn set(
        self,
        id: i64,
        name: &str,
        keeps_former: bool,
        database: &mut Pooled,
    ) -> Result<(String, i32), Refusal> {
        let table = self.table();
        let sql = format!(
            "UPDATE {table} SET name = $2, name_key = $3,
                former_keys = CASE WHEN $4 THEN nullif(array_remove(former_keys || name_key, $3), '{{}}') END
             FROM (SELECT name AS was FROM {table} WHERE id = $1 FOR UPDATE) earlier WHERE id = $1
             RETURNING was, coalesce(cardinality(former_keys), 0)"
        );
        let update = query_as(AssertSqlSafe(sql)).bind(id).bind(name).bind(names::key(name)).bind(keeps_former);
        let changed = update.fetch_one(&mut *database).await.map_err(|error| match error.as_database_error() {
            Some(fault) if fault.is_unique_violation() => names::taken(name),
            _ => failed(error),
        })?;
        if self.was_anothers(name, id, database).await? { Err(names::taken(name)) } else { Ok(changed) }
    }

    async fn choose(self, id: i64, name: &str, database: &mut Pooled) -> Result<String, Refusal> {
        match self.set(id, name, true, database).await? {
            (_, former) if former as usize > FORMER_NAMES => Err(Code::LimitReached
                .because(format!("It has had {FORMER_NAMES} other names, and can only go back to one of those."))),
            (was, _) => Ok(was),
        }
    }
}

impl Ledger {
    pub async fn participant(&self, who: PersonId) -> Result<Participant, Refusal> {
        let sql = format!("SELECT {PARTICIPANT_JSON} FROM participants p WHERE id = $1");
        self.json(query_scalar(AssertSqlSafe(sql)).bind(who)).await
    }

    pub async fn rename_room(&self, room: RoomId, name: &str, by: &Person) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let was = Named::Room.choose(room, name, &mut transaction).await?;
        if was != name {
            outdate(&[room], &mut transaction).await?;
            let owner = by.mandate.as_ref().map(|mandate| &mandate.owner);
            announce(&[room], by.id, json!({"formerly": was, "name": name, "for": owner}), &mut transaction).await?;
        }
        transaction.commit().await.map_err(failed)
    }

    pub async fn rename_participant(&self, who: PersonId, renaming: Renaming<'_>) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let database = &mut *transaction;
        // Two at once could each hold an event, or a room, that the other needs.
        let in_turn = query("SELECT pg_advisory_xact_lock('participants'::regclass::oid::bigint)");
        in_turn.execute(&mut *database).await.map_err(failed)?;
        let facts = query_as(
            "SELECT name, retired_at IS NOT NULL, EXISTS (SELECT FROM relay_keys WHERE who = id)
             FROM participants WHERE id = $1 FOR UPDATE",
        );
        let (was, is_retired, has_keys): (String, bool, bool) =
            facts.bind(who).fetch_one(&mut *database).await.map_err(failed)?;
        let name = match renaming {
            Renaming::Chosen { name, .. } if name == was => return Ok(()),
            Renaming::Chosen { .. } if is_retired => {
                return Err(Code::Absent.because("A retired agent keeps its name."));
            }
            Renaming::Chosen { name, .. } if has_keys && names::key(name) != names::key(&was) => {
                return Err(Code::Sealed.because(
                    "It has encrypted chats, and its friends' clients know its key by its name. It was not renamed.",
                ));
            }
            Renaming::Chosen { name, .. } => {
                Named::Participant.choose(who, name, database).await.map(|_| name.to_owned())?
            }
            Renaming::Retired => {
                let name = format!("{}~retired-{who}", was.split('~').next().unwrap_or_default());
                Named::Participant.set(who, &name, false, database).await.map(|_| name)?
            }
        };
        let rooms = follow_in_logs(who, (&was, &name), database).await?;
        let copies = query(
            "WITH asked AS (UPDATE asks SET creditor_name = CASE creditor WHEN $1 THEN $3 ELSE creditor_name END,
                    debtor_name = CASE debtor WHEN $1 THEN $3 ELSE debtor_name END WHERE room = ANY($4) AND $1 IN (creditor, debtor)),
                leased AS (UPDATE leases SET holder_name = $3 WHERE holder = $1),
                listed AS (UPDATE listings SET for_owner = $3 WHERE for_owner = $2)
             -- Their credentials carry their owner's name.
             UPDATE participants SET owner = owner WHERE owner = $1",
        );
        copies.bind(who).bind(&was).bind(&name).bind(&rooms).execute(&mut *database).await.map_err(failed)?;
        rename_rooms_for_two(who, &name, matches!(renaming, Renaming::Chosen { .. }), database).await?;
        if let Renaming::Chosen { by, .. } = renaming {
            let told = query_scalar(
                "SELECT room FROM members JOIN rooms ON id = room
                 WHERE who = $1 AND standing = 'member' AND kind <> 'post' AND NOT archived",
            );
            let told: Vec<RoomId> = told.bind(who).fetch_all(&mut *database).await.map_err(failed)?;
            announce(&told, by.id, json!({"member": name, "formerly": was, "name": name}), database).await?;
        }
        transaction.commit().await.map_err(failed)
    }

    /// Its credentials stay, so that their holder is told why they are refused.
    pub async fn mark_retired(&self, agent: PersonId) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let mark = query_scalar(
            "WITH unhooked AS (DELETE FROM webhooks WHERE who = $1), idle AS (DELETE FROM presence WHERE who = $1),
                ungranted AS (UPDATE grants SET revoked = true WHERE agent = $1 AND NOT revoked)
             UPDATE participants SET stopped = true, retired_at = coalesce(retired_at, now()), owner = NULL,
                suspended_by_owner = false
             FROM (SELECT owner AS had FROM participants WHERE id = $1 FOR NO KEY UPDATE) earlier WHERE id = $1 RETURNING had",
        );
        let owner: Option<PersonId> = mark.bind(agent).fetch_one(&mut *transaction).await.map_err(failed)?;
        if let Some(owner) = owner {
            record(owner, Some(agent), "retired", json!({}), &mut *transaction).await?;
        }
        transaction.commit().await.map_err(failed)
    }

    /// Those in which it owes an answer, or has a lease or a turn.
    pub async fn rooms_that_wait_for(&self, who: PersonId) -> Result<Vec<RoomId>, Refusal> {
        let rooms = query_scalar(
            "SELECT room FROM asks WHERE debtor = $1 AND state = 'owed'
             UNION SELECT room FROM leases WHERE holder = $1 AND until > now()
             UNION SELECT room FROM floors WHERE until > now() AND (holder -> 'who') = to_jsonb($1)",
        );
        rooms.bind(who).fetch_all(&self.pool).await.map_err(failed)
    }
}

/// Returns the rooms in which it was ever named. They are locked from then on.
async fn follow_in_logs(
    who: PersonId,
    (was, name): (&str, &str),
    database: &mut Pooled,
) -> Result<Vec<RoomId>, Refusal> {
    let declare =
        query("SELECT set_config('plenum.renamed_from', $1, true), set_config('plenum.renamed_to', $2, true)");
    declare.bind(was).bind(name).execute(&mut *database).await.map_err(failed)?;
    let heads = query_as(
        "SELECT id, head FROM rooms WHERE id IN (SELECT room FROM members WHERE who = $1
            UNION SELECT room FROM members JOIN participants p ON p.id = who WHERE owner = $1
            UNION SELECT room FROM events WHERE extra ->> 'for' = $2)",
    );
    let heads: Vec<(RoomId, Seq)> = heads.bind(who).bind(was).fetch_all(&mut *database).await.map_err(failed)?;
    let (rooms, heads): (Vec<_>, Vec<_>) = heads.into_iter().unzip();
    let follow = |after: Vec<Seq>| {
        let update = query(
            "UPDATE events e SET extra = renamed(extra, $1, $2) FROM unnest($3::bigint[], $4::bigint[]) rest (room, after)
             WHERE e.room = rest.room AND seq > after
                AND (extra -> 'mentions' ? $1 OR extra -> 'to' ? $1 OR $1 IN (extra ->> 'member', extra ->> 'for'))",
        );
        update.bind(was).bind(name).bind(&rooms).bind(after)
    };
    // The long part comes before the locks, for which sends wait.
    follow(vec![0; rooms.len()]).execute(&mut *database).await.map_err(failed)?;
    outdate(&rooms, database).await?;
    follow(heads).execute(database).await.map_err(failed)?;
    Ok(rooms)
}

/// Their names are made of their two participants'.
async fn rename_rooms_for_two(
    who: PersonId,
    name: &str,
    keeps_former: bool,
    database: &mut Pooled,
) -> Result<(), Refusal> {
    let pairs = query_as(
        "SELECT id, kind = 'direct', (SELECT name FROM participants WHERE id = creator + partner - $1)
         FROM rooms WHERE kind IN ('direct', 'chat') AND $1 IN (creator, partner) ORDER BY id",
    );
    let pairs: Vec<(RoomId, bool, String)> = pairs.bind(who).fetch_all(&mut *database).await.map_err(failed)?;
    outdate(&Vec::from_iter(pairs.iter().map(|pair| pair.0)), database).await?;
    for (room, is_direct, other) in pairs {
        let [one, other] = [name.to_owned(), other].map(|name| Person { name, ..Person::default() });
        let name = if is_direct { direct_name(&one, &other) } else { chat_name(&one, &other) };
        Named::Room.set(room, &name, keeps_former, database).await?;
    }
    Ok(())
}

async fn outdate(rooms: &[RoomId], database: &mut Pooled) -> Result<(), Refusal> {
    query("SELECT outdate_rooms($1)").bind(rooms).execute(database).await.map(drop).map_err(failed)
}

/// Appends a `rename` event to rooms that are outdated. It is no speech, so of a tally only the head moves.
async fn announce(rooms: &[RoomId], by: PersonId, fields: Value, database: &mut Pooled) -> Result<(), Refusal> {
    let append = query(
        "WITH moved AS (UPDATE rooms SET head = head + 1 WHERE id = ANY($1) RETURNING id, head)
         INSERT INTO events (room, seq, at, line, author, speech, kind, extra)
         SELECT id, head, date_trunc('milliseconds', clock_timestamp()), 0, $2, false, 'rename', jsonb_strip_nulls($3) FROM moved",
    );
    append.bind(rooms).bind(by).bind(fields).execute(database).await.map(drop).map_err(failed)
}
