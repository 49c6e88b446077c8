//! Answers a two-way stream in order, a batch at a time.
//!
//! A batch is whatever has already arrived, so a lone request is answered at once, and a pipelined
//! client shares each snapshot, hand-off and write among many requests. The next batch is read
//! only when the transport has taken the last one's replies: a client that does not read is held
//! back by HTTP/2 flow control, and the server's memory does not grow.

use futures_util::stream::{self, Stream, StreamExt, TryReadyChunksError, TryStreamExt};
use tonic::{Status, Streaming};

use crate::work::LIGHT_WORDS;

/// Passes each batch to `answer`, with the `state` that it returned for the batch before.
pub fn answer_in_batches<Request, Reply, State, Answer>(
    requests: Streaming<Request>,
    state: State,
    answer: fn(State, Vec<Request>) -> Answer,
) -> impl Stream<Item = Result<Reply, Status>>
where
    Answer: Future<Output = Result<(State, Vec<Reply>), Status>>,
{
    let batches = requests.try_ready_chunks(LIGHT_WORDS);
    stream::try_unfold((batches, state), move |(mut batches, state)| async move {
        // Sends the replies so far, and lets other calls run however fast this client writes.
        tokio::task::yield_now().await;
        let (batch, broken) = match batches.next().await {
            None => return Ok::<_, Status>(None),
            Some(Ok(batch)) => (batch, None),
            Some(Err(TryReadyChunksError(batch, status))) => (batch, Some(status)),
        };
        let (state, replies) = answer(state, batch).await?;
        let replies = replies.into_iter().map(Ok).chain(broken.map(Err));
        Ok(Some((stream::iter(replies), (batches, state))))
    })
    .try_flatten()
}
