-- Codes that were made without an end get the week that a new one has.
ALTER TABLE invite_codes ADD COLUMN expires_at timestamptz NOT NULL DEFAULT now() + interval '7 days';

-- The hashes of credentials that were ended, so that a restore does not bring them back.
CREATE TABLE ended_credentials (
    hash       bytea PRIMARY KEY,
    expires_at timestamptz -- when it would have ended anyway, after which this row can go
);
CREATE INDEX ended_credentials_by_expiry ON ended_credentials (expires_at) WHERE expires_at IS NOT NULL;

CREATE FUNCTION note_ended_credential() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    expires_at CONSTANT timestamptz := to_jsonb(OLD) ->> 'expires_at';
    ended bytea;
BEGIN
    CASE TG_TABLE_NAME
        WHEN 'devices' THEN ended := OLD.secret_hash;
        WHEN 'webhooks' THEN ended := sha256(convert_to(OLD.secret, 'UTF8'));
        ELSE ended := OLD.hash;
    END CASE;
    IF (expires_at > now()) IS NOT FALSE THEN
        INSERT INTO ended_credentials VALUES (ended, expires_at) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER ended AFTER DELETE ON tokens FOR EACH ROW EXECUTE FUNCTION note_ended_credential();
CREATE TRIGGER ended AFTER DELETE ON devices FOR EACH ROW WHEN (OLD.state <> 'pending') EXECUTE FUNCTION note_ended_credential();
CREATE TRIGGER ended AFTER DELETE ON webhooks FOR EACH ROW EXECUTE FUNCTION note_ended_credential();
CREATE TRIGGER replaced AFTER UPDATE OF secret ON webhooks
    FOR EACH ROW WHEN (OLD.secret <> NEW.secret) EXECUTE FUNCTION note_ended_credential();
CREATE TRIGGER ended AFTER DELETE ON invite_codes FOR EACH ROW EXECUTE FUNCTION note_ended_credential();
CREATE TRIGGER ended AFTER DELETE ON welcomes FOR EACH ROW EXECUTE FUNCTION note_ended_credential();

-- Tells a restore which of two passwords is the newer. NULL for the first one.
ALTER TABLE humans ADD COLUMN password_set_at timestamptz;

-- The owner reads the agent's chats after this time. NULL once the agent has shared the rest.
ALTER TABLE participants ADD COLUMN owner_reads_after timestamptz;
UPDATE participants p SET owner_reads_after = coalesce((
    SELECT min(granted_at) FROM grants g WHERE (agent, owner) = (p.id, p.owner) AND NOT EXISTS (
        SELECT FROM owner_record r WHERE (r.owner, r.agent, r.deed) = (p.owner, p.id, 'released') AND r.at > g.granted_at)
    ), now())
WHERE owner IS NOT NULL;

-- Enough to know a redacted secret again in a backup, and not to read it: see `ledger/redact/fingerprint.rs`.
CREATE TABLE redacted_secrets (
    salt         bytea PRIMARY KEY,
    hash         bytea NOT NULL,
    length_bytes integer NOT NULL,
    start_hint   integer NOT NULL
);

CREATE FUNCTION digest_of_texts(content text, extra jsonb) RETURNS bytea LANGUAGE sql STABLE RETURN sha256(convert_to(
    jsonb_build_array(content, extra -> 'topic', extra -> 'condition', extra -> 'attachments', extra -> 'choices',
        extra -> 'choice')::text, 'UTF8'));

-- Events that were redacted, by what names them in any copy of this hub, with a digest of what was left.
CREATE TABLE redacted_events (
    room   uuid NOT NULL,
    seq    bigint NOT NULL,
    at     timestamptz NOT NULL,
    digest bytea NOT NULL,
    PRIMARY KEY (room, seq, at)
);
INSERT INTO redacted_events
SELECT r.public_id, e.seq, e.at, digest_of_texts(e.content, e.extra) FROM events e JOIN rooms r ON r.id = e.room
WHERE (e.room, e.seq) IN (SELECT room, (extra ->> 'of')::bigint FROM events WHERE kind = 'redaction');

-- A text without any of `secrets`, which go in their order. With NULL for them, all of it goes.
DROP FUNCTION redacted(text, text);
CREATE FUNCTION redacted(written text, secrets text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    secret text;
BEGIN
    IF secrets IS NULL THEN
        RETURN CASE WHEN written IS NOT NULL THEN '[redacted]' END;
    END IF;
    FOREACH secret IN ARRAY secrets LOOP
        written := replace(written, secret, '[redacted]');
    END LOOP;
    RETURN written;
END $$;

CREATE FUNCTION redacted(written text[], secrets text[]) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT
    RETURN ARRAY(SELECT redacted(entry, secrets) FROM unnest(written) entry);

CREATE FUNCTION has_any(written text, secrets text[]) RETURNS boolean LANGUAGE sql IMMUTABLE STRICT
    RETURN redacted(written, secrets) <> written;

-- Every string, and every key, as a profile's keys are its author's too.
CREATE FUNCTION redacted(written jsonb, secrets text[]) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN CASE jsonb_typeof(written)
        WHEN 'string' THEN to_jsonb(redacted(written #>> '{}', secrets))
        WHEN 'array' THEN to_jsonb(ARRAY(SELECT redacted(entry, secrets) FROM jsonb_array_elements(written) entry))
        WHEN 'object' THEN (SELECT coalesce(jsonb_object_agg(redacted(key, secrets), redacted(value, secrets)), '{}')
            FROM jsonb_each(written))
        ELSE written END;
END $$;

-- An owner's record takes a redaction too, in a transaction that says so in `redactions`, as room 0.
CREATE FUNCTION refuse_all_but_redacted_detail() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF to_jsonb(NEW) - 'detail' = to_jsonb(OLD) - 'detail'
        AND EXISTS (SELECT FROM redactions WHERE (room, xid) = (0, pg_current_xact_id()))
    THEN
        RETURN NEW;
    END IF;
    RAISE EXCEPTION 'an owner''s record is append-only: % is refused', TG_OP;
END $$;
DROP TRIGGER append_only ON owner_record;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON owner_record FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER redaction_only BEFORE UPDATE ON owner_record FOR EACH ROW EXECUTE FUNCTION refuse_all_but_redacted_detail();
