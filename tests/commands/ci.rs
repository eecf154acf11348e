//! The recipes of docs/ci.md, the action and the hook, each in a shallow clone as CI makes one.

#![cfg(unix)]

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::in_package;
use crate::recipe::{recipe, shell};
use crate::server::{Server, plain};

const PAGE: &str = "docs/ci.md";
const COMMIT: &str = "git add -A && git -c user.name=test -c user.email=test@example.com \
    -c commit.gpgsign=false commit -q --allow-empty -m change";

const RULES: &str = "User-agent: *\nDisallow: /admin/\nDisallow: /drafts/\n";
const REORDERED: &str = "# Ours\nUser-agent: *\nDisallow: /drafts/\nDisallow: /admin/\n";
const BROKEN: &str = "User-agent: *\nDisallow: admin/\nDisallow: /drafts/\n";

/// A clone of one commit of a branch, which knows nothing of `main`.
struct Checkout(TempDir);

impl Checkout {
    /// `main` has [`RULES`], and the branch has `proposed`.
    fn new(proposed: &str) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        fs::write(folder.path().join("old"), RULES).expect("a file");
        fs::write(folder.path().join("new"), proposed).expect("a file");
        let script = format!(
            "git init -q -b main origin && cd origin && mkdir public
            cp ../old public/robots.txt && {COMMIT}
            git switch -qc change && cp ../new public/robots.txt && {COMMIT}
            git clone -q --depth 1 --branch change \"file://$PWD\" ../clone
            cd ../clone && ! git rev-parse -q --verify origin/main"
        );
        assert_eq!(shell(folder.path(), &script), (Some(0), String::new()));
        Self(folder)
    }

    #[track_caller]
    fn exits(&self, code: i32, script: &str) -> String {
        let (actual, output) = shell(&self.0.path().join("clone"), script);
        assert_eq!(actual, Some(code), "{script}\n{output}");
        output
    }
}

/// A step of the action, with the default inputs and then `settings`.
fn action(step: &str, settings: &str) -> String {
    format!(
        "RUNNER_TEMP=\"$PWD/..\" INPUT_PATH=public/robots.txt INPUT_FAIL_ON=error INPUT_IGNORE= \
        INPUT_BASE= INPUT_SARIF_FILE= {settings} bash '{}'",
        in_package(".github/action").join(step).display()
    )
}

#[test]
fn the_recipe_for_a_branch_fails_on_a_change_of_meaning_alone() {
    let script = recipe(PAGE, "git fetch");
    Checkout::new(REORDERED).exits(0, &script);
    assert!(Checkout::new("").exits(1, &script).contains("/admin/"));
    Checkout::new("").exits(128, &format!("set +e\n{}", script.replace("main", "absent")));
}

#[test]
fn a_pipe_that_brings_nothing_is_no_empty_file() {
    let script = "git show origin/main:public/robots.txt | robotscope diff - public/robots.txt";
    assert!(Checkout::new("").exits(2, script).contains("standard input is empty"));
}

#[test]
fn the_other_recipes_pass_a_sound_file_and_fail_a_broken_one() {
    let site = Server::answering(|_| plain(RULES));
    let lists = "echo /shop > open.txt; echo /admin/ > closed.txt
        printf 'url,agent,expect\\n/admin/,Googlebot,disallow\\n' > expectations.csv";
    for (proposed, code) in [(REORDERED, 0), (BROKEN, 1)] {
        let checkout = Checkout::new(proposed);
        checkout.exits(0, lists);
        for mark in ["--fail-on warning", "https://example.com", "--urls open.txt", "sarif"] {
            checkout.exits(code, &recipe(PAGE, mark).replace("https://example.com", &site.url("")));
        }
    }
}

#[test]
fn the_action_scans_and_writes_sarif() {
    Checkout::new(REORDERED).exits(0, &action("check", ""));
    let broken = Checkout::new(BROKEN);
    let output = broken.exits(1, &action("check", "INPUT_SARIF_FILE=robots.sarif"));
    assert!(output.starts_with("::stop-commands::") && output.contains("error[invalid-path]"));
    let log: Value = serde_json::from_str(&broken.exits(0, "cat robots.sarif")).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "public/robots.txt");
    broken.exits(0, &action("check", "INPUT_IGNORE='bom, invalid-path'"));
    broken.exits(2, &action("check", "INPUT_PATH=absent.txt"));
}

#[test]
fn the_action_compares_with_the_base() {
    let same = Checkout::new(REORDERED);
    same.exits(0, &action("check", "INPUT_BASE=main"));
    same.exits(2, &action("check", "INPUT_BASE=absent"));
    same.exits(0, "cp public/robots.txt new.txt");
    let output = same.exits(1, &action("check", "INPUT_BASE=main INPUT_PATH=new.txt"));
    assert!(output.contains("main has no new.txt"));
    Checkout::new("").exits(1, &action("check", "INPUT_BASE=main"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_action_installs_a_release_only_if_its_hash_is_right() {
    let (checkout, name) = (Checkout::new(RULES), "robotscope-Linux-X64");
    let release = "cd owner/robotscope/releases/download/v1.2.3";
    let publish = format!(
        "mkdir -p owner/robotscope/releases/download/v1.2.3/{name} && {release}
        echo released > {name}/robotscope && tar -czf {name}.tar.gz {name}
        touch {name}-musl.tar.gz && sha256sum *.tar.gz > SHA256SUMS"
    );
    let install = action(
        "install",
        "RUNNER_OS=Linux RUNNER_ARCH=X64 GITHUB_SERVER_URL=\"file://$PWD\" GITHUB_PATH=\"$PWD/path\" \
        ACTION_REPOSITORY=owner/robotscope ACTION_REF=v1.2.3",
    );
    checkout.exits(0, &publish);
    checkout.exits(0, &install);
    assert_eq!(checkout.exits(0, "cat \"$(cat path)/robotscope\""), "released\n");
    checkout.exits(0, &format!("{release} && echo changed >> {name}.tar.gz"));
    assert!(checkout.exits(1, &install).contains("FAILED"));
}

#[test]
#[ignore = "needs pre-commit"]
fn the_hook_stops_a_broken_file() {
    let hooks = in_package(".pre-commit-hooks.yaml");
    let run = |args: &str| {
        format!(
            r#"[ -d ../hooks ] || (git init -q ../hooks && cd ../hooks && cp '{}' . && {COMMIT})
            echo "repos: [{{repo: $PWD/../hooks, rev: '$(git -C ../hooks rev-parse HEAD)',
                hooks: [{{id: robotscope-system, args: [{args}]}}]}}]" > ../config.yaml
            PRE_COMMIT_HOME="$PWD/../cache" pre-commit run --all-files --config ../config.yaml"#,
            hooks.display()
        )
    };
    assert!(Checkout::new(BROKEN).exits(1, &run("")).contains("error[invalid-path]"));
    let misspelt = Checkout::new("User-agent: *\nDisalow: /admin/\n");
    assert!(misspelt.exits(0, &run("")).contains("Passed"));
    assert!(misspelt.exits(1, &run("--fail-on, warning")).contains("warning[misspelt-key]"));
}
