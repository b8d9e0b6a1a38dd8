//! How the cluster is made and run.

/// The role that `INITDB_OPTIONS` creates.
pub const USER: &str = "plenum";
/// Every cluster is born with this database, and making another would slow the first start.
pub const DATABASE: &str = "postgres";
/// Only a part of the socket's name: nothing listens on TCP.
pub const PORT: u16 = 5432;

pub const INITDB_OPTIONS: [&str; 9] = [
    "--username",
    USER,
    "--encoding=UTF8",
    "--locale=C",
    "--data-checksums",
    // All commits wait while a new segment is filled with zeros, which at the usual 16 MB takes tens of milliseconds.
    "--wal-segsize=1",
    // Only the hub's user can reach the socket, and that user could read a stored password too.
    "--auth-local=trust",
    "--auth-host=reject",
    "--no-instructions",
];

/// Given on the command line at every start, so that a newer hub's settings apply to an older cluster.
pub const SERVER_SETTINGS: &[&str] = &[
    "listen_addresses=",
    "unix_socket_permissions=0700",
    // Other hubs keep out of it, so this one can trust its caches.
    "plenum.private_database=postgres",
    // An acknowledged message survives a power cut.
    "fsync=on",
    "synchronous_commit=on",
    "full_page_writes=on",
    // A plain fsync on macOS leaves the data in the drive's cache.
    #[cfg(target_os = "macos")]
    "wal_sync_method=fsync_writethrough",
    // Buffers take memory only once they are used, unless they are huge pages.
    "shared_buffers=128MB",
    "huge_pages=off",
    "max_connections=128",
    "max_wal_size=2GB",
    // The default is at most one segment.
    "wal_buffers=4MB",
    // Compiling costs more than any of the hub's queries.
    "jit=off",
    // Saves an idle process.
    "max_logical_replication_workers=0",
    "timezone=UTC",
    "log_timezone=UTC",
    "logging_collector=off",
    "log_destination=stderr",
    "log_checkpoints=off",
    // Users' text stays out of the log. Even an error's first line can quote a value, so errors go to the client
    // alone: for this setting, `log` ranks above `error`.
    "log_min_messages=log",
    "log_error_verbosity=terse",
    "log_statement=none",
    "log_min_error_statement=panic",
    "log_min_duration_statement=-1",
    "log_parameter_max_length=0",
    "log_parameter_max_length_on_error=0",
];
