-- $1 rooms, $2 seqs, $3 the secrets or NULL for all text, $4 the files that go.
WITH retitled AS (
    -- This part sees the events as they were.
    UPDATE rooms SET topic = redacted(topic, $3)
    FROM unnest($1::bigint[], $2::bigint[]) leaky (room, seq) JOIN events USING (room, seq)
    WHERE id = room AND topic = extra ->> 'topic'
)
UPDATE events SET content = redacted(content, $3), extra = (
    SELECT jsonb_object_agg(key, CASE
        WHEN key IN ('topic', 'condition', 'choice') THEN to_jsonb(redacted(value #>> '{}', $3))
        WHEN key = 'choices' THEN redacted_choices(value, $3)
        WHEN key = 'attachments' THEN without_files(value, $4)
        ELSE value END)
    FROM jsonb_each(extra))
FROM unnest($1, $2) leaky (room, seq) WHERE (events.room, events.seq) = (leaky.room, leaky.seq)
