-- Ends in a database that has just been loaded what `remember.sql` found to have ended.
INSERT INTO ended_credentials TABLE old_ended ON CONFLICT DO NOTHING;
INSERT INTO redacted_secrets TABLE old_secrets ON CONFLICT DO NOTHING;
INSERT INTO redacted_events TABLE old_events ON CONFLICT (room, seq, at) DO UPDATE SET digest = excluded.digest;

-- An agent whose secret was replaced keeps the new one, and that one's tokens.
WITH carried AS (
    INSERT INTO devices (who, secret_hash, label, created_at)
    SELECT p.id, secret_hash, label, old.created_at FROM old_devices old JOIN participants p USING (public_id)
    WHERE state = 'approved' AND secret_hash NOT IN (SELECT hash FROM ended_credentials)
        AND p.id IN (SELECT who FROM devices JOIN old_ended ON hash = secret_hash)
    ON CONFLICT DO NOTHING RETURNING id, who, secret_hash
)
INSERT INTO tokens (hash, who, kind, created_at, expires_at, device)
SELECT hash, who, kind, created_at, expires_at, id FROM old_tokens JOIN carried USING (secret_hash)
WHERE kind <> 'account' ORDER BY created_at ON CONFLICT DO NOTHING;

DELETE FROM devices WHERE secret_hash IN (SELECT hash FROM old_ended);
UPDATE devices SET state = 'revoked' WHERE secret_hash IN (SELECT secret_hash FROM old_devices WHERE state = 'revoked');
DELETE FROM tokens WHERE hash IN (SELECT hash FROM old_ended);
DELETE FROM tokens t USING participants p JOIN old_people USING (public_id)
WHERE p.id = t.who AND p.kind = 'human' AND t.created_at < (TABLE old_upgrade)
    AND NOT EXISTS (SELECT FROM old_tokens WHERE hash = t.hash);
DELETE FROM webhooks WHERE sha256(convert_to(secret, 'UTF8')) IN (SELECT hash FROM old_ended);
DELETE FROM welcomes WHERE hash IN (SELECT hash FROM old_ended);
DELETE FROM invite_codes WHERE hash IN (SELECT hash FROM old_ended);
UPDATE invite_codes c SET uses_left = least(c.uses_left, old.uses_left), expires_at = least(c.expires_at, old.expires_at)
FROM old_invite_codes old WHERE old.hash = c.hash;
UPDATE confirmations SET expires_at = '-infinity' FROM participants p JOIN old_people USING (public_id) WHERE p.id = agent;

UPDATE humans h SET password = old.password, password_set_at = old.password_set_at
FROM participants p JOIN old_people old USING (public_id)
WHERE p.id = who AND coalesce(old.password_set_at, '-infinity') >= coalesce(h.password_set_at, '-infinity');
UPDATE humans SET master_stop = true FROM participants p JOIN old_people old USING (public_id)
WHERE p.id = who AND old.master_stop;
UPDATE participants p SET stopped = p.stopped OR old.stopped, retired_at = coalesce(p.retired_at, old.retired_at),
    suspended_by_admin = p.suspended_by_admin OR old.suspended_by_admin,
    suspended_by_owner = p.suspended_by_owner OR (old.suspended_by_owner AND owner IS NOT NULL)
FROM old_people old WHERE old.public_id = p.public_id AND (old.stopped OR old.suspended_by_admin OR old.suspended_by_owner);

UPDATE grants g SET revoked = true FROM participants p JOIN old_grants old USING (public_id)
WHERE p.id = agent AND old.granted_at = g.granted_at;
-- It goes into the record again, where the next restore looks for it.
WITH releases AS (
    SELECT p.id, p.owner, max(at) AS at FROM participants p JOIN old_releases USING (public_id)
    WHERE owner IS NOT NULL AND at > greatest((SELECT max(granted_at) FROM grants WHERE agent = p.id),
        (SELECT max(at) FROM owner_record WHERE (owner, agent, deed) = (p.owner, p.id, 'adopted'))) GROUP BY p.id
), recorded AS (
    INSERT INTO owner_record (owner, at, agent, deed, detail) SELECT owner, at, id, 'released', '{}' FROM releases
)
UPDATE participants SET owner = NULL, suspended_by_owner = false, commission = commission || '{"by_owner": false}'
WHERE id IN (SELECT id FROM releases);
