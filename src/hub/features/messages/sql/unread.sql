-- What others said in each line of a stretch of the log, and which of it the reader has yet to be shown.
-- `UnreadQuery` explains the question's fields.
SELECT (
    WITH reader AS (
        SELECT since, confirmed, greatest(q.earliest, least(q.latest, confirmed)) AS start
        FROM (SELECT since, greatest(q.confirmed, read_mark) AS confirmed FROM members WHERE (room, who) = (q.room, q.reader)) member
    ), stretch AS NOT MATERIALIZED (
        SELECT seq, line, author, kind, extra FROM events WHERE room = q.room AND speech AND (line <> 0 OR seq > q.main_line_start)
            AND seq > (SELECT start FROM reader) AND seq <= q.through
    ), said AS (
        SELECT * FROM stretch WHERE q.line IS NULL OR (q.line = 0 AND line = 0)
        UNION ALL
        SELECT * FROM stretch WHERE q.line <> 0 AND line = q.line AND line <> 0
    ), judged AS (
        SELECT seq, line, author, extra -> 'mentions' ? q.name AS mentions_me,
            (author IN (SELECT who FROM humans) OR extra -> 'mentions' ? q.name OR extra -> 'to' ? q.name OR seq IN (
                SELECT seq FROM items WHERE (who, room) = (q.reader, q.room) AND seq > (SELECT start FROM reader)
                    AND kind IN ('answer', 'ball', 'direct')
            ) OR kind IN ('correction', 'retraction') AND EXISTS (
                SELECT FROM events amended WHERE amended.room = q.room AND amended.extra -> 'mentions' ? q.name AND amended.seq IN (
                    (said.extra ->> 'of')::bigint, (SELECT original FROM search_revisions r WHERE (r.room, r.seq) = (q.room, said.seq)))
            )) IS TRUE AS is_important,
            coalesce((q.shown_lines ->> line::text)::bigint, q.shown) AS shown,
            -- Whoever passed the check in a line had seen what came before.
            coalesce(max(seq) FILTER (WHERE author = q.reader AND kind IN ('message', 'ask') AND extra -> 'forced' IS NULL)
                OVER (PARTITION BY line), 0) AS spoke
        FROM said
    ), others AS (
        -- A reply can be lost, so what matters most is shown again until the reader confirms it.
        SELECT judged.*, seq > greatest(since, spoke,
            CASE WHEN is_important OR line = coalesce(q.line, 0) THEN least(shown, confirmed) ELSE shown END) AS is_due
        FROM judged, reader WHERE author <> q.reader
    ), lines AS (
        SELECT line, count(*) AS count, count(*) FILTER (WHERE mentions_me) AS mentions,
            coalesce((array_agg(seq ORDER BY seq DESC) FILTER (WHERE is_due))[:q.max_newest], '{}') AS newest,
            coalesce((array_agg(seq ORDER BY seq) FILTER (WHERE is_due AND is_important))[:q.max_important], '{}') AS important
        FROM others GROUP BY line HAVING bool_or(is_due) OR line = q.line
        ORDER BY line = 0 DESC, bool_or(is_due AND is_important) DESC, max(seq) DESC LIMIT q.max_lines
    )
    SELECT to_json(ARRAY(SELECT lines FROM lines))::text WHERE {is_small}
) FROM json_to_recordset($1::json) q (room bigint, reader bigint, name text, line bigint, earliest bigint, latest bigint,
    main_line_start bigint, through bigint, confirmed bigint, shown_lines jsonb, shown bigint,
    max_newest int, max_important int, max_lines int)
