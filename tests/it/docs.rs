//! The manual's examples run, and print what it shows.
//!
//! Each page runs top to bottom in an empty folder. A block marked `file=NAME` is written there,
//! one marked `sh` must succeed, and one marked `text` must be an excerpt of what the last `sh` block
//! printed. A `console` block is slow, interactive or opens the window.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Ran, project};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([project("README.md")])
        .collect()
}

/// The words of a line, with each figure of a line of timings blanked. Columns may be of any width.
fn words(line: &str) -> Vec<&str> {
    let is_timing = ["ms a tick", "million a second"]
        .iter()
        .any(|unit| line.contains(unit));
    // The counts and the checksum before a timing are whole, and still count.
    let is_figure = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let line = if is_timing {
        line.split(" on ")
            .next()
            .unwrap()
            .split(" (")
            .next()
            .unwrap()
    } else {
        line
    };
    line.split_whitespace()
        .map(|word| {
            if is_timing && is_figure(word) {
                "#"
            } else {
                word
            }
        })
        .collect()
}

/// The first line shown that wasn't printed after the lines above it.
fn first_stale_line<'a>(shown: &'a str, printed: &str) -> Option<&'a str> {
    let mut printed = printed.lines().map(words);
    shown
        .lines()
        .filter(|line| !line.trim().is_empty())
        .find(|line| !printed.any(|found| found == words(line)))
}

#[derive(Default)]
struct Checked {
    commands: usize,
    outputs: usize,
    faults: Vec<String>,
}

impl Checked {
    /// Runs the page's commands that are `chosen`.
    fn add_page(&mut self, page: &Path, text: &str, chosen: &impl Fn(&str) -> bool) {
        // `None` after a command that wasn't chosen.
        let (folder, mut printed) = (Folder::new(), Some(String::new()));
        for (info, body) in text
            .split("\n```")
            .skip(1)
            .step_by(2)
            .map(|block| block.split_once('\n').unwrap())
        {
            match (info.split_once(" file="), info, &printed) {
                (Some((_, name)), ..) => folder.write(name, format!("{body}\n")),
                (_, "sh", _) if chosen(body) => {
                    let ran = Ran::of(folder.shell(&format!("exec 2>&1\n{body}")), "");
                    assert_eq!(
                        ran.status,
                        Some(0),
                        "{}:\n{body}\n{}",
                        page.display(),
                        ran.out
                    );
                    (printed, self.commands) = (Some(ran.out), self.commands + 1);
                }
                (_, "sh", _) => printed = None,
                (_, "console", _) => printed = Some(String::new()),
                (_, "text", Some(printed)) => {
                    self.outputs += 1;
                    let fault = |line| {
                        format!(
                            "{} shows\n{line}\nbut its command printed\n{printed}",
                            page.display()
                        )
                    };
                    self.faults
                        .extend(first_stale_line(body, printed).map(fault));
                }
                _ => {}
            }
        }
    }
}

fn check_pages(chosen: impl Fn(&str) -> bool) -> Checked {
    let mut checked = Checked::default();
    for page in pages() {
        checked.add_page(&page, &std::fs::read_to_string(&page).unwrap(), &chosen);
    }
    assert!(checked.faults.is_empty(), "{}", checked.faults.join("\n"));
    checked
}

#[test]
#[cfg(unix)]
fn the_examples_run_and_print_what_is_shown() {
    let checked = check_pages(|commands| !commands.contains("parallel "));
    assert!(checked.commands > 20 && checked.outputs > 20);
}

#[test]
#[cfg(unix)]
fn a_stale_or_orphaned_output_is_caught() {
    let faults = |blocks: &str| {
        let mut checked = Checked::default();
        checked.add_page(Path::new("page"), blocks, &|_| true);
        checked.faults.len()
    };
    let command =
        "\n```sh\nprintf 'one\\n\\n2  ticks\\nChecksum 7a. 0.5 ms a tick on 2 threads.\\n'\n```\n";
    for (shown, expected) in [
        ("one\nChecksum 7a. 9.25 ms a tick on 1 thread.", 0),
        ("2 ticks", 0),
        ("3 ticks", 1),
        ("2 ticks\none", 1),
        ("on", 1),
        ("Checksum 7b. 0.5 ms a tick on 2 threads.", 1),
    ] {
        assert_eq!(
            faults(&format!("{command}\n```text\n{shown}\n```\n")),
            expected,
            "{shown}"
        );
    }
    assert_eq!(faults("\n```text\none\n```\n"), 1);
}

#[test]
#[ignore = "needs GNU parallel; .ci/run installs it"]
fn the_recipe_for_gnu_parallel_runs() {
    assert_eq!(
        check_pages(|commands| commands.contains("parallel ")).commands,
        1
    );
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
            assert!(
                page.parent().unwrap().join(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}
