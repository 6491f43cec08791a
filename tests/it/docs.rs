//! The manual's examples run.
//!
//! Each page runs top to bottom in an empty folder. A block marked `file=NAME` is written there,
//! and one marked `sh` must succeed. A `console` block is slow, interactive or opens the window.

use std::path::{Path, PathBuf};

use crate::support::{BINARY, Folder, Ran, project};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([project("README.md")])
        .collect()
}

/// Runs the pages whose text is `chosen`, and returns how many blocks ran.
fn run_pages(chosen: impl Fn(&str) -> bool) -> usize {
    let folders = [Path::new(BINARY).parent().unwrap().to_owned()]
        .into_iter()
        .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>());
    let search_path = std::env::join_paths(folders).unwrap();
    let mut count = 0;
    for page in pages() {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), Folder::new());
        for (info, body) in text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
            if let Some((_, name)) = info.split_once(" file=") {
                folder.write(name, format!("{body}\n"));
            } else if info == "sh" && chosen(body) {
                let mut shell = std::process::Command::new("bash");
                shell.args(["-eo", "pipefail", "-c", body]).current_dir(folder.path("")).env("PATH", &search_path);
                let ran = Ran::of(shell, "");
                assert_eq!(ran.status, Some(0), "{}:\n{body}\n{}", page.display(), ran.err);
                count += 1;
            }
        }
    }
    count
}

#[test]
#[cfg(unix)]
fn the_examples_run() {
    assert!(run_pages(|commands| !commands.contains("parallel ")) > 20);
}

#[test]
#[ignore = "needs GNU parallel; .ci/run installs it"]
fn the_recipe_for_gnu_parallel_runs() {
    assert_eq!(run_pages(|commands| commands.contains("parallel ")), 1);
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.starts_with("http"))
        {
            assert!(page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
}
