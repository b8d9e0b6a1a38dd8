-- Each restore that may have lost history. `base` is above every number that the hub can have handed out before it.
CREATE TABLE restores (
    base bigint PRIMARY KEY,
    at   timestamptz NOT NULL DEFAULT now()
);

-- A room's log goes from event `kept` straight to a `restore` event at `base` + 1.
CREATE TABLE gaps (
    room bigint NOT NULL,
    kept bigint NOT NULL,
    base bigint NOT NULL,
    PRIMARY KEY (room, kept)
);

-- The latest redaction of each event, and the event that announced it. Hubs poll `xid` as they do `access_changes`.
CREATE TABLE redactions (
    room   bigint NOT NULL,
    seq    bigint NOT NULL, -- 0 for what is no event, such as a draft
    notice bigint,
    xid    xid8 NOT NULL DEFAULT pg_current_xact_id(),
    PRIMARY KEY (room, seq)
);
CREATE INDEX redactions_by_xid ON redactions (xid);

-- A text without `secret`. With no secret named, all of it goes.
CREATE FUNCTION redacted(written text, secret text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN secret IS NULL AND written IS NOT NULL THEN '[redacted]' ELSE replace(written, secret, '[redacted]') END;

CREATE FUNCTION without_files(files jsonb, ids text[]) RETURNS jsonb LANGUAGE sql IMMUTABLE
    RETURN to_jsonb(ARRAY(SELECT file FROM jsonb_array_elements(files) file WHERE file ->> 'id' <> ALL(ids)));

-- The one exception to append-only: an event's texts and files, in the transaction that appends a notice of it.
CREATE FUNCTION refuse_all_but_redaction() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    written CONSTANT text[] := '{topic, condition, attachments}';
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

DROP TRIGGER append_only ON events;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON events FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER redaction_only BEFORE UPDATE ON events FOR EACH ROW EXECUTE FUNCTION refuse_all_but_redaction();
