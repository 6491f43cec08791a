//! The manual's examples run, and print what it shows.
//!
//! Each page runs top to bottom in an empty folder. A block marked `file=NAME` is written there,
//! one marked `sh` must succeed, and one marked `text` must be an excerpt of what the last `sh` block
//! printed. A `console` block is slow, interactive or opens the window.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Ran, project};

#[test]
#[cfg(unix)]
fn the_examples_run_and_print_what_is_shown() {
    let checked = check_pages(|script| !needs_gnu_parallel(script));
    assert!(checked.scripts > 20 && checked.outputs > 20);
}

#[test]
#[ignore = "needs GNU parallel; .ci/run installs it"]
fn the_recipe_for_gnu_parallel_runs() {
    assert_eq!(check_pages(needs_gnu_parallel).scripts, 1);
}

#[test]
#[cfg(unix)]
fn a_stale_or_orphaned_output_is_caught() {
    let faults_in = |text: &str| {
        let mut checked = CheckedExamples::default();
        checked.add_page(Path::new("page"), text, |_| true);
        checked.faults.len()
    };
    let script =
        "\n```sh\nprintf 'one\\n\\n2  ticks\\nChecksum 7a. 0.5 ms a tick on 2 threads.\\n'\n```\n";
    for (shown, faults) in [
        ("one\nChecksum 7a. 9.25 ms a tick on 1 thread.", 0),
        ("2 ticks", 0),
        ("3 ticks", 1),
        ("2 ticks\none", 1),
        ("on", 1),
        ("Checksum 7b. 0.5 ms a tick on 2 threads.", 1),
    ] {
        let page = format!("{script}\n```text\n{shown}\n```\n");
        assert_eq!(faults_in(&page), faults, "{shown}");
    }
    assert_eq!(faults_in("\n```text\none\n```\n"), 1);
}

#[test]
fn links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for after_label in text.split("](").skip(1) {
            let link = before(after_label, ")");
            if !link.starts_with("http") && !leads_somewhere(link, &page) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

fn leads_somewhere(link: &str, page: &Path) -> bool {
    let file = match before(link, "#") {
        "" => page.to_owned(),
        name => page.parent().unwrap().join(name),
    };
    match link.split_once('#') {
        Some((_, anchor)) => {
            std::fs::read_to_string(file).is_ok_and(|text| has_anchor(&text, anchor))
        }
        None => file.exists(),
    }
}

fn has_anchor(page: &str, anchor: &str) -> bool {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
        words.replace(is_dropped, "").replace(' ', "-")
    };
    let mut headings = page.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| anchor_of(heading) == anchor)
}

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![project("README.md")];
    for entry in std::fs::read_dir(project("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

fn needs_gnu_parallel(script: &str) -> bool {
    script.contains("parallel ")
}

fn check_pages(is_chosen: fn(&str) -> bool) -> CheckedExamples {
    let mut checked = CheckedExamples::default();
    for page in pages() {
        checked.add_page(&page, &std::fs::read_to_string(&page).unwrap(), is_chosen);
    }
    assert!(checked.faults.is_empty(), "{}", checked.faults.join("\n"));
    checked
}

#[derive(Default)]
struct CheckedExamples {
    scripts: usize,
    outputs: usize,
    faults: Vec<String>,
}

impl CheckedExamples {
    /// Runs those of the page's scripts that are chosen.
    fn add_page(&mut self, page: &Path, text: &str, is_chosen: fn(&str) -> bool) {
        let folder = Folder::new();
        // `None` after a script that wasn't chosen.
        let mut printed = Some(String::new());
        for block in text.split("\n```").skip(1).step_by(2) {
            let (kind, body) = block.split_once('\n').unwrap();
            if let Some((_, name)) = kind.split_once(" file=") {
                folder.write(name, format!("{body}\n"));
                continue;
            }
            match (kind, &printed) {
                ("sh", _) if is_chosen(body) => {
                    printed = Some(self.run_script(page, body, &folder))
                }
                ("sh", _) => printed = None,
                ("console", _) => printed = Some(String::new()),
                ("text", Some(printed)) => self.compare(page, body, printed),
                _ => {}
            }
        }
    }

    fn run_script(&mut self, page: &Path, script: &str, folder: &Folder) -> String {
        self.scripts += 1;
        let ran = Ran::of(folder.shell(&format!("exec 2>&1\n{script}")), "");
        let page = page.display();
        assert_eq!(ran.status, Some(0), "{page}:\n{script}\n{}", ran.out);
        ran.out
    }

    fn compare(&mut self, page: &Path, shown: &str, printed: &str) {
        self.outputs += 1;
        if let Some(line) = first_stale_line(shown, printed) {
            let page = page.display();
            self.faults.push(format!(
                "{page} shows\n{line}\nbut its command printed\n{printed}"
            ));
        }
    }
}

/// The first line shown that wasn't printed after the lines above it.
fn first_stale_line<'a>(shown: &'a str, printed: &str) -> Option<&'a str> {
    let mut printed = printed.lines().map(comparable_words);
    shown
        .lines()
        .filter(|line| !line.trim().is_empty())
        .find(|line| !printed.any(|found| found == comparable_words(line)))
}

/// The words of a line, less what depends on the machine. Columns may be of any width.
fn comparable_words(line: &str) -> Vec<&str> {
    let is_timing = line.contains("ms a tick") || line.contains("million a second");
    if !is_timing {
        return line.split_whitespace().collect();
    }
    // The counts and the checksum before a timing are whole, and still count.
    let is_time = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let without_threads = before(before(line, " on "), " (");
    without_threads
        .split_whitespace()
        .map(|word| if is_time(word) { "#" } else { word })
        .collect()
}

/// The text up to a separator, or all of it.
fn before<'a>(text: &'a str, separator: &str) -> &'a str {
    text.split_once(separator).map_or(text, |(start, _)| start)
}
