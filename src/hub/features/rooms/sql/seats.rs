//! Seats that were promised, and have not been given yet.

use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId},
    wire::Refusal,
};

/// Whether a row is meant for the participant $1.
macro_rules! is_for_them {
    () => {
        "coalesce(who, 0) = ANY(ARRAY[$1, (SELECT 0::bigint FROM humans h WHERE h.who = $1 AND h.admin)])"
    };
}

impl Ledger {
    pub async fn hub_admin(&self) -> Result<Option<PersonId>, Refusal> {
        sqlx::query_scalar("SELECT min(who) FROM humans WHERE admin").fetch_one(&self.pool).await.map_err(failed)
    }

    /// Without `who`, to the hub's admin.
    pub async fn promise_admins_seat(&self, room: RoomId, who: Option<PersonId>) -> Result<(), Refusal> {
        let promise = sqlx::query("INSERT INTO promised_seats VALUES ($1, $2, true) ON CONFLICT DO NOTHING");
        self.execute(promise.bind(room).bind(who)).await.map(drop)
    }

    /// Each a room, and whether the seat is an admin's.
    pub async fn promised_seats(&self, who: PersonId) -> Result<Vec<(RoomId, bool)>, Refusal> {
        let query =
            sqlx::query_as(concat!("SELECT room, admin FROM promised_seats WHERE ", is_for_them!(), " ORDER BY room"));
        query.bind(who).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn forget_promised_seat(&self, room: RoomId, who: PersonId) -> Result<(), Refusal> {
        let forget = sqlx::query(concat!("DELETE FROM promised_seats WHERE room = $2 AND ", is_for_them!()));
        self.execute(forget.bind(who).bind(room)).await.map(drop)
    }
}
