-- Each caller's last write, while that is one for which the hub derived the retry key. Any other write deletes the row.
CREATE TABLE last_calls (
    who    bigint PRIMARY KEY,
    digest bytea NOT NULL, -- of the operation and its input
    key    text NOT NULL,
    at     timestamptz NOT NULL DEFAULT now()
);

-- Tells an agent's own A2A task from its question about another.
ALTER TABLE asks ADD a2a boolean NOT NULL DEFAULT false;
