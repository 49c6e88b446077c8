//! A daemon whose dictionaries change, and the calls that tests make to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use spelld_proto::admin_service_client::AdminServiceClient;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    AddWordsRequest, CorrectResponse, DictionaryInfo, ListDictionariesRequest, ListWordsRequest,
    ListWordsResponse, RemoveWordsRequest,
};
use spelld_server::Address;
use tempfile::TempDir;
use tonic::Status;
use tonic::transport::{Channel, Endpoint};

use crate::harness::{Daemon, Sandbox, options, request, socket_address};

/// The dictionary that the calls name.
const NAME: &str = "en";
/// Its user words.
pub const WORD_FILE: &str = "state/words/en.txt";
/// Serves `base.txt` under every built-in name, so that a start is quick.
const FLAGS: &str = "--state-dir state --dictionary en=base.txt --dictionary en-GB=base.txt \
     --dictionary en-US=base.txt";

pub fn sandbox_with(base: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("base.txt", base);
    sandbox
}

/// The admin address that the last daemon logged.
pub fn admin_address(sandbox: &Sandbox) -> Address {
    sandbox.logged_address("admin service on ")
}

/// Starts a daemon with [`FLAGS`].
pub async fn start(sandbox: &Sandbox) -> (Daemon, Calls) {
    let (folder, admin) = socket_address();
    let daemon = sandbox.serve(&format!("{FLAGS} --admin-listen {admin}"));
    let admin = Endpoint::from_shared(admin_address(sandbox).uri()).unwrap();
    let calls = Calls {
        speller: daemon.client().await,
        admin: AdminServiceClient::new(admin.connect().await.unwrap()),
        _socket_folder: folder.into(),
    };
    (daemon, calls)
}

#[derive(Clone)]
pub struct Calls {
    pub speller: SpellerServiceClient<Channel>,
    pub admin: AdminServiceClient<Channel>,
    _socket_folder: Arc<TempDir>,
}

impl Calls {
    pub async fn add(&self, words: &[impl ToString]) -> Result<u32, Status> {
        let (dictionary, words) = (NAME.into(), words.iter().map(ToString::to_string).collect());
        let request = AddWordsRequest { dictionary, words };
        Ok(self.admin.clone().add_words(request).await?.get_ref().added)
    }

    pub async fn remove(&self, words: &[impl ToString]) -> Result<u32, Status> {
        let (dictionary, words) = (NAME.into(), words.iter().map(ToString::to_string).collect());
        let request = RemoveWordsRequest { dictionary, words };
        let reply = self.admin.clone().remove_words(request).await?;
        Ok(reply.get_ref().removed)
    }

    pub async fn list(&self) -> ListWordsResponse {
        let request = ListWordsRequest::default();
        let reply = self.admin.clone().list_words(request).await;
        reply.unwrap().into_inner()
    }

    pub async fn correct(&self, word: &str) -> CorrectResponse {
        let request = request(word, options(|o| o.dictionary = NAME.into()));
        let reply = self.speller.clone().correct(request).await;
        reply.unwrap().into_inner()
    }

    pub async fn knows(&self, word: &str) -> bool {
        self.correct(word).await.known
    }

    pub async fn info(&self) -> DictionaryInfo {
        let mut speller = self.speller.clone();
        let listed = speller.list_dictionaries(ListDictionariesRequest {}).await;
        let mut listed = listed.unwrap().into_inner().dictionaries.into_iter();
        listed.find(|info| info.name == NAME).unwrap()
    }

    pub async fn await_word(&self, word: &str) {
        eventually(word, async || self.knows(word).await).await;
    }

    pub async fn await_problem(&self, part: &str) {
        eventually(part, async || self.info().await.problem.contains(part)).await;
    }
}

pub async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds().await {
        assert!(Instant::now() < deadline, "waited in vain for {what:?}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
