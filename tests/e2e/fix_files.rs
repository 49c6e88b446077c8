//! `spelld fix` on documents, and its diffs and rewriting.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::filter::{Filter, utf16};
use crate::harness::assert_mentions;

#[test]
fn the_encoding_and_line_ends_survive() {
    let filter = Filter::new();
    let (text, fixed) = (
        "🌻 the  ketle\r\n(boild)!\rwatr",
        "🌻 the  kettle\r\n(boiled)!\rwater",
    );
    assert_eq!(filter.fixed("", text), fixed);
    assert_eq!(
        filter.fixed("-", format!("\u{feff}{text}")),
        format!("\u{feff}{fixed}")
    );
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(filter.fix("", utf16(text, order)).1, utf16(fixed, order));
    }
}

#[test]
fn writing_keeps_permissions_and_links_and_leaves_correct_files_alone() {
    let filter = Filter::new();
    filter.0.write("real.txt", "the ketle\n");
    filter.0.write("right.txt", "the kettle\n");
    let metadata = |name| fs::symlink_metadata(filter.0.path(name)).unwrap();
    fs::set_permissions(filter.0.path("real.txt"), Permissions::from_mode(0o750)).unwrap();
    symlink("real.txt", filter.0.path("link.txt")).unwrap();
    let inode = metadata("right.txt").ino();

    assert_eq!(filter.fixed("--write link.txt real.txt right.txt", ""), "");
    assert_eq!(filter.read("real.txt"), "the kettle\n");
    assert_eq!(metadata("real.txt").mode() & 0o777, 0o750);
    assert!(metadata("link.txt").is_symlink());
    assert_eq!(metadata("right.txt").ino(), inode);
}

#[test]
fn code_data_and_undecodable_files_are_not_rewritten() {
    let filter = Filter::new();
    let names = [
        "d/a.rs",
        "d/a.csv",
        "d/a.json",
        "d/a.unheard",
        "d/requirements.txt",
    ];
    for name in names {
        filter.0.write(name, "ketle");
        filter
            .0
            .fails(&format!("fix --write {name}"), &[name, "--format"]);
    }
    filter.0.write("d/latin.txt", b"ketle caf\xe9");
    filter.0.write("d/notes.md", "ketle `ketle`");
    let (status, _, complaints) = filter.fix("--write d", "");
    assert_eq!(status, 2);
    assert_mentions(
        &complaints,
        &["latin.txt: not fixed: line 1", "Markdown: 5"],
    );
    assert_eq!(
        fs::read(filter.0.path("d/latin.txt")).unwrap(),
        b"ketle caf\xe9"
    );
    assert_eq!(filter.read("d/notes.md"), "kettle `ketle`");
    assert_eq!(names.map(|name| filter.read(name)), ["ketle"; 5]);

    filter.fixed("--write --format code d/a.rs", "");
    assert_eq!(filter.read("d/a.rs"), "kettle");
    filter.0.fails("fix --write", &["needs a file"]);
    filter.0.fails("fix d", &["--diff or --write"]);
    filter
        .0
        .fails("fix --min-confidence 2 d/notes.md", &["min_confidence"]);
}

#[test]
fn a_file_that_changes_meanwhile_is_not_overwritten() {
    let filter = Filter::new();
    // The reports overfill the pipe, so the command cannot finish until they are read.
    let records = format!("{{\"a\":\"ketle\"}}\n{}", "?\n".repeat(20_000));
    filter.0.write("a.jsonl", records);
    let arguments = "fix --dictionary en=words.tsv --min-confidence 0 --write --jsonl a a.jsonl";
    let mut child = filter
        .0
        .command(arguments)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stderr.take().unwrap());
    reports.read_line(&mut String::new()).unwrap();
    filter.0.write("a.jsonl", "newer");

    let reports = io::read_to_string(reports).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_mentions(reports.lines().last().unwrap(), &["changed while"]);
    assert_eq!(filter.read("a.jsonl"), "newer");
}

#[test]
fn git_applies_the_diff() {
    let filter = Filter::new();
    let spaced: String = (0..10)
        .map(|gap| format!("{}ketle\n", "the\n".repeat(gap)))
        .collect();
    let files = [
        ("d/gaps.txt", &*spaced),
        ("d/two words.txt", "\u{feff}ketle\r\nthe\r\nthe\rketle\r\n"),
        ("d/\"é\t.txt", "the\nketle"),
        ("d/unended.txt", "ketle\nthe"),
        ("d/right.txt", "the\n"),
    ];
    for (name, text) in files {
        filter.0.write(name, text);
    }
    filter
        .0
        .write("changes.diff", filter.fixed("--diff ./d", ""));
    assert_eq!(filter.read("d/gaps.txt"), spaced);

    let here = filter.0.path("");
    let status = Command::new("git")
        .args(["apply", "--whitespace=nowarn", "changes.diff"])
        .env("GIT_CEILING_DIRECTORIES", here.parent().unwrap())
        .current_dir(&here)
        .status();
    assert!(status.unwrap().success());
    for (name, text) in files {
        assert_eq!(filter.read(name), text.replace("ketle", "kettle"));
    }
}

#[test]
fn a_daemon_gives_the_same_answers() {
    let filter = Filter::new();
    let daemon = filter.0.serve("--dictionary en=words.tsv");
    let fix = |arguments, input| {
        let fix = format!("fix --server {} --min-confidence 0", daemon.address);
        filter.run(&format!("{fix} {arguments}"), input).1
    };
    assert_eq!(fix("", "the ketle"), b"the kettle");
    assert_eq!(fix("--csv b", "a,b\nwatr,watr\n"), b"a,b\nwatr,water\n");
    let check = format!("check --list --server {}", daemon.address);
    assert_eq!(filter.run(&check, "the ketle").1, b"ketle\n");
}
