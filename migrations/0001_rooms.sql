-- The tables that a commit writes have no foreign keys: each would cost a lookup per row,
-- and nothing that they point at is ever deleted.

CREATE TABLE participants (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id   uuid NOT NULL DEFAULT gen_random_uuid(),
    name        text NOT NULL,
    name_key    text COLLATE "C" NOT NULL UNIQUE,
    kind        text NOT NULL,
    about       text,
    secret_hash bytea UNIQUE,
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE tokens (
    hash       bytea PRIMARY KEY,
    who        bigint NOT NULL REFERENCES participants,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE invite_codes (
    hash       bytea PRIMARY KEY,
    uses_left  integer NOT NULL CHECK (uses_left >= 0),
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Every commit rewrites its room's row; the spare space keeps those updates off the indexes.
CREATE TABLE rooms (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id    uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    name         text NOT NULL,
    name_key     text COLLATE "C" NOT NULL UNIQUE,
    creator      bigint NOT NULL,
    visibility   text NOT NULL,
    topic        text,
    -- Random, not a counter: two writers that each count 5, 6, 7 could take the other's 6 for their own.
    revision     bigint NOT NULL DEFAULT 0,
    head         bigint NOT NULL DEFAULT 0,
    -- The last speaker, its speech, and the last speech by anyone else: in any line, and in the main line.
    any_who      bigint NOT NULL DEFAULT 0,
    any_seq      bigint NOT NULL DEFAULT 0,
    any_other    bigint NOT NULL DEFAULT 0,
    main_who     bigint NOT NULL DEFAULT 0,
    main_seq     bigint NOT NULL DEFAULT 0,
    main_other   bigint NOT NULL DEFAULT 0,
    agent_streak bigint NOT NULL DEFAULT 0,
    drafts_made  bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE TABLE events (
    room    bigint NOT NULL,
    seq     bigint NOT NULL,
    at      timestamptz NOT NULL,
    line    bigint NOT NULL, -- the thread's first message, or 0
    author  bigint,          -- NULL for the hub
    speech  boolean NOT NULL,
    kind    text NOT NULL,
    content text,
    extra   jsonb,           -- the event's other fields
    PRIMARY KEY (room, seq)
);
CREATE INDEX events_in_threads ON events (room, line, seq) WHERE line <> 0;

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'events are append-only: % is refused', TG_OP;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TABLE members (
    room      bigint NOT NULL,
    who       bigint NOT NULL,
    standing  text NOT NULL,
    since     bigint NOT NULL,
    admin     boolean NOT NULL,
    wake      text NOT NULL,
    read_mark bigint NOT NULL,
    PRIMARY KEY (room, who)
) WITH (fillfactor = 80);
CREATE INDEX members_by_participant ON members (who);

CREATE TABLE threads (
    room   bigint NOT NULL,
    root   bigint NOT NULL,
    voices jsonb NOT NULL,
    PRIMARY KEY (room, root)
);

CREATE TABLE drafts (
    room        bigint NOT NULL,
    number      bigint NOT NULL,
    author      bigint NOT NULL,
    line        bigint NOT NULL,
    seen        bigint NOT NULL,
    changed_at  timestamptz NOT NULL,
    holds       integer NOT NULL,
    state       text NOT NULL,
    content     text,
    resolved_by bigint,
    seq         bigint,
    version     bigint,
    PRIMARY KEY (room, number)
);
CREATE INDEX drafts_open_by_author ON drafts (author) WHERE state = 'held';
CREATE INDEX drafts_open_by_room ON drafts (room) WHERE state = 'held';
CREATE INDEX drafts_by_age ON drafts (changed_at) WHERE state <> 'held';

CREATE TABLE items (
    who       bigint NOT NULL,
    room      bigint NOT NULL,
    seq       bigint NOT NULL,
    first_seq bigint NOT NULL, -- below seq when one item stands for several replies
    line      bigint NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    acked_at  timestamptz,
    kind      text NOT NULL,
    PRIMARY KEY (who, room, seq)
);
CREATE INDEX items_new ON items (who, at, room, first_seq) WHERE acked_at IS NULL;
CREATE UNIQUE INDEX items_one_per_thread ON items (who, room, line) WHERE kind = 'reply' AND acked_at IS NULL;
CREATE INDEX items_by_age ON items (acked_at) WHERE acked_at IS NOT NULL;

CREATE TABLE retry_keys (
    room        bigint NOT NULL,
    author      bigint NOT NULL,
    fingerprint bigint NOT NULL,
    version     bigint NOT NULL,
    at          timestamptz NOT NULL DEFAULT now(),
    seq         bigint,
    draft       bigint,
    key         text COLLATE "C" NOT NULL,
    PRIMARY KEY (room, author, key, fingerprint)
);
CREATE INDEX retry_keys_by_age ON retry_keys USING brin (at);
