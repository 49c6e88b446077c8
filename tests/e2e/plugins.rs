//! Where plugins come from, and `ListMetrics`.

use spelld_proto::{ListMetricsRequest, ListMetricsResponse, MetricInfo};

use crate::harness::{PLUGINS, Sandbox, assert_mentions, plugin_file};

async fn list(sandbox: &Sandbox, arguments: &str) -> ListMetricsResponse {
    let daemon = sandbox.serve(arguments);
    let mut client = daemon.client().await;
    let reply = client.list_metrics(ListMetricsRequest {}).await;
    reply.unwrap().into_inner()
}

fn metric<'a>(listed: &'a ListMetricsResponse, name: &str) -> &'a MetricInfo {
    listed.metrics.iter().find(|m| m.name == name).unwrap()
}

#[tokio::test]
async fn plugins_beside_the_binary_take_over_the_built_in_metrics() {
    let sandbox = Sandbox::with_plugins();
    let listed = list(&sandbox, "").await;
    assert_eq!(listed.refused, []);
    for name in PLUGINS {
        assert_eq!(metric(&listed, name).origin, plugin_file(name));
    }
    let parameters = &metric(&listed, "jaro-winkler").parameters;
    let scale = parameters.iter().find(|p| p.name == "prefix_scale");
    assert_eq!(scale.unwrap().default_value, "0.1");
    assert!(sandbox.path(".local/state/spelld").is_dir());
}

#[tokio::test]
async fn the_working_directory_is_never_searched() {
    let sandbox = Sandbox::new();
    sandbox.install_plugin(PLUGINS[0], &plugin_file(PLUGINS[0]));
    let listed = list(&sandbox, "").await;
    for name in PLUGINS {
        assert_eq!(metric(&listed, name).origin, "built-in");
    }
}

#[tokio::test]
async fn the_plugin_folder_comes_first_and_a_file_that_is_no_plugin_is_refused() {
    let sandbox = Sandbox::with_plugins();
    sandbox.install_plugin("jaro-winkler", "plugins/mine.so");
    sandbox.write("plugins/notes.so", "not a library\n".repeat(10));
    let listed = list(&sandbox, "--plugin-dir plugins --state-dir state").await;
    assert_eq!(metric(&listed, "jaro-winkler").origin, "mine.so");
    let [refused] = &listed.refused[..] else {
        panic!("{listed:?}");
    };
    assert_eq!(refused.file, "notes.so");
    assert_mentions(&refused.reason, &["not a shared library"]);
    assert_mentions(&sandbox.log(), &["notes.so", "not a shared library"]);
    assert!(!sandbox.path(".local").exists());
}

#[test]
fn a_command_opens_plugins_only_when_a_metric_or_their_folder_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/libspelld_metric_notes.so", "not a library\n");
    sandbox.write("plugins/notes.so", "not a library\n".repeat(10));
    let warnings = |arguments| {
        let output = sandbox.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(warnings("correct teh"), "");
    assert!(!sandbox.path(".local").exists());
    let named = warnings("correct teh --metric jaro-winkler");
    assert_mentions(&named, &["libspelld_metric_notes.so", "refused"]);
    let named = warnings("correct teh --plugin-dir plugins");
    assert_mentions(&named, &["plugin notes.so", "refused"]);
}

#[test]
fn a_missing_plugin_folder_stops_the_start() {
    let serve = "serve --listen 127.0.0.1:0 --plugin-dir nowhere";
    Sandbox::new().fails(serve, &["nowhere", "No such file"]);
}
