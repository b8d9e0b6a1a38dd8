-- $1 this node, $2 the snapshot of its last read, $3 how long a node may be silent. The kinds are in `hints.rs`.
WITH unseen AS (
    -- A restored database can hold ids from the future, which the upper bound leaves out.
    SELECT * FROM hints
    WHERE xid >= pg_snapshot_xmax($2::pg_snapshot) AND xid < pg_snapshot_xmax(pg_current_snapshot())
    UNION ALL
    SELECT * FROM hints WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip($2::pg_snapshot)))
), heard AS (
    SELECT entry.* FROM unseen, unnest(rooms, kinds, subjects) AS entry (room, kind, subject) WHERE node <> $1
), changed AS (
    SELECT room, max(subject) AS head FROM heard WHERE kind = 0 GROUP BY room
), spoken AS (
    SELECT room, CASE WHEN min(subject) = max(subject) THEN min(subject) END AS only_speaker, bool_or(kind = 5) AS is_important
    FROM heard WHERE kind IN (4, 5) GROUP BY room
)
SELECT pg_current_snapshot()::text AS bookmark,
    EXISTS (SELECT FROM nodes WHERE id = $1 AND seen_at > now() - $3) AS is_whole,
    ARRAY(SELECT room FROM changed ORDER BY room) AS rooms,
    ARRAY(SELECT head FROM changed ORDER BY room) AS heads,
    ARRAY(SELECT DISTINCT room FROM heard WHERE kind = 1) AS activity,
    ARRAY(SELECT DISTINCT room FROM heard WHERE kind = 2) AS floor_moves,
    ARRAY(SELECT DISTINCT subject FROM heard WHERE kind = 3) AS addressed,
    ARRAY(SELECT DISTINCT who FROM spoken, LATERAL (SELECT who FROM members
            WHERE room = spoken.room AND standing = 'member'
                AND (wake = 'everything' OR (wake = 'important' AND is_important)) OFFSET 0) wakeful
        WHERE who IS DISTINCT FROM only_speaker) AS woken
