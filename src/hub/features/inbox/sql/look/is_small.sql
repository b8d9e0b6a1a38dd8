-- In events read. A room, an item or something pending costs about as much as 20.
(SELECT coalesce(sum(cost), 0) <= 2000 FROM (
    SELECT 20 + CASE WHEN has_unread THEN head - read_mark ELSE 0 END AS cost FROM mine
    UNION ALL SELECT 20 FROM items WHERE who = q.who AND acked_at IS NULL
    UNION ALL SELECT 20 FROM drafts WHERE author = q.who AND state = 'held'
    UNION ALL SELECT 20 FROM debts
    UNION ALL SELECT 20 FROM balls
    LIMIT 101) costs)
