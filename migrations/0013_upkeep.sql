-- Events leave no dead rows, so their vacuum is in no hurry. At the usual pace its writes hold up commits.
ALTER TABLE events SET (autovacuum_vacuum_cost_delay = 20, autovacuum_vacuum_cost_limit = 100);

-- ANALYZE keeps Postgres from pruning the rooms' rows while it runs, so at that pace its sample must be small.
ALTER TABLE events ALTER room SET STATISTICS 10, ALTER seq SET STATISTICS 10, ALTER at SET STATISTICS 10,
    ALTER line SET STATISTICS 10, ALTER author SET STATISTICS 10, ALTER speech SET STATISTICS 10,
    ALTER kind SET STATISTICS 10;
ALTER INDEX events_for_owners ALTER 1 SET STATISTICS 10;

-- Statistics hold copies of values, which a redaction would miss.
ALTER TABLE events ALTER content SET STATISTICS 0, ALTER extra SET STATISTICS 0;
ALTER TABLE drafts ALTER content SET STATISTICS 0, ALTER intent SET STATISTICS 0, ALTER attachments SET STATISTICS 0;
ALTER TABLE rooms ALTER topic SET STATISTICS 0;
ALTER TABLE attachments ALTER name SET STATISTICS 0;
ALTER TABLE attachment_chunks ALTER bytes SET STATISTICS 0;
