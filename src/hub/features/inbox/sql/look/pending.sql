-- What awaits my decision: debts, then returned balls, then drafts and invitations.
WITH undecided AS (
    SELECT * FROM (
        SELECT 'draft' AS kind, 2 AS urgency, d.changed_at AS at, d.room, r.name AS room_name, d.number, d.seen,
            NULL::bigint AS author, d.content, NULL::bigint AS ask_seq, d.intent = '"sealed"' AS sealed
        FROM drafts d JOIN rooms r ON r.id = d.room
        WHERE d.author = q.who AND d.state = 'held' AND (q.room IS NULL OR d.room = q.room)
        UNION ALL
        SELECT 'invitation', 2, e.at, m.room, m.room_name, m.since, 0, e.author,
            coalesce(e.content, m.topic, (SELECT content FROM carried WHERE (room, invitation) = (m.room, m.since))), NULL, false
        FROM mine m JOIN current_events e ON (e.room, e.seq) = (m.room, m.since) WHERE m.standing = 'invited'
        UNION ALL
        SELECT 'ask', 0, a.deadline, room, m.room_name, a.number, 0, a.creditor, NULL, a.seq, false
        FROM debts a JOIN mine m USING (room) WHERE m.standing = 'member'
        UNION ALL
        SELECT 'ball', 1, a.since, room, m.room_name, a.number, 0, a.debtor, NULL, a.seq, false
        FROM balls a JOIN mine m USING (room) WHERE m.standing = 'member'
    ) every_kind WHERE q.kind IS NULL OR kind = q.kind
)
SELECT json_build_object('total', (SELECT count(*) FROM undecided), 'rows', ARRAY(
    SELECT json_build_object('kind', u.kind, 'room', room, 'room_name', room_name, 'number', number, 'seen', seen,
        'sender', p.name, 'sealed', sealed, 'text', left(coalesce(u.content, asked.content, ''), 200),
        'ask', (SELECT to_json(a) FROM asks a WHERE ask_seq IS NOT NULL AND (room, number) = (u.room, u.number)),
        'choices', coalesce(asked.extra -> 'choices', '[]'), 'corrected', (asked.extra ? 'corrected') IS TRUE)
    FROM (SELECT * FROM undecided ORDER BY urgency, at, room, number OFFSET q.skip LIMIT q.most) u
    LEFT JOIN LATERAL (SELECT content, extra FROM current_events WHERE (room, seq) = (u.room, ask_seq) OFFSET 0) asked ON true
    LEFT JOIN participants p ON p.id = u.author
    ORDER BY urgency, at, room, number))
