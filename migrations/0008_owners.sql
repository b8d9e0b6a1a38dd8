ALTER TABLE participants
    ADD COLUMN owner              bigint REFERENCES humans,
    ADD COLUMN suspended_by_owner boolean NOT NULL DEFAULT false;
CREATE INDEX participants_by_owner ON participants (owner) WHERE owner IS NOT NULL;

ALTER TABLE humans ADD COLUMN master_stop boolean NOT NULL DEFAULT false;

CREATE FUNCTION note_master_stop() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO access_changes SELECT id, pg_current_xact_id() FROM participants WHERE owner = NEW.who ORDER BY id
    ON CONFLICT (who) DO UPDATE SET xid = excluded.xid;
    RETURN NULL;
END $$;
CREATE TRIGGER master_stop AFTER UPDATE OF master_stop ON humans FOR EACH ROW EXECUTE FUNCTION note_master_stop();

-- A grant never changes but by being revoked. A wider or a longer one is a new row, with new tokens.
CREATE TABLE grants (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    agent      bigint NOT NULL REFERENCES participants,
    owner      bigint NOT NULL REFERENCES humans,
    scopes     text[] NOT NULL,
    granted_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    revoked    boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX grants_current ON grants (agent) WHERE NOT revoked;
CREATE TRIGGER access AFTER UPDATE ON grants FOR EACH ROW EXECUTE FUNCTION note_access_change('agent');

ALTER TABLE tokens ADD COLUMN grant_id bigint REFERENCES grants ON DELETE CASCADE;
CREATE TRIGGER access_on_delete AFTER DELETE ON devices FOR EACH ROW EXECUTE FUNCTION note_access_change('who');

-- What a confirm link asks of an owner: to approve `device`, or without one to grant `scopes`.
CREATE TABLE confirmations (
    hash       bytea PRIMARY KEY,
    agent      bigint NOT NULL REFERENCES participants,
    device     bigint,
    scopes     text[] NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX confirmations_one_grant ON confirmations (agent) WHERE device IS NULL;
CREATE INDEX confirmations_by_agent ON confirmations (agent);

-- What owners decided, and what was done in their name outside rooms. Inside rooms the log itself is the record.
CREATE TABLE owner_record (
    id     bigint GENERATED ALWAYS AS IDENTITY,
    owner  bigint NOT NULL,
    at     timestamptz NOT NULL DEFAULT date_trunc('milliseconds', now()),
    agent  bigint,
    deed   text NOT NULL,
    detail jsonb NOT NULL,
    PRIMARY KEY (owner, at, id)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON owner_record
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE INDEX events_for_owners ON events ((extra ->> 'for'), at, room, seq) WHERE extra ->> 'for' IS NOT NULL;
