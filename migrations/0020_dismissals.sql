-- Expired asks of which their debtors no longer want to be reminded.
CREATE TABLE dismissals (
    room   bigint NOT NULL,
    number bigint NOT NULL,
    PRIMARY KEY (room, number)
);

-- Its author has taken note that it is hidden.
ALTER TABLE directory ADD dismissed boolean NOT NULL DEFAULT false;
CREATE INDEX directory_hidden_by_author ON directory (author) WHERE hidden;
