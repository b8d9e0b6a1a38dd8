//! Rows as a statement's parameters.

use sqlx::{
    Encode, Postgres, QueryBuilder, Type,
    encode::IsNull,
    error::BoxDynError,
    postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo, types::Oid},
};

use crate::wire::Time;

pub type Statement = QueryBuilder<Postgres>;

/// A subquery with an array for each column, or for a single row plain values, which Postgres sets up far sooner.
/// In a `FROM`, `unnest` would store each array's rows first.
pub struct Rows<'s, 'r, R> {
    sql: &'s mut Statement,
    rows: &'r [R],
    separator: &'static str,
}

impl<'s, 'r, R> Rows<'s, 'r, R> {
    pub fn new(sql: &'s mut Statement, rows: &'r [R]) -> Self {
        Self { sql, rows, separator: "(SELECT " }
    }

    pub fn column<T>(&mut self, name: &str, value: impl Fn(&'r R) -> T) -> &mut Self
    where
        T: Encode<'r, Postgres> + Type<Postgres> + PgHasArrayType,
    {
        self.sql.push(std::mem::replace(&mut self.separator, ", "));
        match self.rows {
            [only] => self.sql.push_bind(value(only)),
            rows => self.sql.push("unnest(").push_bind(Vec::from_iter(rows.iter().map(value))).push(")"),
        };
        self.sql.push(" AS ").push(name);
        self
    }

    pub fn named(&mut self, name: &str) {
        self.sql.push(") AS ").push(name);
    }
}

/// A `timestamptz`, which is microseconds since the year 2000.
pub struct Timestamp(pub Time);

const UNIX_MILLIS_AT_2000: i64 = 946_684_800_000;

impl Type<Postgres> for Timestamp {
    fn type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(1184))
    }
}

impl PgHasArrayType for Timestamp {
    fn array_type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(1185))
    }
}

impl Encode<'_, Postgres> for Timestamp {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Postgres>::encode((self.0.unix_millis() - UNIX_MILLIS_AT_2000) * 1000, buffer)
    }
}
