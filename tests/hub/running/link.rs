//! A link to Postgres that can be broken.

use sqlx::postgres::PgConnectOptions;
use tokio::{
    io::{AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, UnixStream},
    sync::watch,
};

use crate::support::TestHub;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Cut,
    /// Both ends stay open, and nothing passes.
    Stall,
    CloseTowardsHub,
    CloseTowardsPostgres,
}

/// A connection that a fault has met never works again, as after a failover.
pub struct Link {
    pub url: String,
    pub fault: watch::Sender<Option<Fault>>,
}

impl Link {
    /// To a new database in `host`'s cluster.
    pub async fn to(host: &TestHub) -> Self {
        host.sql("CREATE DATABASE linked").await;
        let options: PgConnectOptions = host.admin(&["database-url"]).await.parse().unwrap();
        let socket = options.get_socket().unwrap().join(".s.PGSQL.5432");
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("postgres://plenum@{}/linked?sslmode=disable", listener.local_addr().unwrap());
        let (fault, faults) = watch::channel(None);
        tokio::spawn(async move {
            while let Ok((mut hub, _)) = listener.accept().await {
                let Ok(mut postgres) = UnixStream::connect(&socket).await else { continue };
                let mut faults = faults.clone();
                tokio::spawn(async move {
                    hub.set_nodelay(true)?;
                    let fault = tokio::select! {
                        biased;
                        fault = faults.wait_for(Option::is_some) => fault.map_or(None, |fault| *fault),
                        _ = copy_bidirectional(&mut hub, &mut postgres) => None,
                    };
                    match fault {
                        None | Some(Fault::Cut) => return Ok(()),
                        Some(Fault::Stall) => {}
                        Some(Fault::CloseTowardsHub) => hub.shutdown().await?,
                        Some(Fault::CloseTowardsPostgres) => postgres.shutdown().await?,
                    }
                    std::future::pending::<std::io::Result<()>>().await
                });
            }
        });
        Self { url, fault }
    }
}
