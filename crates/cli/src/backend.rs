//! Sends a one-shot command's request to the service, in process or in a daemon.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    CompareRequest, CompareResponse, CorrectBatchRequest, CorrectBatchResponse, EvaluateRequest,
    EvaluateResponse, MetricChoice,
};
use spelld_server::Address;
use spelld_service::Service;
use tokio::runtime::{self, Runtime};
use tonic::transport::{Channel, Endpoint};
use tonic::{Response, Status};

use crate::output::complain;
use crate::resources::{Plugins, Resources};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct BackendArgs {
    /// Ask the daemon at HOST:PORT or unix:PATH instead of working in process
    #[arg(long, value_name = "ADDR", conflicts_with = "Resources")]
    server: Option<Address>,

    #[command(flatten)]
    pub resources: Resources,
}

impl BackendArgs {
    /// Connects, or loads what is needed to answer requests that name these `metrics`.
    pub fn open(&self, metrics: &[MetricChoice]) -> Result<Backend> {
        if let Some(address) = &self.server {
            let daemon = Daemon::connect(address)
                .with_context(|| format!("cannot connect to a daemon at {address}"))?;
            return Ok(Backend::Daemon(daemon));
        }
        let plugins = match metrics {
            [] => Plugins::Skip,
            _ => Plugins::Open,
        };
        let service = self.resources.load(plugins)?;
        for refused in service.list_metrics().refused {
            let (file, reason) = (refused.file, refused.reason);
            complain(format_args!("plugin {file} was refused: {reason}"));
        }
        Ok(Backend::InProcess(service))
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

    pub fn compare(&self, request: CompareRequest) -> Result<CompareResponse> {
        match self {
            Self::InProcess(service) => Ok(service.compare(request)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().compare(request)),
        }
    }

    pub fn evaluate(&self, request: EvaluateRequest) -> Result<EvaluateResponse> {
        match self {
            Self::InProcess(service) => Ok(service.evaluate(request, &|| true)?),
            Self::Daemon(daemon) => daemon.wait(daemon.client().evaluate(request)),
        }
    }
}

pub struct Daemon {
    channel: Channel,
    runtime: Runtime,
}

impl Daemon {
    fn connect(address: &Address) -> Result<Self> {
        // A thread of its own answers the daemon's pings while this one waits for input.
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let endpoint = Endpoint::from_shared(address.uri())?.connect_timeout(CONNECT_TIMEOUT);
        let channel = runtime
            .block_on(endpoint.connect())
            .map_err(|error| anyhow!("{}", anyhow!(error).root_cause()))?;
        Ok(Self { channel, runtime })
    }

    fn client(&self) -> SpellerServiceClient<Channel> {
        // The request's limits bound the reply, which can pass tonic's default of 4 MB.
        SpellerServiceClient::new(self.channel.clone()).max_decoding_message_size(usize::MAX)
    }

    fn wait<T>(&self, call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T> {
        match self.runtime.block_on(call) {
            Ok(response) => Ok(response.into_inner()),
            // Only a status made by the transport, not sent by the daemon, has a source.
            Err(status) if std::error::Error::source(&status).is_some() => {
                let cause = anyhow!(status).root_cause().to_string();
                Err(anyhow!("the connection to the daemon failed: {cause}"))
            }
            Err(status) => Err(anyhow!("{}", status.message())),
        }
    }
}
