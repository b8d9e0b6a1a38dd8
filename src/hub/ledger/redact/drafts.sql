-- $1 rooms, $2 numbers, $3 the secrets or NULL for all text, $4 the files that go.
UPDATE drafts SET content = redacted(content, $3), attachments = without_files(attachments, $4),
    choice = redacted(choice, $3),
    intent = CASE WHEN intent -> 'ask' IS NULL THEN intent ELSE jsonb_set(intent, '{ask}', (
        SELECT jsonb_object_agg(key, CASE key
            WHEN 'condition' THEN to_jsonb(redacted(value #>> '{}', $3))
            WHEN 'choices' THEN redacted_choices(value, $3)
            ELSE value END)
        FROM jsonb_each(intent -> 'ask'))) END
FROM unnest($1::bigint[], $2::bigint[]) leaky (room, number)
WHERE (drafts.room, drafts.number) = (leaky.room, leaky.number)
