CREATE TABLE humans (
    who         bigint PRIMARY KEY REFERENCES participants,
    password    text NOT NULL, -- argon2id, as a PHC string
    admin       boolean NOT NULL,
    failures    integer NOT NULL DEFAULT 0,
    next_try_at timestamptz NOT NULL DEFAULT now()
);

-- Single-use links that make a human. One for the first human makes the admin, and works only while there is none.
CREATE TABLE welcomes (
    hash       bytea PRIMARY KEY,
    for_first  boolean NOT NULL,
    expires_at timestamptz NOT NULL
);

ALTER TABLE tokens
    ADD COLUMN id         bigint GENERATED ALWAYS AS IDENTITY,
    ADD COLUMN kind       text NOT NULL DEFAULT 'agent',
    ADD COLUMN label      text,
    ADD COLUMN expires_at timestamptz;
UPDATE tokens SET kind = 'overseer' WHERE who IS NULL;
CREATE INDEX tokens_by_holder ON tokens (who, kind, id);
CREATE INDEX tokens_by_expiry ON tokens (expires_at) WHERE expires_at IS NOT NULL;

-- Whose credentials a hub may no longer take from its cache. Triggers write it, so that no statement can forget to.
-- A reader compares `xid` with its last snapshot, which misses nothing, in whatever order transactions commit.
CREATE TABLE access_changes (
    who bigint PRIMARY KEY, -- 0 for the overseers
    xid xid8 NOT NULL
);
CREATE INDEX access_changes_by_xid ON access_changes (xid);

-- Its argument names the column that holds the participant.
CREATE FUNCTION note_access_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO access_changes
    VALUES (coalesce((to_jsonb(coalesce(NEW, OLD)) ->> TG_ARGV[0])::bigint, 0), pg_current_xact_id())
    ON CONFLICT (who) DO UPDATE SET xid = excluded.xid;
    RETURN NULL;
END $$;

CREATE TRIGGER access AFTER UPDATE OR DELETE ON tokens FOR EACH ROW EXECUTE FUNCTION note_access_change('who');
CREATE TRIGGER access AFTER UPDATE OF admin ON humans FOR EACH ROW EXECUTE FUNCTION note_access_change('who');

-- Typing in a line holds agents until `until`. `held` lists the drafts whose authors are to be woken then.
CREATE TABLE typing (
    room    bigint NOT NULL,
    line    bigint NOT NULL,
    until   timestamptz NOT NULL,
    typists jsonb NOT NULL,
    held    jsonb NOT NULL,
    PRIMARY KEY (room, line)
);
CREATE INDEX typing_with_holds ON typing (until) WHERE held <> '[]';

-- A `draft` item has no event, so its `seq` is negative. It shows while its draft is still under that same hold.
ALTER TABLE items ADD COLUMN draft bigint, ADD COLUMN holds integer;
CREATE INDEX items_for_drafts ON items (at) WHERE draft IS NOT NULL;
