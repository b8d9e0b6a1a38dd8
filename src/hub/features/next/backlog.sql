-- A member's unread speech in one room, and its new items there.
-- $1 room, $2 member, $3 its name, $4 the log's head, $5 how far it has been shown the room, $6 and $7 how many events and items.
WITH me AS (
    SELECT read_mark, wake FROM members WHERE (room, who) = ($1, $2) AND standing = 'member'
), new_items AS (
    SELECT seq, first_seq, line, kind FROM items
    WHERE (who, room) = ($2, $1) AND acked_at IS NULL AND seq > 0 AND seq <= $4 ORDER BY seq LIMIT $7
), wanted AS (
    (SELECT seq FROM events WHERE room = $1 AND speech AND seq > (SELECT read_mark FROM me) AND seq <= $4
        ORDER BY seq LIMIT $6)
    -- What was acked and never shown is no news, but a version must not step over it.
    UNION (SELECT seq FROM events WHERE room = $1 AND speech AND seq > $5 AND seq <= (SELECT read_mark FROM me)
        ORDER BY seq DESC LIMIT $6)
    UNION SELECT seq FROM new_items
)
SELECT json_build_object('read_mark', read_mark, 'wake', wake,
    'items', ARRAY(SELECT new_items FROM new_items ORDER BY seq),
    'events', ARRAY(
        SELECT json_build_object('seq', seq, 'line', line, 'is_speech', speech, 'is_mine', (author = $2) IS TRUE,
            'passed_check', kind IN ('message', 'ask') AND (extra ?| '{forced,a2a}') IS NOT TRUE,
            'is_human', speech AND author IN (SELECT who FROM humans),
            'names_me', (extra -> 'mentions' ? $3 OR extra -> 'to' ? $3) IS TRUE,
            'is_open_ask', kind = 'ask' AND seq IN (SELECT seq FROM asks WHERE room = $1 AND state = 'open'),
            'bytes', coalesce(octet_length(content), 0) + greatest(octet_length(extra::text) - 200, 0))
        FROM wanted, LATERAL (SELECT line, speech, author, kind, content, extra FROM current_events e
            WHERE (e.room, e.seq) = ($1, wanted.seq) OFFSET 0) e
        ORDER BY seq))
FROM me
