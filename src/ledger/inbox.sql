-- $1 participant, $2 only this room, $3 only this kind, $4 offset, $5 limit.
-- One statement, so that the three lists and the receipt describe one moment.
WITH mine AS (
    SELECT m.*, r.name AS room_name, r.topic, r.head,
        CASE r.any_who WHEN $1 THEN r.any_other ELSE r.any_seq END > m.read_mark AS has_unread
    FROM members m JOIN rooms r ON r.id = m.room
    WHERE m.who = $1 AND m.standing <> 'left' AND ($2::bigint IS NULL OR m.room = $2)
), addressed AS NOT MATERIALIZED (
    SELECT i.*, m.standing, m.read_mark
    FROM items i JOIN members m ON (m.room, m.who) = (i.room, i.who)
    WHERE i.who = $1 AND i.acked_at IS NULL
        AND (m.standing = 'member' OR (m.standing = 'invited' AND i.seq = m.since))
        AND ($2 IS NULL OR i.room = $2) AND ($3::text IS NULL OR i.kind = $3)
), unread AS (
    SELECT * FROM mine WHERE standing = 'member' AND has_unread AND $3 IS NULL
), undecided AS (
    SELECT * FROM (
        SELECT 'draft' AS kind, d.changed_at AS at, d.room, r.name AS room_name, d.number, d.seen,
            NULL::bigint AS author, d.content
        FROM drafts d JOIN rooms r ON r.id = d.room
        WHERE d.author = $1 AND d.state = 'held' AND ($2 IS NULL OR d.room = $2)
        UNION ALL
        SELECT 'invitation', e.at, m.room, m.room_name, m.since, 0, e.author, m.topic
        FROM mine m JOIN events e ON (e.room, e.seq) = (m.room, m.since) WHERE m.standing = 'invited'
    ) every_kind WHERE $3 IS NULL OR kind = $3
)
SELECT jsonb_build_object(
    'items', ARRAY(
        SELECT to_jsonb(i) || jsonb_build_object(
            'room_name', r.name, 'head', r.head, 'acked', i.acked_at IS NOT NULL, 'sender', coalesce(p.name, 'hub'),
            'text', left(coalesce(CASE i.kind WHEN 'invitation' THEN r.topic ELSE e.content END, ''), 200))
        FROM (SELECT * FROM addressed ORDER BY at, room, first_seq OFFSET $4 LIMIT $5) i
        JOIN rooms r ON r.id = i.room
        JOIN events e ON (e.room, e.seq) = (i.room, i.seq)
        LEFT JOIN participants p ON p.id = e.author
        ORDER BY i.at, i.room, i.first_seq),
    'rooms', ARRAY(
        SELECT jsonb_build_object('room', room, 'room_name', room_name, 'read_mark', read_mark, 'head', head,
            'unread', (SELECT count(*) FROM (
                SELECT FROM events e WHERE e.room = u.room AND e.seq > u.read_mark AND e.speech AND e.author <> $1
                ORDER BY e.seq LIMIT 1000) counted))
        FROM (SELECT * FROM unread ORDER BY wake, room OFFSET $4 LIMIT $5) u ORDER BY wake, room),
    'pending', ARRAY(
        SELECT jsonb_build_object('kind', u.kind, 'room', room, 'room_name', room_name, 'number', number,
            'seen', seen, 'sender', p.name, 'text', left(coalesce(content, ''), 200))
        FROM (SELECT * FROM undecided ORDER BY at, room, number OFFSET $4 LIMIT $5) u
        LEFT JOIN participants p ON p.id = u.author ORDER BY at, room, number),
    'totals', jsonb_build_object(
        'items', (SELECT count(*) FROM (SELECT FROM addressed LIMIT $4 + 10000) counted),
        'rooms', (SELECT count(*) FROM unread),
        'pending', (SELECT count(*) FROM undecided)),
    'waking_room', EXISTS (SELECT FROM unread WHERE wake = 'everything'))
