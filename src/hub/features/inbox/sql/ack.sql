-- Items and rooms are each a room and a seq. Every row is found by a lateral subquery, and changed by an upsert once
-- it is locked: a join that was planned while the table was small could scan all of it.
WITH asked AS (
    SELECT * FROM ROWS FROM (json_to_recordset($1::json) AS (who bigint, items jsonb, rooms jsonb))
        WITH ORDINALITY AS q (who, items, rooms, place)
), given AS (
    -- In the order in which a commit locks them.
    SELECT DISTINCT i.* FROM asked q, jsonb_array_elements(q.items) item, LATERAL (SELECT who, room, line, seq, acked_at FROM items
        WHERE (who, room, seq) = (q.who, (item -> 0)::bigint, (item -> 1)::bigint) OFFSET 0) i
    WHERE acked_at IS NULL ORDER BY who, room, line
), acked AS (
    INSERT INTO items SELECT i.* FROM given g,
        LATERAL (SELECT * FROM items WHERE (who, room, seq) = (g.who, g.room, g.seq) FOR UPDATE {no_wait}) i
    ON CONFLICT (who, room, seq) DO UPDATE SET acked_at = now() WHERE items.acked_at IS NULL RETURNING who, room, seq
), delivered AS (
    INSERT INTO contact_marks SELECT room, who, max(seq), now() FROM acked
    WHERE (SELECT kind IN ('chat', 'inquiry') FROM rooms WHERE id = room) GROUP BY room, who ORDER BY room, who
    ON CONFLICT (room, who) DO UPDATE SET delivered = excluded.delivered, delivered_at = now()
    WHERE contact_marks.delivered < excluded.delivered
), marks AS (
    SELECT who, (mark -> 0)::bigint AS room, (mark -> 1)::bigint AS seq FROM asked, jsonb_array_elements(rooms) mark
), target AS (
    -- A receipt from lost history acks what is left of that.
    SELECT who, room, least((SELECT head FROM rooms WHERE id = room),
        max(coalesce((SELECT max(kept) FROM gaps WHERE gaps.room = marks.room AND kept < seq AND seq < base), seq))) AS seq
    FROM marks GROUP BY room, who ORDER BY room, who
), moved AS (
    INSERT INTO members SELECT m.* FROM target t, LATERAL (SELECT room, who, standing, since, admin, wake, t.seq FROM members
        WHERE (room, who) = (t.room, t.who) AND standing = 'member' AND read_mark < t.seq FOR NO KEY UPDATE {no_wait}) m
    ON CONFLICT (room, who) DO UPDATE SET read_mark = excluded.read_mark RETURNING who
)
SELECT json_build_object('items', (SELECT count(*) FROM acked WHERE who = q.who),
    'rooms', (SELECT count(*) FROM moved WHERE who = q.who))::text
FROM asked q ORDER BY place
