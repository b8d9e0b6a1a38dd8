-- What is said in the chat $1 outside any task's thread, and so bears on every running task of the creditor $2:
-- the agent's words in the main line, and the creditor's answers to what the agent asked there.
-- A task that the agent starts the other way round is no part of them.
SELECT e.seq, e.at, e.line,
    CASE WHEN e.kind IN ('message', 'ask', 'correction') THEN 'input_required' ELSE 'working' END AS state
FROM events e
WHERE e.room = $1 AND e.speech AND CASE WHEN e.author <> $2 THEN e.line = 0 AND e.extra -> 'a2a' IS NULL
    ELSE e.kind = 'answer' AND (SELECT kind = 'ask' AND author <> $2 AND extra -> 'a2a' IS NULL
        FROM events WHERE (room, seq) = ($1, e.line)) END
