-- What was addressed to me, oldest first.
WITH addressed AS NOT MATERIALIZED (
    SELECT i.*, m.standing, m.read_mark
    FROM items i JOIN members m ON (m.room, m.who) = (i.room, i.who)
    WHERE i.who = q.who AND i.acked_at IS NULL
        AND (m.standing = 'member' OR (m.standing = 'invited' AND i.seq = m.since))
        AND (i.draft IS NULL OR (SELECT (holds, state) = (i.holds, 'held') FROM drafts WHERE (room, number) = (i.room, i.draft)))
        AND (q.room IS NULL OR i.room = q.room) AND (q.kind IS NULL OR i.kind = q.kind)
)
SELECT json_build_object('total', (SELECT count(*) FROM (SELECT FROM addressed LIMIT q.skip + 10000) counted), 'rows', ARRAY(
    SELECT json_build_object(
        'kind', i.kind, 'room', i.room, 'seq', i.seq, 'first_seq', i.first_seq, 'line', i.line, 'acked', i.acked_at IS NOT NULL,
        'room_name', r.name, 'head', r.head, 'standing', i.standing, 'read_mark', i.read_mark,
        'event_kind', e.kind, 'speech', e.speech IS TRUE, 'sender', coalesce(p.name, 'hub'),
        'ask', to_json(a), 'choices', coalesce(asked.extra -> 'choices', '[]'), 'draft', i.draft, 'draft_seen', d.seen,
        'sealed', (e.extra ? 'sealed' OR d.intent = '"sealed"') IS TRUE,
        'corrected', (CASE WHEN e.speech THEN e.extra ELSE asked.extra END ? 'corrected') IS TRUE,
        'retracted', (e.extra ? 'retracted' OR e.kind = 'retraction') IS TRUE,
        'text', left(coalesce(
            e.content, d.content, CASE WHEN e.speech THEN '' END,
            CASE i.kind WHEN 'invitation' THEN
                coalesce(r.topic, (SELECT content FROM carried WHERE (room, invitation) = (i.room, i.seq))) END,
            asked.content, ''), 200))
    FROM (SELECT * FROM addressed ORDER BY at, room, first_seq OFFSET q.skip LIMIT q.most) i
    JOIN rooms r ON r.id = i.room
    LEFT JOIN LATERAL (SELECT author, speech, kind, content, extra FROM current_events
        WHERE (room, seq) = (i.room, i.seq) OFFSET 0) e ON true
    LEFT JOIN participants p ON p.id = e.author
    LEFT JOIN drafts d ON (d.room, d.number) = (i.room, i.draft)
    LEFT JOIN asks a ON (a.room, a.number) = (i.room, i.ask)
    LEFT JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (a.room, a.seq) OFFSET 0) asked ON true
    ORDER BY i.at, i.room, i.first_seq))
