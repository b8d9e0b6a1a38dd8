-- The event that paused a room, or 0, and the one that has its notes.
ALTER TABLE rooms ADD pause_seq bigint NOT NULL DEFAULT 0, ADD notes_seq bigint NOT NULL DEFAULT 0;
CREATE INDEX events_notes ON events (room, seq) WHERE kind = 'notes';

-- Work is over at `work_until`, with no write needed.
ALTER TABLE presence ADD work_state text, ADD work_room bigint, ADD work_seq bigint, ADD work_note text,
    ADD work_since timestamptz, ADD work_until timestamptz;
CREATE INDEX presence_at_work ON presence (work_until) WHERE work_until IS NOT NULL;

-- As replies give it. Without `in_detail` it says nothing of the room that it is in.
CREATE FUNCTION shown_work(p presence, in_detail boolean) RETURNS jsonb LANGUAGE sql STABLE
    RETURN CASE WHEN p.work_until > now() THEN
        jsonb_build_object('state', p.work_state, 'since', p.work_since, 'until', p.work_until)
        || CASE WHEN p.work_room IS NULL OR in_detail THEN jsonb_build_object(
            'room', (SELECT name FROM rooms WHERE id = p.work_room), 'seq', p.work_seq, 'note', p.work_note)
            ELSE '{"elsewhere": true}' END END;

-- An agent's status lapses when it has been away for a quarter of an hour.
CREATE FUNCTION current_status(p presence) RETURNS text LANGUAGE sql STABLE
    RETURN CASE WHEN p.last_active > now() - interval '15 minutes' OR EXISTS (SELECT FROM humans WHERE who = p.who)
        THEN p.status END;

-- A former name still leads to its bearer, and nobody else can take it.
ALTER TABLE participants ADD former_keys text[] COLLATE "C", ADD retired_at timestamptz, ADD guest text;
ALTER TABLE rooms ADD former_keys text[] COLLATE "C";
CREATE INDEX participants_by_former_name ON participants USING gin (former_keys) WITH (fastupdate = off)
    WHERE former_keys IS NOT NULL;
CREATE INDEX rooms_by_former_name ON rooms USING gin (former_keys) WITH (fastupdate = off) WHERE former_keys IS NOT NULL;

ALTER TABLE invite_codes ADD rooms bigint[] NOT NULL DEFAULT '{}', ADD guest text;

-- Who is to be made a member, and has not been yet. NULL stands for the hub's admin, who may not have signed up.
CREATE TABLE promised_seats (
    room  bigint NOT NULL,
    who   bigint,
    admin boolean NOT NULL
);
CREATE UNIQUE INDEX promised_seats_by_participant ON promised_seats (coalesce(who, 0), room);

-- With a new revision, nothing that an actor decided from its old cache can commit. Hubs poll `redactions`.
CREATE FUNCTION outdate_rooms(ids bigint[]) RETURNS void LANGUAGE sql AS $$
    WITH swapped AS (
        UPDATE rooms SET revision = uuid_hash_extended(gen_random_uuid(), 0)
        WHERE id = ANY(ARRAY(SELECT id FROM rooms WHERE id = ANY(ids) ORDER BY id FOR NO KEY UPDATE)) RETURNING id)
    INSERT INTO redactions (room, seq) SELECT id, 0 FROM swapped ON CONFLICT (room, seq) DO UPDATE SET xid = excluded.xid
$$;

-- A loaded room knows which of its members cannot be asked.
CREATE FUNCTION note_absence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM outdate_rooms(ARRAY(SELECT room FROM members WHERE who = NEW.id AND standing <> 'left'));
    RETURN NULL;
END $$;
CREATE TRIGGER absence AFTER UPDATE OF stopped, suspended_by_admin, suspended_by_owner ON participants FOR EACH ROW
    WHEN ((OLD.stopped OR OLD.suspended_by_admin OR OLD.suspended_by_owner)
        <> (NEW.stopped OR NEW.suspended_by_admin OR NEW.suspended_by_owner))
    EXECUTE FUNCTION note_absence();

-- An event's fields that name participants are references, as its author is, so they follow a rename. Texts do not.
CREATE FUNCTION renamed(extra jsonb, was text, becomes text) RETURNS jsonb LANGUAGE sql IMMUTABLE
    RETURN (SELECT jsonb_object_agg(key, CASE
        WHEN key IN ('member', 'for') AND value = to_jsonb(was) THEN to_jsonb(becomes)
        WHEN key IN ('mentions', 'to') THEN to_jsonb(array_replace(ARRAY(SELECT jsonb_array_elements_text(value)), was, becomes))
        ELSE value END) FROM jsonb_each(extra));

-- Only in a transaction that has said that it renames.
CREATE FUNCTION only_follows_rename(was events, becomes events) RETURNS boolean LANGUAGE sql STABLE
    RETURN (to_jsonb(was) - 'extra' = to_jsonb(becomes) - 'extra' AND becomes.extra = renamed(
        was.extra, current_setting('plenum.renamed_from', true), current_setting('plenum.renamed_to', true))
        AND current_setting('plenum.renamed_from', true) <> '') IS TRUE;
DROP TRIGGER redaction_only ON events;
CREATE TRIGGER redaction_only BEFORE UPDATE ON events FOR EACH ROW WHEN (NOT only_follows_rename(OLD, NEW))
    EXECUTE FUNCTION refuse_all_but_redaction();
