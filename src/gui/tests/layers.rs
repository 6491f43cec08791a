//! The window's shape, checked from its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path below `gui`.
type Module = Vec<String>;

/// Each module's code, less its comments and tests.
fn sources() -> BTreeMap<Module, String> {
    fn gather(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let own = module
                .iter()
                .cloned()
                .chain((name != "mod").then(|| name.clone()))
                .collect();
            if path.is_file() {
                let text = std::fs::read_to_string(path).unwrap();
                let lines = text.lines().take_while(|line| *line != "mod tests {");
                found.insert(
                    own,
                    lines
                        .filter(|line| !line.trim().starts_with("//"))
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
            } else if name != "tests" {
                gather(&path, &own, found);
            }
        }
    }
    let mut found = BTreeMap::new();
    gather(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src/gui"),
        &Module::new(),
        &mut found,
    );
    found
}

/// The paths that `text` opens with, where braces hold several. It leaves `text` just after them.
fn paths(text: &mut &str) -> Vec<Module> {
    *text = text.trim_start();
    if let Some(inside) = text.strip_prefix('{') {
        *text = inside;
        let mut all = paths(text);
        while let Some(rest) = text.trim_start().strip_prefix(',') {
            *text = rest;
            all.extend(paths(text).into_iter().filter(|path| !path[0].is_empty()));
        }
        *text = text.split_once('}').unwrap().1;
        return all;
    }
    let (word, rest) = text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len()),
    );
    *text = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") {
        paths(text)
    } else {
        vec![Module::new()]
    };
    tails
        .into_iter()
        .map(|tail| [vec![word.to_owned()], tail].concat())
        .collect()
}

/// The other modules of the window that one names, its own children among them.
fn imports(module: &Module, sources: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let code = &sources[module];
    let mut named: Vec<Module> = sources
        .keys()
        .filter(|other| {
            other
                .split_last()
                .is_some_and(|(_, parent)| parent == module)
        })
        .cloned()
        .collect();
    for start in ["crate::gui::", "super::"] {
        for (at, _) in code
            .match_indices(start)
            .filter(|&(at, _)| !code[..at].ends_with("::"))
        {
            for path in paths(&mut &code[at..]) {
                let ups = path.iter().take_while(|word| *word == "super").count();
                named.push(if ups > 0 {
                    [&module[..module.len() - ups], &path[ups..]].concat()
                } else {
                    path[2..].into()
                });
            }
        }
    }
    let file_of = |path: Module| {
        (0..=path.len())
            .rev()
            .map(|end| path[..end].to_vec())
            .find(|it| sources.contains_key(it))
    };
    named
        .into_iter()
        .filter_map(file_of)
        .filter(|other| other != module)
        .collect()
}

/// What is left once every module that nothing left imports, or that imports nothing left, is taken away.
fn circles(mut edges: BTreeSet<(Module, Module)>) -> BTreeSet<(Module, Module)> {
    loop {
        let (from, to): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(importer, imported)| to.contains(importer) && from.contains(imported));
        if edges.len() == before {
            return edges;
        }
    }
}

fn file_edges(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let edges = |module: &Module| {
        imports(module, sources)
            .into_iter()
            .map(|to| (module.clone(), to))
            .collect::<Vec<_>>()
    };
    sources.keys().flat_map(edges).collect()
}

/// Each import as one between the two neighbours, files or folders, that hold its ends.
fn folder_edges(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let lift = |(from, to): (Module, Module)| {
        let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count() + 1;
        (
            from.into_iter().take(depth).collect(),
            to.into_iter().take(depth).collect(),
        )
    };
    file_edges(sources).into_iter().map(lift).collect()
}

#[test]
fn files_and_folders_import_one_way() {
    let sources = sources();
    assert_eq!(circles(file_edges(&sources)), BTreeSet::new());
    assert_eq!(circles(folder_edges(&sources)), BTreeSet::new());
    let between_screens = |(from, to): &(Module, Module)| {
        [from, to]
            .iter()
            .all(|end| end.len() == 2 && end[0] == "screens")
    };
    assert_eq!(
        folder_edges(&sources).into_iter().find(between_screens),
        None
    );
}

#[test]
fn a_circle_would_be_found() {
    let with = |module: &str, line: &str| {
        let mut sources = sources();
        sources
            .get_mut(&module.split('/').map(String::from).collect::<Module>())
            .unwrap()
            .push_str(line);
        (
            circles(file_edges(&sources)).is_empty(),
            circles(folder_edges(&sources)).is_empty(),
        )
    };
    assert_eq!(
        with("inspector/row", "\nuse super::{filter::Filter, Inspector};"),
        (false, false)
    );
    assert_eq!(
        with(
            "look/theme",
            "\nuse crate::gui::shared::data_folder::DataFolder;"
        ),
        (true, false)
    );
}

#[test]
fn only_the_platform_touches_threads_clocks_and_files() {
    let words = [
        "thread::",
        "Instant",
        "SystemTime",
        "fs::",
        " File::",
        "(File::",
        "rfd::",
        ".exists()",
        ".is_file()",
    ];
    for (module, code) in sources()
        .iter()
        .filter(|(module, _)| module.first().is_none_or(|top| top != "platform"))
    {
        assert_eq!(
            words.iter().find(|word| code.contains(**word)),
            None,
            "{module:?}"
        );
    }
}
