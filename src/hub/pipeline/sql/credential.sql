-- $1 a token's hash. Each table that is read here has a trigger that notes its changes in access_changes.
SELECT json_build_object(
    'kind', t.kind, 'expires_at', t.expires_at, 'device', t.device, 'grant_ends', g.expires_at,
    'bar', CASE
        WHEN p.retired_at IS NOT NULL THEN 'retired'
        WHEN p.stopped THEN 'stopped'
        WHEN p.suspended_by_admin THEN 'suspended_by_admin'
        WHEN p.suspended_by_owner THEN 'suspended_by_owner'
        WHEN g.revoked OR g.owner <> coalesce(p.owner, 0) THEN 'grant_revoked'
        WHEN (SELECT master_stop FROM humans WHERE who = g.owner) THEN 'master_stop' END,
    'has_blocks', EXISTS (SELECT FROM blocks WHERE blocker = p.id) OR EXISTS (SELECT FROM blocks WHERE blocked = p.id),
    'returns_until', (SELECT until FROM continuations WHERE who = p.id),
    'person', CASE WHEN p.id IS NOT NULL THEN json_build_object(
        'id', p.id, 'name', p.name, 'kind', p.kind, 'commission_ends', p.commission -> 'expires_at',
        'formerly', coalesce(p.former_keys, '{}'), 'guest', p.guest,
        'is_hub_admin', EXISTS (SELECT FROM humans WHERE who = p.id AND admin),
        'mandate', (SELECT json_build_object('owner_id', id, 'owner', name, 'scopes', g.scopes)
            FROM participants WHERE id = g.owner)) END)
FROM tokens t LEFT JOIN participants p ON p.id = t.who LEFT JOIN grants g ON g.id = t.grant_id
WHERE hash = $1 AND (t.device IS NULL OR EXISTS (SELECT FROM devices WHERE id = t.device AND state = 'approved'))
