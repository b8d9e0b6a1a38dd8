-- $1 participant, $2 kinds of room, $3 only this room, $4 only rooms below this id, $5 words to look for,
-- $6 start of the room's name, $7 only where $1 is waiting, $8 limit, $9 only rooms with an event after this time.
WITH mine AS (
    SELECT r.*, m.standing, m.admin, CASE r.creator WHEN $1 THEN r.partner ELSE r.creator END AS other,
        CASE r.any_who WHEN $1 THEN r.any_seq ELSE r.any_other END AS my_speech,
        CASE r.any_who WHEN $1 THEN r.any_other ELSE r.any_seq END AS their_speech
    FROM members m, LATERAL (SELECT * FROM rooms WHERE id = m.room OFFSET 0) r
    WHERE m.who = $1 AND r.kind = ANY($2) AND ($3::bigint IS NULL OR m.room = $3) AND m.room < $4
        AND starts_with(r.name, $6) AND (r.partner IS NOT NULL OR m.standing <> 'left')
        AND (NOT $7 OR r.any_who = $1 OR EXISTS (SELECT FROM members WHERE room = r.id AND standing = 'invited'))
        AND ($9::text IS NULL OR (SELECT at FROM events WHERE (room, seq) = (r.id, r.head)) > $9::timestamptz)
    ORDER BY r.id DESC
), facts AS (
    SELECT r.*, o.name AS other_name, o.profile -> 'profile' ->> 'alias' AS other_alias,
        coalesce(theirs.standing, 'left') AS their_standing, invited.at AS invited_at, invited.seq AS invited_seq,
        invited.author = $1 AS invited_by_me, completed.seq AS completed_seq,
        greatest(my_speech, CASE WHEN invited.author = $1 THEN invited.seq END) AS my_latest
    FROM mine r
    LEFT JOIN participants o ON o.id = r.other AND r.partner IS NOT NULL
    LEFT JOIN members theirs ON (theirs.room, theirs.who) = (r.id, o.id)
    LEFT JOIN LATERAL (SELECT * FROM events WHERE room = r.id AND kind = 'invite' ORDER BY seq DESC LIMIT 1) invited ON true
    LEFT JOIN LATERAL (SELECT seq FROM events WHERE room = r.id AND kind = 'complete' ORDER BY seq DESC LIMIT 1) completed ON true
    WHERE $5::text = '' OR NOT EXISTS (SELECT FROM regexp_split_to_table(lower($5), '\s+') word
        WHERE strpos(lower(concat_ws(' ', r.topic, o.name, o.profile -> 'profile' ->> 'alias', o.about)), word) = 0)
), judged AS (
    SELECT f.*, standing = 'member' AND their_standing <> 'left'
        AND my_latest > greatest(their_speech, completed_seq,
            (SELECT given_up FROM contact_marks WHERE (room, who) = (f.id, $1)))
        AND (their_standing = 'invited' OR my_speech = my_latest) AS waiting
    FROM facts f
)
SELECT json_build_object(
    'room', id, 'name', name, 'title', topic, 'opened_by_me', creator = $1, 'admin', admin, 'head', head,
    'standing', standing, 'their_standing', their_standing, 'other', other_name, 'other_alias', other_alias,
    'invited_by_me', invited_by_me IS TRUE, 'waiting', waiting, 'my_latest', my_latest,
    'blocked', EXISTS (SELECT FROM blocks WHERE (blocker, blocked) = ($1, other)),
    'declined', EXISTS (SELECT FROM events WHERE room = c.id AND kind = 'decline_invitation' AND seq > invited_seq),
    'rounds_completed', (SELECT count(*) FROM events WHERE room = c.id AND kind = 'complete'),
    'between_rounds', completed_seq > any_seq IS TRUE,
    'facts', json_build_object(
        'invited', invited_at,
        'accepted', (SELECT at FROM events WHERE room = c.id AND kind = 'join' AND seq > invited_seq ORDER BY seq LIMIT 1),
        'delivered', (SELECT delivered_at FROM contact_marks
            WHERE (room, who) = (c.id, other) AND my_latest > 0 AND delivered >= my_latest),
        'replied', (SELECT at FROM events WHERE (room, seq) = (c.id, their_speech) AND kind <> 'invite'
            AND ((invited_by_me AND their_speech > invited_seq)
                OR EXISTS (SELECT FROM reply_counts WHERE (who, room) = (other, c.id))))))
FROM judged c WHERE waiting OR NOT $7 ORDER BY id DESC LIMIT $8
