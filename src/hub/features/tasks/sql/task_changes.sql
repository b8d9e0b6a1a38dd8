-- The turns of the ask `a` as a task: each event that bears on it, with the state that the event leaves it in.
-- The query around this one defines `asides`.
-- The first ending is the last turn, as an ask can go on to be closed or answered late, and a task cannot.
SELECT seq, (extract(epoch FROM at) * 1000)::bigint AS millis, state FROM (
    SELECT *, count(*) FILTER (WHERE state NOT IN ('working', 'input_required'))
        OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS endings
    FROM (
        SELECT a.seq, a.asked_at AS at, 'working' AS state
        UNION ALL
        SELECT seq, at, state FROM asides WHERE seq > a.seq
        UNION ALL
        SELECT e.seq, e.at, CASE
            WHEN is_step AND e.kind = 'answer' THEN 'completed'
            WHEN is_step AND e.kind = 'decline' THEN 'rejected'
            WHEN is_step AND e.kind IN ('fail', 'expire') THEN 'failed'
            WHEN is_step AND e.kind = 'close' THEN 'canceled'
            WHEN e.author = a.debtor AND e.kind IN ('message', 'ask', 'correction') THEN 'input_required'
            ELSE 'working' END
        FROM events e, LATERAL (SELECT e.extra ->> 'ask' = format('a%s-%s', a.room, a.number) AS is_step) step
        WHERE (e.room, e.line) = (a.room, a.thread) AND e.line <> 0 AND e.seq > a.seq AND (e.speech OR is_step)
    ) judged
) counted WHERE endings = 0
