-- Speech that is not indexed yet: one row for each commit, with a run of events for each room. An event is listed here
-- or in a segment, never in both, as one transaction moves it. Rows are taken by deleting them, so `id` is no cursor.
CREATE TABLE search_backlog (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bytes  bigint NOT NULL, -- roughly what indexing it will read
    rooms  bigint[] NOT NULL,
    firsts bigint[] NOT NULL,
    lasts  bigint[] NOT NULL
-- A commit must neither spend time compressing nor wait for the lock that truncation takes.
) WITH (toast_tuple_target = 8160, vacuum_truncate = false);

ALTER TABLE search_backlog ALTER rooms SET STORAGE EXTERNAL, ALTER firsts SET STORAGE EXTERNAL,
    ALTER lasts SET STORAGE EXTERNAL;

-- An inverted index of some messages. It never changes, until it is merged into a larger one.
CREATE TABLE search_segments (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    messages      bigint NOT NULL,
    bytes         bigint NOT NULL,
    oldest_millis bigint NOT NULL,
    newest_millis bigint NOT NULL
);

-- A segment is a sorted map, cut into shelves of a few kilobytes.
CREATE TABLE search_shelves (
    segment   bigint NOT NULL,
    first_key bigint NOT NULL,
    last_key  bigint NOT NULL,
    entries   bytea NOT NULL,
    PRIMARY KEY (segment, last_key)
) WITH (toast_tuple_target = 8160);
ALTER TABLE search_shelves ALTER COLUMN entries SET STORAGE EXTERNAL;

-- Each correction and retraction, with the event that began its chain. Only a chain's last text is current.
CREATE TABLE search_revisions (
    room     bigint NOT NULL,
    seq      bigint NOT NULL,
    original bigint NOT NULL,
    PRIMARY KEY (room, seq)
);
CREATE INDEX search_revisions_by_original ON search_revisions (room, original, seq);

CREATE FUNCTION add_search_revision(revision events) RETURNS void LANGUAGE sql AS $$
    INSERT INTO search_revisions
    SELECT revision.room, revision.seq, coalesce(earlier.original, revised.seq)
    FROM (VALUES ((revision.extra ->> 'of')::bigint)) revised (seq)
    LEFT JOIN search_revisions earlier ON (earlier.room, earlier.seq) = (revision.room, revised.seq)
$$;

CREATE FUNCTION note_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM add_search_revision(NEW);
    RETURN NULL;
END $$;
CREATE TRIGGER note_revision AFTER INSERT ON events
    FOR EACH ROW WHEN (NEW.kind = 'correction' OR NEW.kind = 'retraction') EXECUTE FUNCTION note_revision();

-- Whoever changes the index holds this lock.
CREATE FUNCTION search_lock() RETURNS bigint LANGUAGE sql AS $$ SELECT 'search_segments'::regclass::oid::bigint $$;

-- Drops the index, and puts the whole log into the backlog. One statement, so it is safe while hubs run.
CREATE PROCEDURE reindex_search() LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(search_lock());
    WITH no_backlog AS (DELETE FROM search_backlog),
        no_segments AS (DELETE FROM search_segments),
        no_shelves AS (DELETE FROM search_shelves)
    INSERT INTO search_backlog (bytes, rooms, firsts, lasts)
    SELECT sum(bytes), array_agg(room), array_agg(seq), array_agg(seq) FROM (
        SELECT room, seq, octet_length(content) + 64 AS bytes,
            sum(octet_length(content) + 256) OVER (ORDER BY at, room, seq) / (1024 * 1024) AS lot
        FROM events WHERE content IS NOT NULL AND extra -> 'sealed' IS NULL -- ciphertext
    ) speech GROUP BY lot ORDER BY lot;
$$;

CALL reindex_search();
SELECT add_search_revision(events) FROM events WHERE kind IN ('correction', 'retraction') ORDER BY room, seq;
