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
