-- Each name in braces is a file beside this. One statement, so that the lists and the receipt describe one moment.
SELECT (
    WITH mine AS (
        SELECT m.room, m.standing, m.since, m.wake, m.read_mark, r.name AS room_name, r.topic, r.head, r.any_human_seq, r.pause_seq,
            m.standing = 'member' AND q.kind IS NULL
                AND CASE r.any_who WHEN q.who THEN r.any_other ELSE r.any_seq END > m.read_mark AS has_unread
        FROM members m JOIN rooms r ON r.id = m.room
        WHERE m.who = q.who AND m.standing <> 'left' AND (q.room IS NULL OR m.room = q.room)
    ), debts AS NOT MATERIALIZED (
        -- The states are subqueries, or a plan made while few asks are pending would scan all those in the hub.
        SELECT * FROM asks WHERE debtor = q.who AND state <> 'closed' AND state = (SELECT 'owed')
    ), balls AS NOT MATERIALIZED (
        -- Answered asks pile up, and sort first. A range always skips them in the index, and a list may not.
        SELECT * FROM asks WHERE creditor = q.who AND state <> 'closed' AND state > (SELECT 'answered')
            AND state = ANY((SELECT '{declined,failed,expired}')::text[])
    ), carried AS NOT MATERIALIZED (
        -- An ask that came with an invitation is the event after it, and stands in for its greeting.
        SELECT room, a.seq - 1 AS invitation, e.content
        FROM asks a JOIN current_events e USING (room, seq)
        WHERE a.debtor = q.who AND a.state <> 'closed' AND a.state > (SELECT 'answered')
    )
    SELECT json_build_object('rooms', ARRAY(SELECT room FROM mine),
        'unread', ({unread}), 'items', ({items}), 'pending', ({pending}), 'activity', ({activity}))::text
    WHERE {is_small}
) FROM json_to_recordset($1::json) q (who bigint, room bigint, kind text, skip bigint, most bigint)
