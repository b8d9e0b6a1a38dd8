-- What a database that is about to be replaced knows to have ended. People and rooms go by their public ids, as the
-- backup may be another hub's.
CREATE TEMP TABLE old_ended AS
    SELECT * FROM ended_credentials WHERE hash NOT IN (SELECT secret_hash FROM devices WHERE state = 'approved');
CREATE TEMP TABLE old_people AS
    SELECT public_id, stopped, retired_at, suspended_by_admin, suspended_by_owner, password, password_set_at, master_stop
    FROM participants LEFT JOIN humans ON who = id;
CREATE TEMP TABLE old_devices AS
    SELECT public_id, secret_hash, label, state, d.created_at FROM devices d JOIN participants p ON p.id = who;
CREATE TEMP TABLE old_tokens AS
    SELECT hash, kind, t.created_at, expires_at, secret_hash FROM tokens t LEFT JOIN devices d ON d.id = device;
CREATE TEMP TABLE old_grants AS
    SELECT public_id, granted_at FROM grants JOIN participants p ON p.id = agent WHERE revoked;
CREATE TEMP TABLE old_releases AS
    SELECT public_id, at FROM owner_record JOIN participants p ON p.id = agent WHERE deed = 'released';
CREATE TEMP TABLE old_invite_codes AS SELECT hash, uses_left, expires_at FROM invite_codes;
CREATE TEMP TABLE old_secrets AS TABLE redacted_secrets;
CREATE TEMP TABLE old_events AS TABLE redacted_events;
CREATE TEMP TABLE old_drafts AS
    SELECT public_id, number FROM drafts JOIN rooms ON id = room WHERE content = '[redacted]';
-- Before this, nothing noted a token's end.
CREATE TEMP TABLE old_upgrade AS SELECT installed_on FROM _sqlx_migrations WHERE version = 16;
