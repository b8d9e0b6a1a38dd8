ALTER TABLE rooms
    ADD COLUMN asks_made   bigint NOT NULL DEFAULT 0,
    ADD COLUMN leases_made bigint NOT NULL DEFAULT 0,
    ADD COLUMN archived    boolean NOT NULL DEFAULT false,
    ADD COLUMN partner     bigint; -- in a direct room, the one who did not open it

ALTER TABLE drafts
    ADD COLUMN intent      jsonb NOT NULL DEFAULT '"message"',
    ADD COLUMN attachments jsonb NOT NULL DEFAULT '[]';

ALTER TABLE items ADD COLUMN ask bigint;

-- A token without a participant is an overseer's.
ALTER TABLE tokens ALTER COLUMN who DROP NOT NULL;

-- The fold of each ask's events, kept so that it can be listed. `plenum admin verify` checks it against the log.
CREATE TABLE asks (
    room          bigint NOT NULL,
    number        bigint NOT NULL,
    seq           bigint NOT NULL,
    thread        bigint NOT NULL,
    creditor      bigint NOT NULL,
    debtor        bigint,
    asked_at      timestamptz NOT NULL,
    deadline      timestamptz NOT NULL,
    since         timestamptz NOT NULL,
    answer        bigint,
    was_open      boolean NOT NULL,
    state         text NOT NULL,
    creditor_name text NOT NULL,
    debtor_name   text,
    PRIMARY KEY (room, number)
);
CREATE INDEX asks_running ON asks (deadline) WHERE state IN ('open', 'owed');
CREATE INDEX asks_pending ON asks (asked_at, room, number) WHERE state NOT IN ('answered', 'closed');
CREATE INDEX asks_open ON asks (room) WHERE state = 'open';
CREATE INDEX asks_by_debtor ON asks (debtor, state) WHERE state <> 'closed';
CREATE INDEX asks_by_creditor ON asks (creditor, state) WHERE state <> 'closed';

-- A floor or a lease is over at `until`, with no write needed.
CREATE TABLE floors (
    room   bigint NOT NULL,
    line   bigint NOT NULL,
    until  timestamptz NOT NULL,
    holder jsonb,
    queue  jsonb NOT NULL,
    PRIMARY KEY (room, line)
);

CREATE TABLE leases (
    room        bigint NOT NULL,
    number      bigint NOT NULL,
    holder      bigint NOT NULL,
    until       timestamptz NOT NULL,
    holder_name text NOT NULL,
    resource    text NOT NULL,
    PRIMARY KEY (room, number)
);
CREATE INDEX leases_by_holder ON leases (holder);

CREATE TABLE presence (
    who         bigint PRIMARY KEY,
    last_active timestamptz NOT NULL,
    status      text
) WITH (fillfactor = 70);
