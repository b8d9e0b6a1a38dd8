-- The rooms with unread speech. Those that wake me come first, and of them those in which a human spoke.
WITH unread AS (
    SELECT room, room_name, read_mark, head, from_humans,
        wake = 'everything' OR (wake = 'important' AND (from_humans > 0 OR EXISTS (
            SELECT FROM asks WHERE room = m.room AND state = 'open' AND seq > m.read_mark AND creditor <> q.who))) AS wakes
    FROM mine m, LATERAL (SELECT count(*) FILTER (WHERE author IN (SELECT who FROM humans)) AS from_humans FROM (
        SELECT author FROM events
        WHERE room = m.room AND seq > m.read_mark AND seq <= m.any_human_seq AND speech AND author <> q.who
        ORDER BY seq DESC LIMIT 1000) newest) counted
    WHERE has_unread
)
SELECT json_build_object('total', count(*), 'wakes', bool_or(wakes) IS TRUE, 'rows', ARRAY(
    SELECT json_build_object('room', room, 'room_name', room_name, 'read_mark', read_mark, 'head', head, 'wakes', wakes,
        'unread', counts.speech - counts.amended, 'amended', nullif(counts.amended, 0), 'from_humans', nullif(from_humans, 0),
        'open_asks', (SELECT count(*) FROM (SELECT FROM asks WHERE room = page.room AND state = 'open' LIMIT 1000) counted))
    FROM (SELECT * FROM unread ORDER BY wakes DESC, from_humans = 0, room OFFSET q.skip LIMIT q.most) page, LATERAL (
        SELECT count(*) AS speech, count(*) FILTER (WHERE kind IN ('correction', 'retraction')) AS amended FROM (
            SELECT kind FROM events e WHERE e.room = page.room AND e.seq > page.read_mark AND e.speech AND e.author <> q.who
            ORDER BY e.seq LIMIT 1000) counted) counts
    ORDER BY wakes DESC, from_humans = 0, room))
FROM unread
