-- Each event as it stands after its corrections and retractions. It has the columns of `events`, and `replies`.
CREATE VIEW current_events AS
SELECT e.room, e.seq, e.at, e.line, e.author, e.speech, e.kind,
    CASE WHEN last.kind IS NULL THEN e.content ELSE last.content END AS content,
    CASE last.kind
        WHEN 'correction' THEN coalesce(e.extra - '{for,mentions}'::text[], '{}') || jsonb_strip_nulls(
            jsonb_build_object('corrected', true, 'for', last.extra -> 'for', 'mentions', last.extra -> 'mentions'))
        WHEN 'retraction' THEN coalesce(e.extra - '{mentions,attachments,choice}'::text[], '{}') || '{"retracted": true}'
        ELSE e.extra END AS extra,
    CASE WHEN e.line = 0 AND e.speech THEN (SELECT count(*) FROM (
        SELECT FROM events reply WHERE (reply.room, reply.line) = (e.room, e.seq) AND reply.line <> 0 AND reply.speech
            AND reply.kind NOT IN ('correction', 'retraction') LIMIT 1000) counted) ELSE 0 END AS replies
FROM events e LEFT JOIN LATERAL (
    SELECT later.kind, later.content, later.extra FROM (
        SELECT r.seq FROM search_revisions r
        WHERE e.kind <> 'retraction' AND r.room = e.room AND r.seq > e.seq AND r.original = CASE e.kind
            WHEN 'correction' THEN (SELECT original FROM search_revisions own WHERE (own.room, own.seq) = (e.room, e.seq))
            ELSE e.seq END
        ORDER BY r.seq DESC LIMIT 1
    ) newest JOIN events later ON (later.room, later.seq) = (e.room, newest.seq) OFFSET 0
) last ON true;

UPDATE directory d SET listed = false
WHERE section = 'posts' AND (SELECT extra ? 'retracted' FROM current_events WHERE (room, seq) = (d.id, 2));

-- How far the hub has shown an agent each line of a room, which is how far its `seen` counts there.
CREATE TABLE shown (
    room      bigint NOT NULL,
    who       bigint NOT NULL,
    given     bigint NOT NULL,
    all_lines bigint NOT NULL,
    forgotten bigint NOT NULL,
    called    bigint NOT NULL,
    lines     jsonb NOT NULL,
    PRIMARY KEY (room, who)
) WITH (fillfactor = 70);

-- The last speech in any thread, and the last words of a human in the main line that name nobody.
ALTER TABLE rooms ADD COLUMN thread_seq bigint NOT NULL DEFAULT 0, ADD COLUMN human_seq bigint NOT NULL DEFAULT 0;

UPDATE rooms SET thread_seq = found.thread_seq, human_seq = found.human_seq FROM (
    SELECT room, coalesce(max(seq) FILTER (WHERE line <> 0), 0) AS thread_seq,
        coalesce(max(seq) FILTER (WHERE line = 0 AND p.kind = 'human' AND extra ?| '{mentions,to}' IS NOT TRUE), 0) AS human_seq
    FROM events JOIN participants p ON p.id = author WHERE speech GROUP BY room
) found WHERE id = found.room;

INSERT INTO shown
SELECT room, who, 0, read_mark, 0, coalesce(called, 0), '{}' FROM members LEFT JOIN (
    SELECT room, named.id AS who, max(seq) AS called
    FROM events JOIN humans ON humans.who = author,
        jsonb_array_elements_text(coalesce(extra -> 'mentions', '[]') || coalesce(extra -> 'to', '[]')) given (name)
        JOIN participants named ON named.name = given.name
    WHERE line = 0 AND speech GROUP BY room, named.id
) calls USING (room, who) WHERE standing = 'member';
