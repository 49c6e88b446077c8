//! The fixed set of plugins and dictionaries, and the operator who changes among them.

use std::fs;
use std::iter::repeat_with;
use std::time::Duration;

use anyhow::{Result, ensure};
use spelld_proto::admin_service_client::AdminServiceClient;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{AddWordsRequest, CompareRequest, ReloadRequest, RemoveWordsRequest};
use tempfile::TempDir;
use tokio::time::sleep;
use tonic::transport::Channel;

use crate::harness::{Daemon, Sandbox, connect, options, request, socket_address};
use crate::plugin_kit::probe;

pub const VERSIONS: usize = 3;
pub const DICTIONARY: &str = "shop";
pub const METRIC: &str = "probe";
/// Each version of the dictionary has one of these.
const BRANDS: [&str; VERSIONS] = ["zorvixa", "zorvixe", "zorvixo"];
const ADDED_WORD: &str = "quillbrook";
/// Words whose answers tell the versions apart.
pub const TELLING_WORDS: [&str; 5] = ["zorvix", BRANDS[0], BRANDS[1], "quilbrook", ADDED_WORD];
const PRODUCTS: usize = 5_000;

const FILES: [&str; 2] = ["plugins/probe.so", "products.txt"];

pub struct Versions {
    /// The contents of the [`FILES`], in each version.
    contents: [[Vec<u8>; 2]; VERSIONS],
    /// Of one daemon after another.
    admin: String,
    _socket_folder: TempDir,
}

impl Versions {
    pub fn build() -> Self {
        let contents = std::array::from_fn(|version| {
            let mut rng = fastrand::Rng::with_seed(version as u64);
            let product = || repeat_with(|| rng.lowercase()).take(9).collect::<String>();
            let words = repeat_with(product).take(PRODUCTS);
            let words: Vec<_> = words.chain([BRANDS[version].into()]).collect();
            [probe(version as u32 + 1), words.join("\n").into()]
        });
        let (_socket_folder, admin) = socket_address();
        Self {
            contents,
            admin,
            _socket_folder,
        }
    }

    pub fn serve(&self, sandbox: &Sandbox, version: usize) -> Daemon {
        fs::create_dir(sandbox.path("plugins")).unwrap();
        self.install(sandbox, version);
        sandbox.serve(&format!(
            "--plugin-dir plugins --admin-listen {} \
             --dictionary {DICTIONARY}=en --dictionary {DICTIONARY}=products.txt",
            self.admin
        ))
    }

    fn install(&self, sandbox: &Sandbox, version: usize) {
        for (file, contents) in FILES.iter().zip(&self.contents[version]) {
            sandbox.write("draft", contents);
            fs::rename(sandbox.path("draft"), sandbox.path(file)).unwrap();
        }
    }
}

/// Makes each change, and sees that it takes: an old answer is among the right ones too.
pub struct Operator {
    admin: AdminServiceClient<Channel>,
    speller: SpellerServiceClient<Channel>,
    has_word: bool,
}

impl Operator {
    pub async fn connect(sandbox: &Sandbox, daemon: &Daemon) -> Self {
        let admin = sandbox.logged_address("admin service on");
        Self {
            admin: AdminServiceClient::new(connect(&admin).await),
            speller: daemon.client().await,
            has_word: false,
        }
    }

    pub async fn toggle_word(&mut self) -> Result<()> {
        let (dictionary, words) = (DICTIONARY.into(), vec![ADDED_WORD.into()]);
        let changed = if self.has_word {
            let request = RemoveWordsRequest { dictionary, words };
            self.admin.remove_words(request).await?.get_ref().removed
        } else {
            let request = AddWordsRequest { dictionary, words };
            self.admin.add_words(request).await?.get_ref().added
        };
        self.has_word = !self.has_word;
        let has_taken = changed == 1 && self.knows(ADDED_WORD).await? == self.has_word;
        ensure!(has_taken, "the change did not take");
        Ok(())
    }

    /// On odd turns the daemon is asked to reload, and on even ones it has to notice.
    pub async fn swap(&mut self, sandbox: &Sandbox, all: &Versions, turn: usize) -> Result<()> {
        let version = turn % VERSIONS;
        all.install(sandbox, version);
        if turn % 2 == 1 {
            self.admin.reload(ReloadRequest {}).await?;
            ensure!(self.serves(version).await?, "the reload did not take");
        }
        while !self.serves(version).await? {
            sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }

    async fn serves(&mut self, version: usize) -> Result<bool> {
        let request = CompareRequest {
            metric: METRIC.into(),
            ..Default::default()
        };
        let plugin = self.speller.compare(request).await?.get_ref().distance;
        Ok(plugin as usize == version + 1 && self.knows(BRANDS[version]).await?)
    }

    async fn knows(&mut self, word: &str) -> Result<bool> {
        let request = request(word, options(|it| it.dictionary = DICTIONARY.into()));
        Ok(self.speller.correct(request).await?.get_ref().known)
    }
}
