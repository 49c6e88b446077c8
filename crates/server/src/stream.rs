//! Makes the streams of replies.
//!
//! A two-way stream is answered in order, a batch at a time. A batch is whatever has already
//! arrived, so a lone request is answered at once, and a pipelined client shares each snapshot,
//! hand-off and write among many requests. The next batch is read only when the transport has taken
//! the last one's replies: a client that does not read is held back by HTTP/2 flow control, and the
//! server's memory does not grow.

use futures_util::FutureExt;
use futures_util::future::maybe_done;
use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use spelld_service::limits::MAX_REPLY_ENTRIES;
use tokio::sync::watch;
use tonic::{Status, Streaming};

use crate::weight::LIGHT_WORDS;

const BATCH_ENTRIES: usize = MAX_REPLY_ENTRIES / 4;

/// Passes each batch to `answer`, with the `state` that it returned for the batch before.
///
/// Limits are for one request, so a batch ends once its requests' `most_entries`, the findings and
/// suggestions that each could get, come to a fair part of one reply.
pub fn answer_in_batches<Request, Reply, State, Answer>(
    requests: Streaming<Request>,
    most_entries: fn(&Request) -> usize,
    state: State,
    answer: fn(State, Vec<Request>) -> Answer,
) -> impl Stream<Item = Result<Reply, Status>>
where
    Answer: Future<Output = Result<(State, Vec<Reply>), Status>>,
{
    stream::try_unfold(
        (requests.fuse(), state),
        move |(mut requests, state)| async move {
            // Sends the replies so far, and lets other calls run however fast this client writes.
            tokio::task::yield_now().await;
            let (batch, broken) = next_batch(&mut requests, most_entries).await;
            if batch.is_empty() {
                return broken.map_or(Ok(None), Err);
            }
            let (state, replies) = answer(state, batch).await?;
            let replies = replies.into_iter().map(Ok).chain(broken.map(Err));
            Ok(Some((stream::iter(replies), (requests, state))))
        },
    )
    .try_flatten()
}

/// Waits only for the first request. The status is that of a stream which broke after the batch.
async fn next_batch<Request>(
    requests: &mut (impl Stream<Item = Result<Request, Status>> + Unpin),
    most_entries: fn(&Request) -> usize,
) -> (Vec<Request>, Option<Status>) {
    let (mut batch, mut entries) = (Vec::new(), 0);
    let mut next = requests.next().await;
    while let Some(Ok(request)) = next {
        entries += most_entries(&request);
        batch.push(request);
        if batch.len() == LIGHT_WORDS || entries >= BATCH_ENTRIES {
            return (batch, None);
        }
        next = requests.next().now_or_never().flatten();
    }
    (batch, next.and_then(Result::err))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_batch_ends_when_it_is_long_or_could_get_a_large_reply() {
        let half = BATCH_ENTRIES / 2;
        let waiting = [vec![1; LIGHT_WORDS], vec![half; 2], vec![1; 3]];
        let broken = [Err(Status::cancelled(""))];
        let mut requests = stream::iter(waiting.concat().into_iter().map(Ok).chain(broken));
        for (nth, expected) in waiting.into_iter().enumerate() {
            let (batch, broken) = next_batch(&mut requests, |&entries| entries).await;
            assert_eq!((batch, broken.is_some()), (expected, nth == 2));
        }
    }
}
