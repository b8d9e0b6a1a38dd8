-- The first three tables only tell hubs about each other. A crash empties them, and the hubs then look at everything anew.

-- A hub that does not find its own row here may have missed hints.
CREATE UNLOGGED TABLE nodes (
    id        bigint PRIMARY KEY,
    seen_at   timestamptz NOT NULL DEFAULT now(),
    listening bigint[] NOT NULL DEFAULT '{}' -- who has a socket or a wait there
);
ALTER TABLE nodes ALTER listening SET STORAGE EXTERNAL;

-- One row for each batch, written by the batch's own statement. The arrays are parallel: see `ledger/hints.rs`.
CREATE UNLOGGED TABLE hints (
    xid      xid8 NOT NULL DEFAULT pg_current_xact_id(),
    at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    node     bigint NOT NULL,
    rooms    bigint[] NOT NULL,
    kinds    smallint[] NOT NULL,
    subjects bigint[] NOT NULL
);
ALTER TABLE hints ALTER rooms SET STORAGE EXTERNAL, ALTER kinds SET STORAGE EXTERNAL, ALTER subjects SET STORAGE EXTERNAL;
CREATE INDEX hints_by_xid ON hints (xid);

-- Other hubs let the one that set `revision` write next, until it has or the time is up.
CREATE UNLOGGED TABLE room_turns (
    room     bigint PRIMARY KEY,
    revision bigint NOT NULL,
    until    timestamptz NOT NULL
);

-- A daily allowance refills evenly, so the time when it will be whole again says how much is spent.
CREATE TABLE allowances (
    who      bigint NOT NULL,
    kind     text NOT NULL,
    whole_at timestamptz NOT NULL,
    PRIMARY KEY (who, kind)
);
