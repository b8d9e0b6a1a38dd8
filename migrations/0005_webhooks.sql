-- A participant's webhook, which is also its outbox: hints say nothing, so one waiting hint stands for all.
CREATE TABLE webhooks (
    who          bigint PRIMARY KEY REFERENCES participants,
    url          text NOT NULL,
    secret       text NOT NULL, -- in the clear, as the hub signs with it
    active       boolean NOT NULL DEFAULT true,
    hint         uuid,          -- the waiting hint, which keeps its id across attempts
    due_at       timestamptz,
    stirs        bigint NOT NULL DEFAULT 0, -- shows whether more arrived during an attempt
    failures     integer NOT NULL DEFAULT 0,
    last_error   text,
    delivered_at timestamptz
);
CREATE INDEX webhooks_due ON webhooks (due_at) WHERE due_at IS NOT NULL;
