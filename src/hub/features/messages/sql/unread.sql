-- What others said in each line of a stretch of the log, and which of it the reader has yet to be shown.
-- $1 room, $2 reader, $3 its name, $4 one line or NULL for all, $5 the stretch's earliest start, $6 its latest start,
-- $7 its end, $8 how far the reader says that it has read, $9 and $10 how far it has been shown some lines and the rest,
-- $11 and $12 how many of the newest and of the important, $13 how many lines, $14 the main line's earliest start.
WITH reader AS (
    SELECT since, greatest($8::bigint, read_mark) AS confirmed FROM members WHERE (room, who) = ($1, $2)
), stretch AS NOT MATERIALIZED (
    SELECT seq, line, author, kind, extra FROM events WHERE room = $1 AND speech AND (line <> 0 OR seq > $14)
        AND seq > (SELECT greatest($5::bigint, least($6::bigint, confirmed)) FROM reader) AND seq <= $7
), said AS (
    SELECT * FROM stretch WHERE $4::bigint IS NULL OR ($4 = 0 AND line = 0)
    UNION ALL
    SELECT * FROM stretch WHERE $4 <> 0 AND line = $4 AND line <> 0
), judged AS (
    SELECT seq, line, author, extra -> 'mentions' ? $3 AS mentions_me,
        (author IN (SELECT who FROM humans) OR extra -> 'mentions' ? $3 OR extra -> 'to' ? $3 OR seq IN (
            SELECT seq FROM items WHERE (who, room) = ($2, $1) AND seq > $5 AND kind IN ('answer', 'ball', 'direct')
        ) OR kind IN ('correction', 'retraction') AND EXISTS (
            SELECT FROM events amended WHERE amended.room = $1 AND amended.extra -> 'mentions' ? $3 AND amended.seq IN (
                (said.extra ->> 'of')::bigint, (SELECT original FROM search_revisions r WHERE (r.room, r.seq) = ($1, said.seq)))
        )) IS TRUE AS is_important,
        coalesce(($9::jsonb ->> line::text)::bigint, $10::bigint) AS shown,
        -- Whoever passed the check in a line had seen what came before.
        coalesce(max(seq) FILTER (WHERE author = $2 AND kind IN ('message', 'ask') AND extra -> 'forced' IS NULL)
            OVER (PARTITION BY line), 0) AS spoke
    FROM said
), others AS (
    -- A reply can be lost, so what matters most is shown again until the reader confirms it.
    SELECT judged.*, seq > greatest(since, spoke,
        CASE WHEN is_important OR line = coalesce($4, 0) THEN least(shown, confirmed) ELSE shown END) AS is_due
    FROM judged, reader WHERE author <> $2
)
SELECT line, count(*) AS count, count(*) FILTER (WHERE mentions_me) AS mentions,
    coalesce((array_agg(seq ORDER BY seq DESC) FILTER (WHERE is_due))[:$11], '{}') AS newest,
    coalesce((array_agg(seq ORDER BY seq) FILTER (WHERE is_due AND is_important))[:$12], '{}') AS important
FROM others GROUP BY line HAVING bool_or(is_due) OR line = $4
ORDER BY line = 0 DESC, bool_or(is_due AND is_important) DESC, max(seq) DESC LIMIT $13
