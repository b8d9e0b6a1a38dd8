//! The ways in. A door translates; the operations behind it decide.

mod a2a;
mod attachments;
mod body;
mod budget;
pub mod connect;
mod cookie;
mod guard;
mod guide;
mod http;
mod inbox_notices;
mod inflow;
pub mod mcp;
mod monitoring;
mod pace;
mod pages;
mod proxy;
mod send_buffer;
mod session;
mod under_way;
mod ws;

use std::{io, net::TcpListener, time::Duration};

use actix_web::{App, HttpServer, dev::Server, middleware::from_fn, web};

pub use a2a::render_push;
pub use guard::Guard;
pub use proxy::Front;
pub use under_way::any_under_way;

pub fn open(listener: TcpListener, guard: Guard) -> io::Result<Server> {
    let (hub, guard) = (web::Data::from(guard.hub.clone()), web::Data::new(guard));
    let (doorman, most_connections) = (guard.clone(), guard.most_connections);
    let patience = guard.patience();
    let app = move || {
        hub.run_on_this_thread();
        App::new()
            .app_data(hub.clone())
            .app_data(guard.clone())
            .wrap(from_fn(guard::screen))
            .configure(attachments::routes)
            .route(ws::PATH, web::get().to(ws::upgrade))
            // Early, to spare nearly every request the patterns of the other doors.
            .service(web::scope("/v1").default_service(web::to(http::serve)))
            .configure(monitoring::routes)
            .configure(guide::routes)
            .configure(connect::routes)
            .configure(mcp::routes)
            .configure(a2a::routes)
            .default_service(web::to(http::serve))
    };
    Ok(HttpServer::new(app)
        .on_connect(move |connection, data| doorman.admit(connection, data))
        // The guard refuses with a reason; actix's own limit would leave clients hanging, so it stays out of the way.
        .max_connections(most_connections + guard::SPARE_CONNECTIONS)
        // An abandoned wait ends with its connection.
        .h1_allow_half_closed(false)
        .keep_alive(Duration::from_secs(120))
        .client_request_timeout(patience)
        .shutdown_timeout(1)
        .disable_signals()
        .listen(listener)?
        .run())
}
