//! Loads real shared libraries: the stock plugins, and one in C with each possible fault.

use std::{
    env::{self, consts::DLL_EXTENSION},
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{self, Command},
    sync::Arc,
};

use spelld_plugin::{Candidate, Order, Score, ScoreError};
use spelld_registry::{Config, LoadedMetric, Metrics, Registry, run_trial};
use tempfile::TempDir;

#[test]
#[ignore = "the other tests run it as their trial process"]
fn trial_process() {
    let path = env::args().next_back().unwrap();
    if Path::new(&path).is_file()
        && let Err(error) = run_trial(Path::new(&path))
    {
        eprintln!("{error}");
        process::exit(1);
    }
}

/// The folders of one installation.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(TempDir::new().unwrap());
        fs::create_dir(site.path("plugins")).unwrap();
        fs::create_dir(site.path("bin")).unwrap();
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn library(&self, stem: &str) -> PathBuf {
        self.path(stem).with_extension(DLL_EXTENSION)
    }

    fn compile(&self, stem: &str, defines: &[&str]) {
        let status = Command::new("cc")
            .args([
                "-shared",
                "-fPIC",
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/plugin.c"),
                "-o",
            ])
            .arg(self.library(stem))
            .args(defines.iter().map(|define| format!("-D{define}")))
            .status();
        assert!(status.unwrap().success());
    }

    fn config(&self) -> Config {
        let mut trial = vec![env::current_exe().unwrap().into()];
        trial.extend(["--ignored", "--nocapture", "--exact", "trial_process"].map(Into::into));
        Config {
            plugin_dir: Some(self.path("plugins")),
            beside_executable: Some(self.path("bin")),
            state_dir: self.path("state"),
            trial,
        }
    }

    fn load(&self) -> Arc<Metrics> {
        Registry::load(self.config()).unwrap().snapshot()
    }

    #[track_caller]
    fn assert_refused(&self, expected: &str) {
        let metrics = self.load();
        let [refused] = metrics.refused() else {
            panic!("{:?}", metrics.refused())
        };
        assert!(
            refused.reason.contains(expected),
            "{refused:?} lacks {expected:?}"
        );
        assert!(metrics.iter().all(|metric| metric.origin() == "built-in"));
    }
}

fn stock_plugin(name: &str) -> Vec<u8> {
    let file = format!("libspelld_metric_{name}.{DLL_EXTENSION}");
    fs::read(env::current_exe().unwrap().with_file_name(file)).unwrap()
}

fn compare(metric: &LoadedMetric, a: &str, b: &str) -> Result<Score, ScoreError> {
    let mut scores = [Score::default()];
    metric
        .scorer(&[])?
        .score(a, &[Candidate::new(b, 2, -0.25)], &mut scores)?;
    Ok(scores[0])
}

#[test]
fn stock_plugins_take_over_and_score_alike() {
    let site = Site::new();
    for name in ["damerau_levenshtein", "jaro_winkler"] {
        fs::write(
            site.library(&format!("bin/libspelld_metric_{name}")),
            stock_plugin(name),
        )
        .unwrap();
    }
    let (loaded, built_in) = (site.load(), Registry::built_in().snapshot());
    assert_eq!(loaded.refused(), []);
    for name in ["damerau-levenshtein", "jaro-winkler"] {
        let (plugin, built_in) = (loaded.get(name).unwrap(), built_in.get(name).unwrap());
        assert!(plugin.origin().starts_with("libspelld_metric_"));
        assert_eq!(
            compare(plugin, "naïve", "nave").unwrap(),
            compare(built_in, "naïve", "nave").unwrap()
        );
    }
    assert_eq!(
        fs::read_dir(site.path("state")).unwrap().count(),
        0,
        "a copy was left behind"
    );
}

#[test]
fn the_plugin_folder_outranks_the_executables() {
    let site = Site::new();
    site.compile(
        "bin/libspelld_metric_osa",
        &["NAME=\"osa\"", "SIMILARITY=0.25"],
    );
    site.compile("bin/libunrelated", &[]);
    site.compile("plugins/mine", &["NAME=\"osa\"", "SIMILARITY=0.75"]);
    site.compile("plugins/.unfinished", &[]);
    let metrics = site.load();
    assert_eq!(
        compare(metrics.get("osa").unwrap(), "a", "b")
            .unwrap()
            .similarity,
        0.75
    );
    assert!(metrics.get("fixed").is_none() && metrics.refused().is_empty());
}

#[test]
fn an_overwritten_file_leaves_loaded_code_alone() {
    let site = Site::new();
    site.compile("plugins/a", &["SIMILARITY=0.25"]);
    site.compile("next", &["SIMILARITY=0.75"]);
    let old = site.load();
    fs::copy(site.library("next"), site.library("plugins/a")).unwrap();
    let similarities = [old, site.load()].map(|metrics| {
        compare(metrics.get("fixed").unwrap(), "a", "b")
            .unwrap()
            .similarity
    });
    assert_eq!(similarities, [0.25, 0.75]);
}

#[test]
fn a_bad_score_fails_that_call_alone() {
    let site = Site::new();
    site.compile("plugins/a", &[]);
    let metrics = site.load();
    let metric = metrics.get("fixed").unwrap();
    for typed in ["NaN", "2", "-1", "Skip"] {
        assert!(
            matches!(compare(metric, typed, "b"), Err(ScoreError::Failed(_))),
            "{typed}"
        );
    }
    assert_eq!(
        compare(metric, "Refuse", "b"),
        Err(ScoreError::Refused("metric fixed: no [0m thanks".into()))
    );
    assert_eq!(compare(metric, "Infinite", "b"), Ok(Score::INCOMPARABLE));
    let zeros = compare(metric, "Zeros", "b").unwrap();
    assert!(zeros.similarity.is_sign_positive() && zeros.distance.is_sign_positive());
    assert_eq!(
        compare(metric, "a", "b"),
        Ok(Score {
            similarity: 0.5,
            distance: 2.25
        })
    );
    assert_eq!((metric.version(), metric.max_chars()), ("7", 8));
    assert_eq!(metric.scorer(&[]).unwrap().order(), Order::ByDistance);
}

#[test]
fn faulty_plugins_are_refused() {
    for (fault, reason) in [
        ("ENTRY=other", "does not export the symbol `spelld_plugin`"),
        ("ABI_VERSION=99", "ABI version 99"),
        ("SIZE=16", "`size` is 16"),
        ("SCORE=NULL", "no `score` function"),
        ("NAME=\"Two words\"", "the name \"Two words\""),
        ("NAME=\"\\xff\"", "a name is not one line of UTF-8"),
        ("SIMILARITY=NAN", "similarity NaN"),
        ("ON_SCORE=defined_nowhere()", "defined_nowhere"),
        (
            "ON_SCORE=raise(SIGILL)",
            "crashed on its trial run (signal: 4",
        ),
        (
            "ON_SCORE=exit(0)",
            "crashed on its trial run (exit status: 0",
        ),
    ] {
        let site = Site::new();
        site.compile("plugins/a", &[fault]);
        site.assert_refused(reason);
    }
}

#[test]
fn a_plugin_that_hangs_is_refused() {
    let site = Site::new();
    site.compile("plugins/a", &["ON_SCORE=sleep(60)"]);
    site.assert_refused("hung on its trial run");
}

#[test]
fn damaged_files_are_refused() {
    let whole = stock_plugin("jaro_winkler");
    for (bytes, reason) in [
        (&b""[..], "it is empty"),
        (
            b"These are words, and no machine code.",
            "not a shared library",
        ),
        (&whole[..4096], "truncated"),
        (&whole[..whole.len() - 1], "truncated"),
    ] {
        let site = Site::new();
        fs::write(site.library("plugins/a"), bytes).unwrap();
        site.assert_refused(reason);
    }
}

#[test]
fn world_writable_places_are_refused() {
    for place in [&format!("plugins/a.{DLL_EXTENSION}"), "plugins", "state"] {
        let site = Site::new();
        site.compile("plugins/a", &[]);
        fs::create_dir(site.path("state")).unwrap();
        fs::set_permissions(site.path(place), Permissions::from_mode(0o777)).unwrap();
        site.assert_refused(&format!("{place} is world-writable"));
    }
}

#[test]
fn the_first_of_two_files_keeps_a_name() {
    let site = Site::new();
    site.compile("plugins/a", &[]);
    site.compile("plugins/b", &[]);
    let metrics = site.load();
    assert!(metrics.get("fixed").unwrap().origin().starts_with("a."));
    assert!(metrics.refused()[0].file.starts_with("b."));
    assert!(
        metrics.refused()[0]
            .reason
            .contains("already exported by a.")
    );
}

#[test]
fn a_missing_plugin_folder_is_an_error() {
    let site = Site::new();
    let error = Registry::load(Config {
        plugin_dir: Some(site.path("absent")),
        ..site.config()
    });
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("absent: No such file")
    );
}
