//! Sends a one-shot command's request to the service, in process or in a daemon.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    CheckRequest, CheckResponse, CompareRequest, CompareResponse, CompleteRequest,
    CompleteResponse, CorrectBatchRequest, CorrectBatchResponse, EvaluateResponse,
    EvaluateStreamRequest, FixRequest, FixResponse, FixStreamRequest, FixStreamResponse,
    ListMetricsRequest, ListMetricsResponse, MetricChoice,
};
use spelld_server::Address;
use spelld_service::{OnProgress, Service, StreamState};
use tokio::runtime::{self, Runtime};
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status};

use crate::connection::{Bearer, ConnectionArgs, explain};
use crate::output::report_refused;
use crate::resources::{Plugins, Resources};

pub type Transport = InterceptedService<Channel, Bearer>;

#[derive(Args)]
pub struct BackendArgs {
    /// Ask the daemon at HOST:PORT or unix:PATH instead of working in process
    #[arg(long, value_name = "ADDR", conflicts_with = "Resources")]
    server: Option<Address>,

    #[command(flatten)]
    connection: ConnectionArgs,

    #[command(flatten)]
    pub resources: Resources,
}

impl BackendArgs {
    /// Connects, or loads what is needed to answer requests that name these `metrics`.
    pub fn open(&self, metrics: &[MetricChoice]) -> Result<Backend> {
        if let Some(daemon) = self.daemon()? {
            return Ok(Backend::Daemon(daemon));
        }
        let plugins = match metrics {
            [] => Plugins::Skip,
            _ => Plugins::Open,
        };
        let service = self.resources.load(plugins)?;
        report_refused(&service.list_metrics().refused);
        Ok(Backend::InProcess(service))
    }

    /// As [`Self::open`], but a daemon that is down fails each call, until it is up again.
    pub fn open_lazily(&self, metrics: &[MetricChoice]) -> Result<Backend> {
        match &self.server {
            Some(address) => Ok(Backend::Daemon(Daemon::connect_lazily(
                address,
                &self.connection,
            )?)),
            None => self.open(metrics),
        }
    }

    pub fn list_metrics(&self) -> Result<ListMetricsResponse> {
        match self.daemon()? {
            Some(daemon) => daemon.wait(daemon.client().list_metrics(ListMetricsRequest {})),
            None => Ok(self.resources.load(Plugins::Open)?.list_metrics()),
        }
    }

    fn daemon(&self) -> Result<Option<Daemon>> {
        ensure!(
            self.server.is_some() || self.connection == ConnectionArgs::default(),
            "the flags for TLS and a token need --server"
        );
        let connect = |address| {
            Daemon::connect(address, &self.connection)
                .with_context(|| format!("cannot connect to a daemon at {address}"))
        };
        self.server.as_ref().map(connect).transpose()
    }
}

pub enum Backend {
    InProcess(Service),
    Daemon(Daemon),
}

impl Backend {
    pub fn correct_batch(&self, request: CorrectBatchRequest) -> Result<CorrectBatchResponse> {
        match self {
            Self::InProcess(service) => Ok(service.correct_batch(request, &|| true)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().correct_batch(request)),
        }
    }

    pub fn check(&self, request: CheckRequest) -> Result<CheckResponse> {
        match self {
            Self::InProcess(service) => Ok(service.check(request, &|| true)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().check(request)),
        }
    }

    pub fn fix(&self, request: FixRequest) -> Result<FixResponse> {
        match self {
            Self::InProcess(service) => Ok(service.fix(request, &|| true)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().fix(request)),
        }
    }

    /// An answer for each record, in order; a bad one has an `error` and its own text. A call takes
    /// one core, and calls may be made from several threads at once.
    pub fn fix_many(&self, records: Vec<FixStreamRequest>) -> Result<Vec<FixStreamResponse>> {
        match self {
            Self::InProcess(service) => {
                Ok(service.fix_stream(&mut StreamState::default(), records, &|| true)?)
            }
            Self::Daemon(daemon) => daemon.wait(async {
                let count = records.len();
                let records = tokio_stream::iter(records);
                let mut replies = daemon.client().fix_stream(records).await?.into_inner();
                let mut fixed = Vec::with_capacity(count);
                while fixed.len() < count {
                    let missing = || Status::internal("the daemon left records unanswered");
                    fixed.push(replies.message().await?.ok_or_else(missing)?);
                }
                // A stream dropped before its end is reset, and many resets close a connection.
                replies.trailers().await?;
                Ok(Response::new(fixed))
            }),
        }
    }

    pub fn complete(&self, request: CompleteRequest) -> Result<CompleteResponse> {
        match self {
            Self::InProcess(service) => Ok(service.complete(request)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().complete(request)),
        }
    }

    pub fn compare(&self, request: CompareRequest) -> Result<CompareResponse> {
        match self {
            Self::InProcess(service) => Ok(service.compare(request)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().compare(request)),
        }
    }

    pub fn evaluate(
        &self,
        request: EvaluateStreamRequest,
        on_progress: OnProgress,
    ) -> Result<EvaluateResponse> {
        match self {
            Self::InProcess(service) => {
                Ok(service.evaluate(request.into(), &|| true, on_progress)?)
            }
            Self::Daemon(daemon) => daemon.wait(async {
                let mut replies = daemon.client().evaluate_stream(request).await?.into_inner();
                while let Some(reply) = replies.message().await? {
                    match reply.progress {
                        Some(progress) => on_progress(progress),
                        None => return Ok(Response::new(reply.into())),
                    }
                }
                Err(Status::internal("the daemon sent no reports"))
            }),
        }
    }
}

pub struct Daemon {
    pub channel: Transport,
    runtime: Runtime,
}

impl Daemon {
    pub fn connect(address: &Address, args: &ConnectionArgs) -> Result<Self> {
        Self::new(address, args, async |endpoint| {
            let channel = endpoint.connect().await;
            channel.map_err(|error| anyhow!(explain(&anyhow!(error))))
        })
    }

    fn connect_lazily(address: &Address, args: &ConnectionArgs) -> Result<Self> {
        Self::new(address, args, async |endpoint| Ok(endpoint.connect_lazy()))
    }

    fn new(
        address: &Address,
        args: &ConnectionArgs,
        open: impl AsyncFnOnce(Endpoint) -> Result<Channel>,
    ) -> Result<Self> {
        let (endpoint, bearer) = (args.endpoint(address)?, args.bearer(address)?);
        // A thread of its own answers the daemon's pings while this one waits for input.
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let channel = InterceptedService::new(runtime.block_on(open(endpoint))?, bearer);
        Ok(Self { channel, runtime })
    }

    fn client(&self) -> SpellerServiceClient<Transport> {
        // The request's limits bound the reply, which can pass tonic's default of 4 MB.
        SpellerServiceClient::new(self.channel.clone()).max_decoding_message_size(usize::MAX)
    }

    pub fn wait<T>(&self, call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T> {
        match self.runtime.block_on(call) {
            Ok(response) => Ok(response.into_inner()),
            // Only a status made by the transport, not sent by the daemon, has a source.
            Err(status) if std::error::Error::source(&status).is_some() => {
                let cause = explain(&anyhow!(status));
                Err(anyhow!("the connection to the daemon failed: {cause}"))
            }
            Err(status) => Err(anyhow!("{}", status.message())),
        }
    }
}
