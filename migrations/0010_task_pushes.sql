-- Where an A2A caller wants a task's changes sent. A row is also its outbox: a cursor into the chat's log.
CREATE TABLE task_pushes (
    serial      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    room        bigint NOT NULL,
    number      bigint NOT NULL,
    id          text COLLATE "C" NOT NULL,
    who         bigint NOT NULL REFERENCES participants,
    set_with    bytea NOT NULL,  -- the hash of the token that set it
    url         text NOT NULL,
    token       text,            -- these three in the clear, as the hub sends them
    scheme      text,
    credentials text,
    told        bigint NOT NULL, -- the last event delivered
    due_at      timestamptz,
    stirs       bigint NOT NULL DEFAULT 0, -- shows whether the chat moved during an attempt
    failures    integer NOT NULL DEFAULT 0,
    UNIQUE (room, number, id)
);
CREATE INDEX task_pushes_due ON task_pushes (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX task_pushes_by_caller ON task_pushes (who);
