-- $1 participant, $2 how many of each kind, $3 how much of each text.
WITH mine AS (
    SELECT m.room, m.read_mark, r.name AS room_name, r.topic, r.head, r.notes_seq, r.archived
    FROM members m JOIN rooms r ON r.id = m.room WHERE m.who = $1 AND m.standing = 'member'
), concerning AS (
    SELECT 'owe' AS concern, * FROM asks WHERE debtor = $1 AND state = 'owed'
    UNION ALL
    -- Answered asks pile up, and sort first. The range skips them in the index, and new items lead to those that are news.
    SELECT CASE WHEN state IN ('open', 'owed') THEN 'awaited' ELSE 'ball' END, *
    FROM asks WHERE creditor = $1 AND state <> 'closed' AND state > 'answered'
    UNION ALL
    SELECT 'answered', a.* FROM items i, LATERAL (SELECT * FROM asks WHERE (room, number) = (i.room, i.ask) OFFSET 0) a
    WHERE i.who = $1 AND i.acked_at IS NULL AND (a.creditor, a.state, a.answer) = ($1, 'answered', i.seq)
    UNION ALL
    SELECT 'open', asks.* FROM mine JOIN asks USING (room) WHERE state = 'open' AND creditor <> $1
), ranked AS (
    -- What runs goes by its deadline; of what has ended, the newest comes first.
    SELECT a.*, room_name, count(*) OVER (PARTITION BY concern) AS total, row_number() OVER (
        PARTITION BY concern ORDER BY CASE WHEN state IN ('open', 'owed') THEN deadline END, since DESC, room, number
    ) AS place
    FROM concerning a JOIN mine USING (room)
), active AS (
    SELECT mine.*, e.at, count(*) OVER () AS total
    FROM mine JOIN events e ON (e.room, e.seq) = (mine.room, mine.head) ORDER BY e.at DESC, room LIMIT $2
)
SELECT jsonb_build_object(
    'asks', ARRAY(
        SELECT to_jsonb(a) || jsonb_build_object('content', left(e.content, $3), 'condition', e.extra -> 'condition',
            'corrected', (e.extra ? 'corrected') IS TRUE, 'acked', false, 'choices', e.extra -> 'choices',
            'choice', answer.extra -> 'choice',
            'reply', CASE WHEN a.answer IS NOT NULL THEN left(coalesce(answer.content, ''), $3) END,
            'reply_corrected', (answer.extra ? 'corrected') IS TRUE, 'reply_retracted', (answer.extra ? 'retracted') IS TRUE)
        FROM (SELECT * FROM ranked WHERE place <= $2) a
        CROSS JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (a.room, a.seq) OFFSET 0) e
        LEFT JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (a.room, a.answer) OFFSET 0) answer ON true
        ORDER BY place),
    'leases', ARRAY(
        SELECT to_jsonb(l) || jsonb_build_object('room_name', room_name, 'total', count(*) OVER ())
        FROM leases l JOIN mine USING (room) WHERE holder = $1 AND until > now() ORDER BY until LIMIT $2),
    'notes', ARRAY(
        SELECT jsonb_build_object('room', room_name, 'version', notes_seq, 'content', e.content)
        FROM active r JOIN events e ON (e.room, e.seq) = (r.room, r.notes_seq)
        WHERE e.content IS NOT NULL AND NOT archived ORDER BY r.at DESC, r.room),
    'rooms', ARRAY(
        SELECT jsonb_build_object('name', room_name, 'topic', topic, 'total', total,
            'members', ARRAY(SELECT (SELECT name FROM participants WHERE id = who) FROM (
                    SELECT who, since FROM members WHERE room = r.room AND standing = 'member' ORDER BY since LIMIT 20
                ) first ORDER BY since, who),
            'member_count', (SELECT count(*) FROM members WHERE room = r.room AND standing = 'member'),
            'unread', (SELECT count(*) FROM (
                SELECT FROM events e WHERE e.room = r.room AND e.seq > r.read_mark AND e.speech AND e.author <> $1
                    AND e.kind NOT IN ('correction', 'retraction') ORDER BY e.seq LIMIT 1000) counted))
        FROM active r ORDER BY at DESC, room))
