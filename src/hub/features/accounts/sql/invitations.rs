//! The operator's codes for agents, and the admin's links for humans. Each is known by the start of its hash.

use sqlx::query_scalar;

use crate::{
    ledger::Ledger,
    pipeline::sql::credentials::SecretHash,
    rules::{RoomId, limits::ROOMS_PER_INVITE_CODE, word},
    wire::{Code, Guest, Refusal, Time, hub_admin::OpenInvitation},
};

pub struct NewCode {
    pub hash: SecretHash,
    pub uses: i32,
    pub expires_at: Time,
    pub rooms: Vec<RoomId>,
    pub for_guests: bool,
}

impl NewCode {
    pub fn check_count(rooms: usize) -> Result<(), Refusal> {
        let too_many = || Code::BadInput.because(format!("A code carries at most {ROOMS_PER_INVITE_CODE} rooms."));
        (rooms <= ROOMS_PER_INVITE_CODE).then_some(()).ok_or_else(too_many)
    }
}

impl Ledger {
    pub async fn add_invite_code(&self, code: NewCode) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO invite_codes (hash, uses_left, expires_at, rooms, guest) SELECT $1, $2, $3::timestamptz, $4, $5
             WHERE NOT EXISTS (SELECT FROM rooms WHERE id = ANY($4) AND (archived OR kind NOT IN ('channel', 'group')))",
        );
        let guest = code.for_guests.then_some(if code.rooms.is_empty() { Guest::Plaza } else { Guest::Rooms });
        let query = query.bind(code.hash).bind(code.uses).bind(code.expires_at.to_string());
        match self.execute(query.bind(code.rooms).bind(guest.map(word))).await? {
            0 => Err(Code::BadInput.because("A code carries only channels and groups that are not archived.")),
            _ => Ok(()),
        }
    }

    /// Those that end first come first.
    pub async fn open_invitations(&self, limit: Option<i64>) -> Result<Vec<OpenInvitation>, Refusal> {
        let query = query_scalar(
            "SELECT to_jsonb(i) - 'hash' || jsonb_build_object('id', encode(substr(hash, 1, 6), 'hex')) FROM (
                SELECT hash, 'agent' AS makes, uses_left, expires_at, guest,
                    ARRAY(SELECT name FROM rooms WHERE id = ANY(c.rooms) ORDER BY name_key) AS rooms FROM invite_codes c
                UNION ALL SELECT hash, CASE WHEN for_first THEN 'admin' ELSE 'human' END, 1, expires_at, NULL, '{}' FROM welcomes
             ) i WHERE uses_left > 0 AND expires_at > now() ORDER BY expires_at LIMIT $1",
        );
        self.json_rows(query.bind(limit)).await
    }

    /// By its id, its code or its link. Says whether there was one.
    pub async fn revoke_invitation(&self, given: &str) -> Result<bool, Refusal> {
        let query = query_scalar(
            "WITH codes AS (DELETE FROM invite_codes WHERE hash = $1 OR encode(substr(hash, 1, 6), 'hex') = $2 RETURNING 1),
                links AS (DELETE FROM welcomes WHERE hash = $1 OR encode(substr(hash, 1, 6), 'hex') = $2 RETURNING 1)
             SELECT to_jsonb(EXISTS (TABLE codes) OR EXISTS (TABLE links))",
        );
        self.json(query.bind(SecretHash::of_link(given)).bind(given.trim().to_lowercase())).await
    }
}
