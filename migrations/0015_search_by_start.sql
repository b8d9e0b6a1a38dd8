-- The index has other keys: words in the order of their letters and without accents or colour codes, files' names, and
-- kinds. Until it is rebuilt, searches read the backlog.
CALL reindex_search();
