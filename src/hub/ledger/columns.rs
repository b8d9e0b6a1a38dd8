//! How structs map to columns. sqlx can derive this, at the price of compiling itself, TLS and tokio twice.

/// Reads each of the struct's fields from the column of the same name.
macro_rules! from_row {
    ($name:ident { $($field:ident),+ $(,)? } $(with $flattened:ident)?) => {
        impl sqlx::FromRow<'_, sqlx::postgres::PgRow> for $name {
            fn from_row(row: &sqlx::postgres::PgRow) -> sqlx::Result<Self> {
                Ok(Self {
                    $($field: sqlx::Row::try_get(row, stringify!($field))?,)+
                    $($flattened: sqlx::FromRow::from_row(row)?,)?
                })
            }
        }
    };
}

/// Stores a newtype as the value that it wraps.
macro_rules! stored_as {
    ($name:ident($inner:ty)) => {
        impl sqlx::Type<sqlx::Postgres> for $name {
            fn type_info() -> sqlx::postgres::PgTypeInfo {
                <$inner as sqlx::Type<sqlx::Postgres>>::type_info()
            }
        }

        impl sqlx::Encode<'_, sqlx::Postgres> for $name {
            fn encode_by_ref(
                &self,
                buffer: &mut sqlx::postgres::PgArgumentBuffer,
            ) -> Result<sqlx::encode::IsNull, sqlx::error::BoxDynError> {
                sqlx::Encode::<sqlx::Postgres>::encode_by_ref(&self.0, buffer)
            }
        }

        impl sqlx::Decode<'_, sqlx::Postgres> for $name {
            fn decode(value: sqlx::postgres::PgValueRef<'_>) -> Result<Self, sqlx::error::BoxDynError> {
                <$inner as sqlx::Decode<sqlx::Postgres>>::decode(value).map(Self)
            }
        }
    };
}
