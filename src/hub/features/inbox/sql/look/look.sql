-- $1 participant, $2 only this room, $3 only this kind, $4 offset, $5 limit. Each name in braces is a file beside this.
-- One statement, so that the lists and the receipt describe one moment.
WITH mine AS (
    SELECT m.room, m.standing, m.since, m.wake, m.read_mark, r.name AS room_name, r.topic, r.head, r.any_human_seq, r.pause_seq,
        m.standing = 'member' AND $3::text IS NULL
            AND CASE r.any_who WHEN $1 THEN r.any_other ELSE r.any_seq END > m.read_mark AS has_unread
    FROM members m JOIN rooms r ON r.id = m.room
    WHERE m.who = $1 AND m.standing <> 'left' AND ($2::bigint IS NULL OR m.room = $2)
), carried AS NOT MATERIALIZED (
    -- An ask that came with an invitation is the event after it, and stands in for its greeting.
    SELECT room, a.seq - 1 AS invitation, e.content
    FROM asks a JOIN current_events e USING (room, seq) WHERE a.debtor = $1 AND a.state <> 'closed'
)
SELECT json_build_object('rooms', ARRAY(SELECT room FROM mine),
    'unread', ({unread}), 'items', ({items}), 'pending', ({pending}), 'activity', ({activity}))
