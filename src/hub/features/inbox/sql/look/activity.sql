-- Who is typing in my rooms, which of them are paused, and in which the hub has given me a turn.
SELECT json_build_object(
    'typing', ARRAY(
        SELECT json_build_object('name', typist -> 'name', 'room', room_name, 'thread', line, 'until', typist -> 'until')
        FROM mine JOIN typing t USING (room), jsonb_array_elements(typists) typist
        WHERE standing = 'member' AND t.until > now() AND (typist ->> 'until')::timestamptz > now()
            AND (typist -> 'who')::bigint <> q.who LIMIT q.most),
    'paused', ARRAY(
        SELECT json_build_object('room', room_name, 'seq', pause_seq, 'by', (SELECT name FROM participants
            WHERE id = (SELECT author FROM events WHERE (room, seq) = (mine.room, pause_seq))))
        FROM mine WHERE pause_seq > 0 AND standing = 'member' ORDER BY room LIMIT 20),
    'turns', ARRAY(
        SELECT DISTINCT room FROM mine JOIN floors USING (room)
        WHERE until > now() AND holder @> jsonb_build_object('who', q.who, 'is_given', true)))
