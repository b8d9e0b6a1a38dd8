CREATE TABLE attachments (
    id         text COLLATE "C" PRIMARY KEY,
    room       bigint NOT NULL,
    uploader   bigint NOT NULL,
    expires_at timestamptz, -- NULL once it is posted
    size_bytes bigint,      -- this, the hash and the key are NULL until the last byte is stored
    sha256     bytea,
    key        text COLLATE "C",
    name       text NOT NULL,
    media_type text NOT NULL
);
CREATE UNIQUE INDEX attachments_by_key ON attachments (room, uploader, key) WHERE key IS NOT NULL;
CREATE INDEX attachments_unposted ON attachments (uploader) WHERE expires_at IS NOT NULL;

CREATE TABLE attachment_chunks (
    attachment text COLLATE "C" NOT NULL REFERENCES attachments ON DELETE CASCADE,
    start_byte bigint NOT NULL,
    bytes      bytea NOT NULL,
    PRIMARY KEY (attachment, start_byte)
);
-- Not compressed, so that a part of a chunk can be read without the rest.
ALTER TABLE attachment_chunks ALTER COLUMN bytes SET STORAGE EXTERNAL;

-- A file becomes the room's in the same transaction as the first event that carries it.
CREATE FUNCTION post_attachments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE attachments SET expires_at = NULL
    WHERE id = ANY(ARRAY(SELECT file ->> 'id' FROM jsonb_array_elements(NEW.extra -> 'attachments') file))
        AND expires_at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER post_attachments AFTER INSERT ON events
    FOR EACH ROW WHEN (NEW.extra ? 'attachments') EXECUTE FUNCTION post_attachments();
