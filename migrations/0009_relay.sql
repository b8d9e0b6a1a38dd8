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

-- Ciphertext never enters the search index.
CREATE OR REPLACE FUNCTION note_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO search_backlog (text_bytes, times, rooms, seqs, authors)
    SELECT sum(octet_length(content)), array_agg(at), array_agg(room), array_agg(seq), array_agg(author)
    FROM appended WHERE content IS NOT NULL AND extra ? 'sealed' IS NOT TRUE HAVING count(*) > 0;
    RETURN NULL;
END $$;

CREATE OR REPLACE PROCEDURE reindex_search() LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(search_lock());
    WITH no_backlog AS (DELETE FROM search_backlog),
        no_segments AS (DELETE FROM search_segments),
        no_shelves AS (DELETE FROM search_shelves)
    INSERT INTO search_backlog (text_bytes, times, rooms, seqs, authors)
    SELECT sum(bytes), array_agg(at), array_agg(room), array_agg(seq), array_agg(author) FROM (
        SELECT at, room, seq, author, octet_length(content) AS bytes,
            sum(octet_length(content) + 256) OVER (ORDER BY at, room, seq) / (1024 * 1024) AS lot
        FROM events WHERE content IS NOT NULL AND extra ? 'sealed' IS NOT TRUE
    ) speech GROUP BY lot ORDER BY lot;
$$;
