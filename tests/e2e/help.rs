//! Shell completions. A unit test of the binary parses the examples in `--help`.

use std::process::Command;

use crate::harness::{Sandbox, assert_mentions};

#[test]
fn bash_completes_commands_flags_and_values() {
    let sandbox = Sandbox::new();
    sandbox.write("spelld.bash", sandbox.succeeds("completions bash"));
    let script = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _spelld spelld "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}""#;
    for (line, completion) in [
        ("spelld ser", "serve"),
        ("spelld dict b", "build"),
        ("spelld serve --metr", "--metrics-listen"),
        ("spelld serve --log-format j", "json"),
    ] {
        let mut bash = Command::new("bash");
        bash.args(["-c", script]).arg(sandbox.path("spelld.bash"));
        let output = bash.args(line.split(' ')).output().unwrap();
        assert_eq!(output.stdout, completion.as_bytes(), "{output:?}");
    }
}

#[test]
fn other_shells_have_a_script_and_an_unknown_one_is_told_which() {
    let sandbox = Sandbox::new();
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.succeeds(&format!("completions {shell}"));
        assert_mentions(&script, &["max-distance"]);
    }
    sandbox.fails("completions csh", &["csh", "bash", "zsh"]);
}
