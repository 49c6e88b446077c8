//! Serves `/metrics` to Prometheus.
//!
//! All but the calls is read afresh at each scrape, so a version that is gone leaves no series.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Method, Response};
use http_body_util::Full;
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use spelld_proto::DictionaryInfo;
use spelld_service::Service;
use tonic::Status;
use tonic::body::Body;

use crate::capacity::Capacity;
use crate::telemetry::Telemetry;
use crate::work;

const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

#[derive(Clone)]
pub struct Exporter {
    pub service: Arc<Service>,
    pub telemetry: Arc<Telemetry>,
    /// Of the speller's listener.
    pub capacity: Arc<Capacity>,
}

impl Exporter {
    pub async fn answer(&self, method: &Method, path: &str) -> Result<Response<Body>, Status> {
        if (method, path) != (&Method::GET, "/metrics") {
            return Err(Status::not_found("this address serves only GET /metrics"));
        }
        let exporter = self.clone();
        let text = work::run_apart(move |_| Ok(exporter.scrape())).await?;
        let mut response = Response::new(Body::new(Full::new(Bytes::from(text))));
        (response.headers_mut()).insert(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE));
        Ok(response)
    }

    fn scrape(&self) -> String {
        let mut registry = Registry::with_prefix("spelld");
        self.report_calls(&mut registry);
        self.report_load(&mut registry);
        self.report_reloads(&mut registry);
        self.report_versions(&mut registry);
        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }

    fn report_calls(&self, registry: &mut Registry) {
        let Telemetry { calls, durations } = &*self.telemetry;
        registry.register("calls", "Calls that have ended", calls.clone());
        let help = "Time from a call's headers until its reply has left";
        registry.register("call_duration_seconds", help, durations.clone());
    }

    fn report_load(&self, registry: &mut Registry) {
        let usages = self.capacity.usages();
        let by_limit = || usages.iter().map(|(name, it)| ([("limit", *name)], it));
        let used = by_limit().map(|(labels, it)| (labels, it.used));
        registry.register("load", "How much of a limit is in use", gauges(used));
        let limits = by_limit().map(|(labels, it)| (labels, it.limit));
        registry.register("load_limit", "The limit itself", gauges(limits));
        let refusals = by_limit().map(|(labels, it)| (labels, it.refusals));
        registry.register("refusals", "Refusals at a limit", counters(refusals));
    }

    fn report_reloads(&self, registry: &mut Registry) {
        let reloads = self.service.reloads();
        let reloads = [
            ("plugin", "loaded", reloads.plugins.loaded),
            ("plugin", "refused", reloads.plugins.refused),
            ("plugin", "withdrawn", reloads.plugins.withdrawn),
            ("dictionary", "loaded", reloads.dictionaries_loaded),
            ("dictionary", "refused", reloads.dictionaries_refused),
        ];
        let reloads =
            reloads.map(|(kind, outcome, count)| ([("kind", kind), ("outcome", outcome)], count));
        let help = "Changes in plugins and in dictionary files";
        registry.register("reloads", help, counters(reloads));
    }

    fn report_versions(&self, registry: &mut Registry) {
        let build = [([("version", env!("CARGO_PKG_VERSION"))], 1)];
        registry.register("build_info", "The version of spelld", gauges(build));

        let listed = self.service.list_metrics();
        let metrics = listed.metrics.into_iter().map(|metric| {
            let labels = [
                ("metric", metric.name),
                ("version", metric.version),
                ("origin", metric.origin),
            ];
            (labels, 1)
        });
        let help = "The version of each string metric, and its plugin file";
        registry.register("metric_info", help, gauges(metrics));
        let help = "Plugin files whose present content is refused";
        let refused = ConstGauge::new(listed.refused.len());
        registry.register("refused_plugins", help, refused);

        let dictionaries = self.service.list_dictionaries().dictionaries;
        let each = |value: fn(&DictionaryInfo) -> u64| {
            let series = |it: &DictionaryInfo| ([("dictionary", it.name.clone())], value(it));
            gauges(dictionaries.iter().map(series))
        };
        let help = "Rises with each change in a dictionary";
        registry.register("dictionary_revision", help, each(|it| it.revision));
        let help = "The words of a dictionary";
        registry.register("dictionary_words", help, each(|it| it.words.into()));
        let help = "1 while a file of a dictionary is refused";
        let problems = each(|it| (!it.problem.is_empty()).into());
        registry.register("dictionary_problem", help, problems);
    }
}

trait Labels: EncodeLabelSet + Clone + Debug + Eq + Hash {}
impl<T: EncodeLabelSet + Clone + Debug + Eq + Hash> Labels for T {}

fn gauges<L: Labels>(series: impl IntoIterator<Item = (L, u64)>) -> Family<L, Gauge> {
    let family = Family::<L, Gauge>::default();
    for (labels, value) in series {
        (family.get_or_create(&labels)).set(value.try_into().unwrap_or(i64::MAX));
    }
    family
}

fn counters<L: Labels>(series: impl IntoIterator<Item = (L, u64)>) -> Family<L, Counter> {
    let family = Family::<L, Counter>::default();
    for (labels, value) in series {
        family.get_or_create(&labels).inc_by(value);
    }
    family
}
