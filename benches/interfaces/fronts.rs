//! One dictionary behind every interface. Each call includes decoding its answer.

use std::fs::File;
use std::hint::black_box;

use http_body_util::{BodyExt, Full};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use prost::bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use spelld_proto::Options;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_registry::Registry;
use spelld_service::{Dictionaries, DictionarySource, Service};
use tokio::runtime::{Builder, Runtime};
use tonic::transport::Channel;
use tonic::{Response, Status, Streaming};

use crate::harness::{Daemon, Sandbox};
use crate::lsp_client::Editor;

pub struct Fronts<'a> {
    pub language: &'a str,
    pub service: Service,
    pub sandbox: &'a Sandbox,
    /// What makes a command use the dictionary.
    flags: String,
    daemon: Daemon,
    grpc: SpellerServiceClient<Channel>,
    http: Client<HttpConnector, Full<Bytes>>,
    runtime: Runtime,
}

impl<'a> Fronts<'a> {
    /// With no `file`, the dictionary is built in.
    pub fn new(sandbox: &'a Sandbox, language: &'a str, file: Option<&str>) -> Self {
        let flags = file.map_or_else(String::new, |file| {
            format!("--dictionary {language}={file}")
        });
        let source = file.map(|file| DictionarySource {
            name: language.into(),
            path: sandbox.path(file),
        });
        let dictionaries = Dictionaries::load(source.as_slice()).unwrap();
        let service = Service::new(dictionaries, Registry::built_in());
        service.warm();
        let daemon = sandbox.serve(&flags);
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let grpc = runtime.block_on(daemon.client());
        Self {
            grpc: grpc.max_decoding_message_size(usize::MAX),
            http: Client::builder(TokioExecutor::new()).build_http(),
            language,
            service,
            sandbox,
            flags,
            daemon,
            runtime,
        }
    }

    pub fn options(&self) -> Option<Options> {
        crate::harness::options(|options| options.dictionary = self.language.into())
    }

    /// Runs a whole process, with the file `input` as its standard input.
    pub fn cli(&self, arguments: &str, input: &str) {
        let mut command = self.sandbox.command(&format!("{arguments} {}", self.flags));
        let input = File::open(self.sandbox.path(input)).unwrap();
        let output = command.stdin(input).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    }

    pub fn unary<T>(
        &self,
        call: impl AsyncFnOnce(SpellerServiceClient<Channel>) -> Result<Response<T>, Status>,
    ) {
        black_box(self.runtime.block_on(call(self.grpc.clone())).unwrap());
    }

    /// Reads every reply.
    pub fn stream<T>(
        &self,
        call: impl AsyncFnOnce(SpellerServiceClient<Channel>) -> Result<Response<Streaming<T>>, Status>,
    ) {
        self.runtime.block_on(async {
            let mut replies = call(self.grpc.clone()).await.unwrap().into_inner();
            while black_box(replies.message().await.unwrap()).is_some() {}
        });
    }

    pub fn json<T: DeserializeOwned>(&self, call: &str, request: &impl Serialize) {
        let url = format!(
            "http://{}/spelld.v1.SpellerService/{call}",
            self.daemon.address
        );
        let post = http::Request::post(url).header("content-type", "application/json");
        let post = post
            .body(serde_json::to_vec(request).unwrap().into())
            .unwrap();
        self.runtime.block_on(async {
            let response = self.http.request(post).await.unwrap();
            assert_eq!(response.status(), 200);
            let body = response.into_body().collect().await.unwrap().to_bytes();
            black_box(serde_json::from_slice::<T>(&body).unwrap());
        });
    }

    pub fn editor(&self) -> Editor {
        let mut editor = Editor::start(self.sandbox.command(&format!("lsp {}", self.flags)));
        editor.initialize(json!({"capabilities": {}}));
        editor
    }
}
