//! Translates the calls of `SpellerService` into calls on the service.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use spelld_proto::speller_service_server::SpellerService;
use spelld_proto::{
    CheckRequest, CheckResponse, CompareRequest, CompareResponse, CompleteRequest,
    CompleteResponse, CorrectBatchRequest, CorrectBatchResponse, CorrectRequest, CorrectResponse,
    CorrectStreamRequest, CorrectStreamResponse, EvaluateRequest, EvaluateResponse,
    EvaluateStreamRequest, EvaluateStreamResponse, FixRequest, FixResponse, FixStreamRequest,
    FixStreamResponse, ListDictionariesRequest, ListDictionariesResponse, ListMetricsRequest,
    ListMetricsResponse,
};
use spelld_service::{KeepGoing, Service, ServiceError, StreamState};
use tokio::sync::watch;
use tonic::{Request, Response, Status, Streaming};

use crate::background;
use crate::stream::{answer_in_batches, progress_then_answer};
use crate::work::{self, Weight};

type Reply<T> = Result<Response<T>, Status>;

pub struct Speller(pub Arc<Service>);

impl Speller {
    async fn reply<T: Send + 'static>(
        &self,
        weight: Weight,
        job: impl FnOnce(&Service, KeepGoing) -> Result<T, ServiceError> + Send + 'static,
    ) -> Reply<T> {
        let service = Arc::clone(&self.0);
        let response = work::run(weight, move |keep_going| job(&service, keep_going)).await?;
        Ok(Response::new(response))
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
        let state = (Arc::clone(&self.0), StreamState::default());
        let replies = answer_in_batches(request.into_inner(), state, |state, batch| {
            let (service, mut stream) = state;
            let weights = batch
                .iter()
                .map(|request| Weight::of_correcting(batch.len(), request.options.as_ref()));
            work::run(weights.fold(Weight::Light, Ord::max), move |keep_going| {
                let replies = service.correct_stream(&mut stream, batch, keep_going)?;
                Ok(((service, stream), replies))
            })
        });
        Ok(Response::new(Box::pin(replies)))
    }

    async fn check(&self, request: Request<CheckRequest>) -> Reply<CheckResponse> {
        let request = request.into_inner();
        let weight = Weight::of_text(
            request.text.len(),
            request.format(),
            request.options.as_ref(),
        );
        self.reply(weight, |service, keep_going| {
            service.check(request, keep_going)
        })
        .await
    }

    async fn fix(&self, request: Request<FixRequest>) -> Reply<FixResponse> {
        let request = request.into_inner();
        let weight = Weight::of_text(
            request.text.len(),
            request.format(),
            request.options.as_ref(),
        );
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
        let state = (Arc::clone(&self.0), StreamState::default());
        let replies = answer_in_batches(request.into_inner(), state, |state, batch| {
            let (service, mut stream) = state;
            let bytes = batch.iter().map(|request| request.text.len()).sum();
            let weights = batch
                .iter()
                .map(|request| Weight::of_text(bytes, request.format(), request.options.as_ref()));
            work::run(weights.fold(Weight::Light, Ord::max), move |keep_going| {
                let replies = service.fix_stream(&mut stream, batch, keep_going)?;
                Ok(((service, stream), replies))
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
        let (service, request) = (Arc::clone(&self.0), request.into_inner());
        let answer =
            background::run(move |keep_going| service.evaluate(request, keep_going, &drop));
        Ok(Response::new(answer.await?))
    }

    type EvaluateStreamStream = BoxStream<'static, Result<EvaluateStreamResponse, Status>>;

    async fn evaluate_stream(
        &self,
        request: Request<EvaluateStreamRequest>,
    ) -> Reply<Self::EvaluateStreamStream> {
        let (service, request) = (Arc::clone(&self.0), request.into_inner().into());
        let (latest, progress) = watch::channel(EvaluateStreamResponse::default());
        let answer = background::run(move |keep_going| {
            let report = |progress| latest.send_modify(|reply| reply.progress = Some(progress));
            Ok(service.evaluate(request, keep_going, &report)?.into())
        });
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
