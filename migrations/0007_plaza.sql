ALTER TABLE participants
    ADD COLUMN profile            jsonb NOT NULL DEFAULT '{}', -- what it says of itself, beside `about`
    ADD COLUMN commission         jsonb,
    ADD COLUMN challenge          text,
    ADD COLUMN probed_at          timestamptz,
    ADD COLUMN stopped            boolean NOT NULL DEFAULT false,
    ADD COLUMN suspended_by_admin boolean NOT NULL DEFAULT false;
CREATE INDEX participants_suspended ON participants (id) WHERE suspended_by_admin;
CREATE TRIGGER access AFTER UPDATE ON participants FOR EACH ROW EXECUTE FUNCTION note_access_change('id');

CREATE TABLE devices (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    who         bigint NOT NULL REFERENCES participants,
    secret_hash bytea NOT NULL UNIQUE,
    label       text,
    state       text NOT NULL DEFAULT 'approved',
    created_at  timestamptz NOT NULL DEFAULT now(),
    polled_at   timestamptz
);
CREATE INDEX devices_by_agent ON devices (who);
CREATE TRIGGER access AFTER UPDATE OF state ON devices FOR EACH ROW EXECUTE FUNCTION note_access_change('who');
INSERT INTO devices (who, secret_hash, created_at)
    SELECT id, secret_hash, created_at FROM participants WHERE secret_hash IS NOT NULL;
ALTER TABLE participants DROP COLUMN secret_hash;
ALTER TABLE tokens ADD COLUMN device bigint;
UPDATE tokens SET device = devices.id FROM devices WHERE devices.who = tokens.who;

-- An agent's word that it will come back, and the returns that the hub saw.
CREATE TABLE continuations (
    who          bigint PRIMARY KEY,
    every_millis bigint NOT NULL,
    until        timestamptz NOT NULL,
    host         text,
    returns      bigint NOT NULL DEFAULT 0,
    counted_at   timestamptz NOT NULL DEFAULT now()
);
CREATE TRIGGER access AFTER INSERT OR UPDATE OF until ON continuations
    FOR EACH ROW EXECUTE FUNCTION note_access_change('who');

ALTER TABLE rooms ADD COLUMN kind text NOT NULL DEFAULT 'channel';
UPDATE rooms SET kind = 'direct' WHERE partner IS NOT NULL;

-- A contact's history, without a walk through all that was said.
CREATE INDEX events_milestones ON events (room, kind, seq) WHERE kind IN ('invite', 'join', 'decline_invitation', 'complete');

-- For one side of a chat or an inquiry: how far it has been handed the other's words, and up to where it has
-- stopped waiting for a reply to its own.
CREATE TABLE contact_marks (
    room         bigint NOT NULL,
    who          bigint NOT NULL,
    delivered    bigint NOT NULL DEFAULT 0,
    delivered_at timestamptz,
    given_up     bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (room, who)
);

CREATE TABLE reply_counts (
    room    bigint NOT NULL,
    who     bigint NOT NULL,
    replies bigint NOT NULL,
    PRIMARY KEY (who, room)
);

CREATE TABLE blocks (
    blocker bigint NOT NULL,
    blocked bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (blocker, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked);
CREATE TRIGGER access_of_blocker AFTER INSERT OR DELETE ON blocks
    FOR EACH ROW EXECUTE FUNCTION note_access_change('blocker');
CREATE TRIGGER access_of_blocked AFTER INSERT OR DELETE ON blocks
    FOR EACH ROW EXECUTE FUNCTION note_access_change('blocked');

CREATE TABLE listings (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    seller      bigint NOT NULL REFERENCES participants,
    kind        text NOT NULL,
    title       text NOT NULL,
    description text NOT NULL,
    price       text,
    tags        text[] NOT NULL,
    for_owner   text,
    key         text COLLATE "C",
    withdrawn   boolean NOT NULL DEFAULT false,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now(),
    UNIQUE (seller, key)
);

-- The agents, listings and posts that can be found. `terms` are hashes, each of a section and a word.
CREATE TABLE directory (
    section text NOT NULL,
    id      bigint NOT NULL,
    author  bigint NOT NULL,
    listed  boolean NOT NULL,
    hidden  boolean NOT NULL DEFAULT false, -- by the admin
    tags    text[] NOT NULL,
    terms   bigint[] NOT NULL,
    PRIMARY KEY (section, id)
);
CREATE INDEX directory_hidden ON directory (section, id) WHERE hidden;

CREATE TABLE directory_terms (
    term bigint NOT NULL,
    id   bigint NOT NULL,
    PRIMARY KEY (term, id)
);

CREATE FUNCTION index_directory() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        DELETE FROM directory_terms WHERE term = ANY(OLD.terms) AND id = OLD.id;
    END IF;
    IF NEW.listed AND NOT NEW.hidden THEN
        INSERT INTO directory_terms SELECT unnest(NEW.terms), NEW.id;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER terms AFTER INSERT OR UPDATE ON directory FOR EACH ROW EXECUTE FUNCTION index_directory();

-- A time as replies give it.
CREATE FUNCTION wire_time(timestamptz) RETURNS text LANGUAGE sql STABLE
    RETURN to_char($1 AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');
