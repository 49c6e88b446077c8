//! Translates the calls of `SpellerService` into calls on the service.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use prost::Message;
use spelld_proto::speller_service_server::SpellerService;
use spelld_proto::{
    CheckRequest, CheckResponse, CompareRequest, CompareResponse, CompleteRequest,
    CompleteResponse, CorrectBatchRequest, CorrectBatchResponse, CorrectRequest, CorrectResponse,
    CorrectStreamRequest, CorrectStreamResponse, EvaluateRequest, EvaluateResponse,
    EvaluateStreamRequest, EvaluateStreamResponse, FixRequest, FixResponse, FixStreamRequest,
    FixStreamResponse, ListDictionariesRequest, ListDictionariesResponse, ListMetricsRequest,
    ListMetricsResponse, Options,
};
use spelld_service::limits::{MAX_REPLY_ENTRIES, MAX_SUGGESTIONS};
use spelld_service::{KeepGoing, Service, ServiceError, StreamState};
use tokio::sync::watch;
use tonic::{Request, Response, Status, Streaming};

use crate::call::Call;
use crate::stream::{answer_in_batches, progress_then_answer};
use crate::weight::{USUAL_SUGGESTIONS, Weight};
use crate::work;

type Reply<T> = Result<Response<T>, Status>;

/// What a suggestion of ordinary length takes in memory, which is more than on the wire.
const SUGGESTION_BYTES: usize = 80;

/// The handlers, for the length of one call.
#[derive(Clone)]
pub struct Speller {
    pub service: Arc<Service>,
    pub call: Arc<Call>,
}

impl Speller {
    async fn reply<T: Message + 'static>(
        &self,
        weight: Weight,
        job: impl FnOnce(&Service, KeepGoing) -> Result<T, ServiceError> + Send + 'static,
    ) -> Reply<T> {
        let _place = self.call.join_queue(weight)?;
        Ok(Response::new(self.run(weight, job, T::encoded_len).await?))
    }

    /// Counts a reply before it is built. [`Self::run`] then puts its true size in place of this.
    fn reserve(&self, weight: Weight, suggestions: usize) -> Result<(), Status> {
        match weight {
            Weight::Light => Ok(()),
            _ => self
                .call
                .hold_reply(suggestions.min(MAX_REPLY_ENTRIES) * SUGGESTION_BYTES),
        }
    }

    /// Answers the next batch of a stream. Its place was taken when it opened, so it always waits.
    async fn replies<T: Message + 'static>(
        self,
        mut stream: StreamState,
        weight: Weight,
        job: impl FnOnce(&Service, &mut StreamState, KeepGoing) -> Result<Vec<T>, ServiceError>
        + Send
        + 'static,
    ) -> Result<((Self, StreamState), Vec<T>), Status> {
        let answered = self.run(
            weight,
            move |service, keep_going| Ok((job(service, &mut stream, keep_going)?, stream)),
            |(replies, _)| replies.iter().map(T::encoded_len).sum(),
        );
        let (replies, stream) = answered.await?;
        Ok(((self, stream), replies))
    }

    /// Runs `job`, and counts its answer among the bytes held. A light one is too small to count.
    async fn run<T: Send + 'static>(
        &self,
        weight: Weight,
        job: impl FnOnce(&Service, KeepGoing) -> Result<T, ServiceError> + Send + 'static,
        size: fn(&T) -> usize,
    ) -> Result<T, Status> {
        let service = Arc::clone(&self.service);
        let (bytes, answer) = work::run(weight, move |keep_going| {
            let answer = job(&service, keep_going)?;
            let bytes = if weight == Weight::Light {
                0
            } else {
                size(&answer)
            };
            Ok((bytes, answer))
        })
        .await?;
        self.call.hold_reply(bytes)?;
        Ok(answer)
    }
}

/// For one word.
fn most_suggestions(options: Option<&Options>) -> usize {
    match options.map_or(0, |options| options.limit) {
        0 => USUAL_SUGGESTIONS as usize,
        limit => MAX_SUGGESTIONS.min(limit as usize),
    }
}

#[tonic::async_trait]
impl SpellerService for Speller {
    async fn correct(&self, request: Request<CorrectRequest>) -> Reply<CorrectResponse> {
        let request = request.into_inner();
        let weight = Weight::of_correcting(1, request.options.as_ref());
        self.reply(weight, |service, _| service.correct(request))
            .await
    }

    async fn correct_batch(
        &self,
        request: Request<CorrectBatchRequest>,
    ) -> Reply<CorrectBatchResponse> {
        let request = request.into_inner();
        let weight = Weight::of_correcting(request.words.len(), request.options.as_ref());
        self.reserve(
            weight,
            request.words.len() * most_suggestions(request.options.as_ref()),
        )?;
        self.reply(weight, |service, keep_going| {
            service.correct_batch(request, keep_going)
        })
        .await
    }

    type CorrectStreamStream = BoxStream<'static, Result<CorrectStreamResponse, Status>>;

    async fn correct_stream(
        &self,
        request: Request<Streaming<CorrectStreamRequest>>,
    ) -> Reply<Self::CorrectStreamStream> {
        let state = (self.clone(), StreamState::default());
        let most = |it: &CorrectStreamRequest| most_suggestions(it.options.as_ref());
        let replies = answer_in_batches(request.into_inner(), most, state, |state, batch| {
            let (speller, stream) = state;
            let weights = batch
                .iter()
                .map(|request| Weight::of_correcting(batch.len(), request.options.as_ref()));
            let weight = weights.fold(Weight::Light, Ord::max);
            let most = batch.iter().map(|it| most_suggestions(it.options.as_ref()));
            let reserved = speller.reserve(weight, most.sum());
            async move {
                reserved?;
                let replies = speller.replies(stream, weight, |service, stream, keep_going| {
                    service.correct_stream(stream, batch, keep_going)
                });
                replies.await
            }
        });
        Ok(Response::new(Box::pin(replies)))
    }

    async fn check(&self, request: Request<CheckRequest>) -> Reply<CheckResponse> {
        let request = request.into_inner();
        let weight = Weight::of_text(&request.text, request.format(), request.options.as_ref());
        self.reply(weight, |service, keep_going| {
            service.check(request, keep_going)
        })
        .await
    }

    async fn fix(&self, request: Request<FixRequest>) -> Reply<FixResponse> {
        let request = request.into_inner();
        let weight = Weight::of_text(&request.text, request.format(), request.options.as_ref());
        self.reply(weight, |service, keep_going| {
            service.fix(request, keep_going)
        })
        .await
    }

    type FixStreamStream = BoxStream<'static, Result<FixStreamResponse, Status>>;

    async fn fix_stream(
        &self,
        request: Request<Streaming<FixStreamRequest>>,
    ) -> Reply<Self::FixStreamStream> {
        let state = (self.clone(), StreamState::default());
        // A text has fewer findings than bytes.
        let most = |it: &FixStreamRequest| it.text.len() * most_suggestions(it.options.as_ref());
        let replies = answer_in_batches(request.into_inner(), most, state, |state, batch| {
            let (speller, stream) = state;
            let bytes = batch.iter().map(|request| request.text.len()).sum();
            let weights = batch.iter().map(|request| {
                Weight::of_records(bytes, request.format(), request.options.as_ref())
            });
            let weight = weights.fold(Weight::Light, Ord::max);
            speller.replies(stream, weight, |service, stream, keep_going| {
                service.fix_stream(stream, batch, keep_going)
            })
        });
        Ok(Response::new(Box::pin(replies)))
    }

    async fn complete(&self, request: Request<CompleteRequest>) -> Reply<CompleteResponse> {
        let request = request.into_inner();
        let weight = Weight::of_correcting(1, request.options.as_ref());
        self.reply(weight, |service, _| service.complete(request))
            .await
    }

    async fn compare(&self, request: Request<CompareRequest>) -> Reply<CompareResponse> {
        let request = request.into_inner();
        let weight = Weight::of_comparing(&request);
        self.reply(weight, |service, _| service.compare(request))
            .await
    }

    async fn evaluate(&self, request: Request<EvaluateRequest>) -> Reply<EvaluateResponse> {
        let request = request.into_inner();
        self.reply(Weight::of_evaluating(&request), |service, keep_going| {
            service.evaluate(request, keep_going, &drop)
        })
        .await
    }

    type EvaluateStreamStream = BoxStream<'static, Result<EvaluateStreamResponse, Status>>;

    async fn evaluate_stream(
        &self,
        request: Request<EvaluateStreamRequest>,
    ) -> Reply<Self::EvaluateStreamStream> {
        let (speller, request) = (self.clone(), request.into_inner().into());
        let (latest, progress) = watch::channel(EvaluateStreamResponse::default());
        let answer = async move {
            let reply = speller.reply(
                Weight::of_evaluating(&request),
                move |service, keep_going| {
                    let report =
                        |progress| latest.send_modify(|reply| reply.progress = Some(progress));
                    Ok(service.evaluate(request, keep_going, &report)?.into())
                },
            );
            Ok(reply.await?.into_inner())
        };
        Ok(Response::new(Box::pin(progress_then_answer(
            progress, answer,
        ))))
    }

    async fn list_metrics(&self, _: Request<ListMetricsRequest>) -> Reply<ListMetricsResponse> {
        self.reply(Weight::Light, |service, _| Ok(service.list_metrics()))
            .await
    }

    async fn list_dictionaries(
        &self,
        _: Request<ListDictionariesRequest>,
    ) -> Reply<ListDictionariesResponse> {
        self.reply(Weight::Light, |service, _| Ok(service.list_dictionaries()))
            .await
    }
}
