//! Makes the streams of replies.
//!
//! A two-way stream is answered in order, a batch at a time. A batch is whatever has already
//! arrived, so a lone request is answered at once, and a pipelined client shares each snapshot,
//! hand-off and write among many requests. The next batch is read only when the transport has taken
//! the last one's replies: a client that does not read is held back by HTTP/2 flow control, and the
//! server's memory does not grow.

use futures_util::future::maybe_done;
use futures_util::stream::{self, Stream, StreamExt, TryReadyChunksError, TryStreamExt};
use tokio::sync::watch;
use tonic::{Status, Streaming};

use crate::weight::LIGHT_WORDS;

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

/// The latest `progress` whenever it has changed, until its sender is dropped; then the `answer`.
/// The work that gives both is dropped with the stream.
pub fn progress_then_answer<Reply: Clone>(
    progress: watch::Receiver<Reply>,
    answer: impl Future<Output = Result<Reply, Status>>,
) -> impl Stream<Item = Result<Reply, Status>> {
    let running = Some((progress, Box::pin(maybe_done(answer))));
    stream::unfold(running, |running| async {
        let (mut progress, mut answer) = running?;
        let changed = tokio::select! {
            changed = progress.changed() => changed,
            () = &mut answer => progress.changed().await,
        };
        if changed.is_ok() {
            let latest = progress.borrow_and_update().clone();
            return Some((Ok(latest), Some((progress, answer))));
        }
        answer.as_mut().await;
        Some((answer.as_mut().take_output()?, None))
    })
}
