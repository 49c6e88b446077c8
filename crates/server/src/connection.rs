//! Speaks HTTP/1.1 or HTTP/2 on each connection of a listener, for as long as it is in use.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::Request;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::call::ReplyBody;
use crate::client::Client;
use crate::front::Front;
use crate::listener::{Listener, Socket};

const MAX_CALLS_PER_CONNECTION: u32 = 1024;
const MAX_HEADER_BYTES: u32 = 32 << 10;
/// How much a client may send on one call ahead of what the server has read.
const STREAM_WINDOW_BYTES: u32 = 1 << 20;
/// Several streams' worth, so that one stalled stream does not stall its connection.
const CONNECTION_WINDOW_BYTES: u32 = 16 * STREAM_WINDOW_BYTES;
/// Pings find the clients that vanished without closing their connection.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(60);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Accepting fails while the process is out of files, and would do so again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Accepts connections until `draining`, then waits for them to finish.
pub async fn serve_all(listener: Listener, front: Front, draining: &CancellationToken) {
    let (front, connections) = (Arc::new(front), TaskTracker::new());
    while let Some(accepted) = draining.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok(socket) => {
                if let Some(client) = Client::admit(&front.capacity, draining) {
                    connections.spawn(greet(socket, Arc::clone(&front), Arc::new(client)));
                }
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    // New clients are now refused at once, and can try another replica.
    drop(listener);
    connections.close();
    connections.wait().await;
}

/// On the connection's own task, so that a slow handshake holds up no other.
async fn greet(socket: Socket, front: Arc<Front>, client: Arc<Client>) {
    let Some(tls) = &front.guard.tls else {
        return serve(socket, &front, &client).await;
    };
    let handshake = timeout(
        HANDSHAKE_TIMEOUT.min(client.idle_timeout()),
        TlsAcceptor::from(tls.load_full()).accept(socket),
    );
    match client.leaving.run_until_cancelled(handshake).await {
        Some(Ok(Ok(socket))) => serve(socket, &front, &client).await,
        Some(Ok(Err(error))) => tracing::debug!(%error, "a TLS handshake failed"),
        Some(Err(_)) | None => {}
    }
}

async fn serve(
    socket: impl AsyncRead + AsyncWrite + Unpin + 'static,
    front: &Arc<Front>,
    client: &Arc<Client>,
) {
    let mut http = Builder::new(TokioExecutor::new());
    http.http1()
        .timer(TokioTimer::new())
        .header_read_timeout(client.idle_timeout())
        .max_buf_size(MAX_HEADER_BYTES as usize)
        // Otherwise a reply may be copied, and its call would end before it is sent.
        .writev(true);
    http.http2()
        .timer(TokioTimer::new())
        .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
        .max_header_list_size(MAX_HEADER_BYTES)
        .initial_stream_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
        .keep_alive_interval(KEEPALIVE_INTERVAL);
    let service = service_fn(|request: Request<Incoming>| {
        let call = front.open(&request, client);
        let front = Arc::clone(front);
        async move {
            let response = front.answer(request, &call).await;
            Ok::<_, Infallible>(response.map(|body| ReplyBody { body, call }))
        }
    });
    let mut connection = pin!(http.serve_connection(TokioIo::new(socket), service));
    let serving = async {
        tokio::select! {
            _ = &mut connection => return,
            () = client.leaving.cancelled() => {}
            () = client.until_idle() => {}
        }
        connection.as_mut().graceful_shutdown();
        tokio::select! {
            _ = connection => {}
            () = client.until_idle() => {}
        }
    };
    client.evicted.run_until_cancelled(serving).await;
}
