-- Public keys only. Each but the first is KEY.SIGNATURE.
CREATE TABLE relay_keys (
    who          bigint PRIMARY KEY REFERENCES participants,
    signing_key  text NOT NULL,
    identity_key text NOT NULL,
    fallback_key text NOT NULL
);

-- A claimed key stays, so that a repeated publish cannot hand it out twice.
CREATE TABLE one_time_keys (
    who        bigint NOT NULL REFERENCES relay_keys ON DELETE CASCADE,
    key        text NOT NULL,
    signature  text NOT NULL,
    claimed_by bigint,
    claimed_at timestamptz,
    PRIMARY KEY (who, key)
);

CREATE INDEX events_sealed ON events (room, seq) WHERE extra ? 'sealed';
