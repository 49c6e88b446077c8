//! Clients that leave in the middle of a call, without a word.

use std::iter::repeat_n;
use std::time::Duration;

use anyhow::Result;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CorrectStreamRequest, EvaluateStreamRequest};
use spelld_server::Address;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::runtime;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use crate::harness::connect;

const REPEATS: usize = 10_000;

/// Each way in turn, on a runtime whose end closes the socket as a killed process would.
pub async fn call_and_vanish(address: &Address, turn: usize) -> Result<()> {
    let address = address.clone();
    let client = move || {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        match turn % 4 {
            0 => runtime.block_on(post(&address, 50)),
            1 => runtime.block_on(post(&address, 100)),
            2 => runtime.block_on(stream(&address)),
            _ => runtime.block_on(evaluate(&address)),
        }
    };
    spawn_blocking(client).await?
}

/// Sends this much of a large request, and resets the connection.
async fn post(address: &Address, percent: usize) -> Result<()> {
    let body = format!(r#"{{"text": "{}"}}"#, "teh wrold ".repeat(REPEATS));
    let request = format!(
        "POST /spelld.v1.SpellerService/Fix HTTP/1.1\r\nhost: localhost\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut socket = TcpStream::connect(address.to_string()).await?;
    socket.set_zero_linger()?;
    let sent = &request[..request.len() * percent / 100];
    socket.write_all(sent.as_bytes()).await?;
    sleep(Duration::from_millis(2)).await;
    Ok(())
}

/// Reads one reply of many.
async fn stream(address: &Address) -> Result<()> {
    let mut client = SpellerServiceClient::new(connect(address).await);
    let request = CorrectStreamRequest {
        word: "recieve".into(),
        options: None,
    };
    let requests = tokio_stream::iter(repeat_n(request, REPEATS));
    let mut replies = client.correct_stream(requests).await?.into_inner();
    replies.message().await?;
    Ok(())
}

/// Leaves as the work starts.
async fn evaluate(address: &Address) -> Result<()> {
    let mut client = SpellerServiceClient::new(connect(address).await);
    let request = EvaluateStreamRequest {
        corpus: "recieve\treceive\n".repeat(REPEATS).into(),
        ..Default::default()
    };
    let _replies = client.evaluate_stream(request).await?;
    sleep(Duration::from_millis(2)).await;
    Ok(())
}
