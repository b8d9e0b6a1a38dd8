-- $1 participant, $2 only this room, $3 only this kind, $4 offset, $5 limit.
-- One statement, so that the three lists and the receipt describe one moment.
WITH mine AS (
    SELECT m.*, r.name AS room_name, r.topic, r.head, r.any_human_seq, r.pause_seq,
        CASE r.any_who WHEN $1 THEN r.any_other ELSE r.any_seq END > m.read_mark AS has_unread
    FROM members m JOIN rooms r ON r.id = m.room
    WHERE m.who = $1 AND m.standing <> 'left' AND ($2::bigint IS NULL OR m.room = $2)
), addressed AS NOT MATERIALIZED (
    SELECT i.*, m.standing, m.read_mark
    FROM items i JOIN members m ON (m.room, m.who) = (i.room, i.who)
    WHERE i.who = $1 AND i.acked_at IS NULL
        AND (m.standing = 'member' OR (m.standing = 'invited' AND i.seq = m.since))
        AND (i.draft IS NULL OR (SELECT (holds, state) = (i.holds, 'held') FROM drafts
            WHERE (room, number) = (i.room, i.draft)))
        AND ($2 IS NULL OR i.room = $2) AND ($3::text IS NULL OR i.kind = $3)
), carried AS NOT MATERIALIZED (
    -- An ask that came with an invitation is the event after it, and stands in for its greeting.
    SELECT room, a.seq - 1 AS invitation, e.content
    FROM asks a JOIN current_events e USING (room, seq) WHERE a.debtor = $1 AND a.state <> 'closed'
), unread AS (
    SELECT m.*, from_humans, wake = 'everything' OR (wake = 'important' AND (from_humans > 0 OR EXISTS (
        SELECT FROM asks WHERE room = m.room AND state = 'open' AND seq > m.read_mark AND creditor <> $1))) AS wakes
    FROM mine m, LATERAL (SELECT count(*) FILTER (WHERE author IN (SELECT who FROM humans)) AS from_humans FROM (
        SELECT author FROM events
        WHERE room = m.room AND seq > m.read_mark AND seq <= m.any_human_seq AND speech AND author <> $1
        ORDER BY seq DESC LIMIT 1000) newest) counted
    WHERE standing = 'member' AND has_unread AND $3 IS NULL
), undecided AS (
    SELECT * FROM (
        SELECT 'draft' AS kind, d.changed_at AS at, d.room, r.name AS room_name, d.number, d.seen,
            NULL::bigint AS author, d.content, NULL::bigint AS text_seq, 2 AS urgency, d.intent = '"sealed"' AS sealed
        FROM drafts d JOIN rooms r ON r.id = d.room
        WHERE d.author = $1 AND d.state = 'held' AND ($2 IS NULL OR d.room = $2)
        UNION ALL
        SELECT 'invitation', e.at, m.room, m.room_name, m.since, 0, e.author,
            coalesce(e.content, m.topic, (SELECT content FROM carried WHERE (room, invitation) = (m.room, m.since))), NULL, 2, false
        FROM mine m JOIN current_events e ON (e.room, e.seq) = (m.room, m.since) WHERE m.standing = 'invited'
        UNION ALL
        SELECT 'ask', a.deadline, room, m.room_name, a.number, 0, a.creditor, NULL, a.seq, 0, false
        FROM asks a JOIN mine m USING (room) WHERE a.debtor = $1 AND a.state = 'owed' AND m.standing = 'member'
        UNION ALL
        SELECT 'ball', a.since, room, m.room_name, a.number, 0, a.debtor, NULL, a.seq, 1, false
        FROM asks a JOIN mine m USING (room)
        WHERE a.creditor = $1 AND a.state IN ('declined', 'failed', 'expired') AND m.standing = 'member'
    ) every_kind WHERE $3 IS NULL OR kind = $3
)
SELECT jsonb_build_object(
    'items', ARRAY(
        SELECT to_jsonb(i) || jsonb_build_object(
            'room_name', r.name, 'head', r.head, 'acked', i.acked_at IS NOT NULL, 'sender', coalesce(p.name, 'hub'),
            'sealed', (e.extra ? 'sealed' OR d.intent = '"sealed"') IS TRUE,
            'ask', to_jsonb(a), 'choices', coalesce(asked.extra -> 'choices', '[]'),
            'draft_seen', d.seen, 'speech', e.speech IS TRUE, 'event_kind', e.kind,
            'corrected', (CASE WHEN e.speech THEN e.extra ELSE asked.extra END ? 'corrected') IS TRUE,
            'retracted', (e.extra ? 'retracted' OR e.kind = 'retraction') IS TRUE,
            'text', left(coalesce(e.content, d.content, CASE WHEN e.speech THEN '' END, CASE i.kind WHEN 'invitation' THEN
                    coalesce(r.topic, (SELECT content FROM carried WHERE (room, invitation) = (i.room, i.seq))) END,
                asked.content, ''), 200))
        FROM (SELECT * FROM addressed ORDER BY at, room, first_seq OFFSET $4 LIMIT $5) i
        JOIN rooms r ON r.id = i.room
        LEFT JOIN LATERAL (SELECT author, speech, kind, content, extra FROM current_events
            WHERE (room, seq) = (i.room, i.seq) OFFSET 0) e ON true
        LEFT JOIN drafts d ON (d.room, d.number) = (i.room, i.draft)
        LEFT JOIN participants p ON p.id = e.author
        LEFT JOIN asks a ON (a.room, a.number) = (i.room, i.ask)
        LEFT JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (a.room, a.seq) OFFSET 0) asked ON true
        ORDER BY i.at, i.room, i.first_seq),
    'rooms', ARRAY(
        SELECT jsonb_build_object('room', room, 'room_name', room_name, 'read_mark', read_mark, 'head', head,
            'open_asks', (SELECT count(*) FROM (SELECT FROM asks WHERE room = u.room AND state = 'open' LIMIT 1000) counted),
            'from_humans', nullif(from_humans, 0), 'wakes', wakes,
            'unread', counts.speech - counts.amended, 'amended', nullif(counts.amended, 0))
        FROM (SELECT * FROM unread ORDER BY wakes DESC, from_humans = 0, room OFFSET $4 LIMIT $5) u, LATERAL (
            SELECT count(*) AS speech, count(*) FILTER (WHERE kind IN ('correction', 'retraction')) AS amended FROM (
                SELECT kind FROM events e WHERE e.room = u.room AND e.seq > u.read_mark AND e.speech AND e.author <> $1
                ORDER BY e.seq LIMIT 1000) counted) counts
        ORDER BY wakes DESC, from_humans = 0, room),
    'pending', ARRAY(
        SELECT jsonb_build_object('kind', u.kind, 'room', room, 'room_name', room_name, 'number', number,
            'seen', seen, 'sender', p.name, 'sealed', sealed, 'choices', coalesce(asked.extra -> 'choices', '[]'),
            'ask', (SELECT to_jsonb(a) FROM asks a WHERE text_seq IS NOT NULL AND (room, number) = (u.room, u.number)),
            'corrected', (asked.extra ? 'corrected') IS TRUE, 'text', left(coalesce(u.content, asked.content, ''), 200))
        FROM (SELECT * FROM undecided ORDER BY urgency, at, room, number OFFSET $4 LIMIT $5) u
        LEFT JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (u.room, text_seq) OFFSET 0) asked ON true
        LEFT JOIN participants p ON p.id = u.author ORDER BY urgency, at, room, number),
    'typing', ARRAY(
        SELECT jsonb_build_object('name', typist -> 'name', 'room', room_name, 'thread', line, 'until', typist -> 'until')
        FROM mine JOIN typing t USING (room), jsonb_array_elements(typists) typist
        WHERE standing = 'member' AND t.until > now() AND (typist ->> 'until')::timestamptz > now()
            AND (typist -> 'who')::bigint <> $1 LIMIT $5),
    'paused', ARRAY(
        SELECT jsonb_build_object('room', room_name, 'seq', pause_seq, 'by', (SELECT name FROM participants
            WHERE id = (SELECT author FROM events WHERE (room, seq) = (mine.room, pause_seq))))
        FROM mine WHERE pause_seq > 0 AND standing = 'member' ORDER BY room LIMIT 20),
    'totals', jsonb_build_object(
        'items', (SELECT count(*) FROM (SELECT FROM addressed LIMIT $4 + 10000) counted),
        'rooms', (SELECT count(*) FROM unread),
        'pending', (SELECT count(*) FROM undecided)),
    'waking_room', EXISTS (SELECT FROM unread WHERE wakes))
