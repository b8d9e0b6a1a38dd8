-- $1 rooms, $2 numbers, $3 the secrets or NULL for all text, $4 the files that go.
UPDATE drafts SET content = redacted(content, $3), attachments = without_files(attachments, $4),
    intent = CASE WHEN intent #>> '{ask, condition}' IS NULL THEN intent
        ELSE jsonb_set(intent, '{ask, condition}', to_jsonb(redacted(intent #>> '{ask, condition}', $3))) END
FROM unnest($1::bigint[], $2::bigint[]) leaky (room, number)
WHERE (drafts.room, drafts.number) = (leaky.room, leaky.number)
