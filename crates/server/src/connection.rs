//! Speaks HTTP/1.1 or HTTP/2 on each connection of a listener.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::front::Front;
use crate::listener::{Listener, Socket};

const MAX_CALLS_PER_CONNECTION: u32 = 1024;
/// How much a client may send on one call ahead of what the server has read.
const STREAM_WINDOW_BYTES: u32 = 1 << 20;
/// Several streams' worth, so that one stalled stream does not stall its connection.
const CONNECTION_WINDOW_BYTES: u32 = 16 * STREAM_WINDOW_BYTES;
/// Pings find the clients that vanished without closing their connection.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(60);
/// Accepting fails while the process is out of files, and would do so again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Accepts connections until `draining`, then waits for them to finish.
pub async fn serve_all(listener: Listener, front: Front, draining: &CancellationToken) {
    let (front, connections) = (Arc::new(front), TaskTracker::new());
    while let Some(accepted) = draining.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok(socket) => {
                connections.spawn(serve(socket, Arc::clone(&front), draining.child_token()));
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    // New clients are now refused at once, and can try another replica.
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn serve(socket: Socket, front: Arc<Front>, draining: CancellationToken) {
    let mut http = Builder::new(TokioExecutor::new());
    http.http1().timer(TokioTimer::new());
    http.http2()
        .timer(TokioTimer::new())
        .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
        .initial_stream_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
        .keep_alive_interval(KEEPALIVE_INTERVAL);
    let service = service_fn(|request| {
        let front = Arc::clone(&front);
        async move { Ok::<_, Infallible>(front.answer(request).await) }
    });
    let mut connection = pin!(http.serve_connection(TokioIo::new(socket), service));
    if draining
        .run_until_cancelled(&mut connection)
        .await
        .is_none()
    {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
