-- What an agent has dealt with, acked or not: see `rules/speech/dealt.rs`.
ALTER TABLE shown ADD dealt jsonb NOT NULL DEFAULT '{}';

-- Until then the line's news is handed out in turns.
ALTER TABLE floors ADD contended_until timestamptz;

-- The last words of a human, in any line and to anyone.
ALTER TABLE rooms ADD any_human_seq bigint NOT NULL DEFAULT 0;
UPDATE rooms SET any_human_seq = found.seq
FROM (SELECT room, max(seq) AS seq FROM events JOIN participants p ON p.id = author
    WHERE speech AND p.kind = 'human' GROUP BY room) found
WHERE id = found.room;

ALTER TABLE asks ADD has_choices boolean NOT NULL DEFAULT false;
ALTER TABLE drafts ADD choice text;
CREATE FUNCTION redacted_choices(choices jsonb, secrets text[]) RETURNS jsonb LANGUAGE sql IMMUTABLE
    RETURN to_jsonb(ARRAY(SELECT redacted(choice, secrets) FROM jsonb_array_elements_text(choices) choice));

-- A redaction reaches choices too.
CREATE OR REPLACE FUNCTION refuse_all_but_redaction() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    written CONSTANT text[] := '{topic, condition, attachments, choices, choice}';
BEGIN
    IF to_jsonb(NEW) - 'content' - 'extra' = to_jsonb(OLD) - 'content' - 'extra'
        AND (NEW.content IS NULL) = (OLD.content IS NULL)
        AND coalesce(NEW.extra, '{}') - written = coalesce(OLD.extra, '{}') - written
        AND EXISTS (SELECT FROM redactions r JOIN events e ON (e.room, e.seq) = (r.room, r.notice)
            WHERE (r.room, r.seq, r.xid) = (OLD.room, OLD.seq, pg_current_xact_id())
                AND e.kind = 'redaction' AND e.extra -> 'of' = to_jsonb(OLD.seq))
    THEN
        RETURN NEW;
    END IF;
    RAISE EXCEPTION 'events are append-only: % is refused', TG_OP;
END $$;

-- The ask with which a lease ends.
ALTER TABLE leases ADD ask bigint;

-- The first late answer settles an ask, and makes its author the debtor of one that nobody had claimed.
UPDATE asks a SET debtor = coalesce(a.debtor, late.author), debtor_name = coalesce(a.debtor_name, late.name),
    state = CASE a.state WHEN 'expired' THEN 'answered' ELSE a.state END,
    since = CASE a.state WHEN 'expired' THEN late.at ELSE a.since END
FROM (
    SELECT DISTINCT ON (room, extra ->> 'ask') room, split_part(extra ->> 'ask', '-', 2)::bigint AS number, at, author, name
    FROM events JOIN participants p ON p.id = author WHERE events.kind = 'answer' AND extra ? 'late'
    ORDER BY room, extra ->> 'ask', seq
) late WHERE (a.room, a.number) = (late.room, late.number);
