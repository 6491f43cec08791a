//! The crate's shape, checked from its sources against the architecture page.

mod sources;

use std::collections::{BTreeMap, BTreeSet};

use sources::{Import, Module, Sources, module, type_names};

use crate::support::project;

/// What is left once every module that nothing left imports, or that imports nothing left, is taken away.
fn circles(mut imports: BTreeSet<Import>) -> Vec<String> {
    loop {
        let (importers, imported): (BTreeSet<Module>, BTreeSet<Module>) =
            imports.iter().cloned().unzip();
        let count = imports.len();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == count {
            return imports.iter().map(described).collect();
        }
    }
}

fn described((from, to): &Import) -> String {
    format!("{} -> {}", from.join("::"), to.join("::"))
}

/// Each import as one between the two neighbours, files or folders, that hold its ends.
fn between_neighbours(imports: &BTreeSet<Import>) -> BTreeSet<Import> {
    let lift = |(from, to): &Import| {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let neighbour = |end: &Module| end.iter().take(shared + 1).cloned().collect();
        (neighbour(from), neighbour(to))
    };
    imports.iter().map(lift).collect()
}

/// A row of the architecture page's first table.
struct Layer {
    modules: Vec<String>,
    uses_bevy: bool,
}

fn documented_layers() -> Vec<Layer> {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let layer = |row: &str| {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        Layer {
            modules: cells[1]
                .split('`')
                .skip(1)
                .step_by(2)
                .map(String::from)
                .collect(),
            uses_bevy: cells[3] != "no",
        }
    };
    rows.map(layer).collect()
}

#[test]
fn files_and_folders_import_one_way() {
    let imports = Sources::of_crate().imports();
    let between_folders = circles(between_neighbours(&imports));
    assert!(between_folders.is_empty(), "{between_folders:#?}");
}

#[test]
fn a_circle_would_be_found() {
    for (importer, line) in [
        ("rules::stats", "use super::{Number, Vitals};"),
        ("rules::dice", "fn f(_: crate::Scenario) {}"),
        ("gui::look::theme", "use crate::gui::shared::data_folder;"),
    ] {
        let mut sources = Sources::of_crate();
        *sources.0.get_mut(&module(importer)).unwrap() += &format!("\n{line}");
        assert!(
            !circles(between_neighbours(&sources.imports())).is_empty(),
            "{line}"
        );
    }
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let sources = Sources::of_crate();
    let mut rows = BTreeMap::new();
    for (row, layer) in documented_layers().into_iter().enumerate() {
        rows.extend(layer.modules.into_iter().map(|name| (name, row)));
    }
    let modules: BTreeSet<&String> = sources.0.keys().filter_map(|path| path.first()).collect();
    assert_eq!(rows.keys().collect::<BTreeSet<_>>(), modules);

    let is_upward = |(from, to): &&Import| match (&from[..], &to[..]) {
        ([from], [to]) => rows[from] <= rows[to],
        _ => false,
    };
    let imports = between_neighbours(&sources.imports());
    let upward: Vec<String> = imports.iter().filter(is_upward).map(described).collect();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn the_page_says_truly_which_layers_use_bevy() {
    let sources = Sources::of_crate();
    for layer in documented_layers() {
        let names_bevy = sources.0.iter().any(|(path, code)| {
            let is_in_layer = path.first().is_some_and(|top| layer.modules.contains(top));
            is_in_layer && code.contains("bevy::")
        });
        assert_eq!(names_bevy, layer.uses_bevy, "{:?}", layer.modules);
    }
}

#[test]
fn no_screen_imports_another() {
    let is_screen = |path: &Module| path.len() == 3 && path.starts_with(&module("gui::screens"));
    for import in between_neighbours(&Sources::of_crate().imports()) {
        assert!(
            !(is_screen(&import.0) && is_screen(&import.1)),
            "{}",
            described(&import)
        );
    }
}

#[test]
fn in_the_window_only_the_platform_touches_threads_clocks_and_files() {
    const SIGNS: [&str; 9] = [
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
    for (path, code) in Sources::of_crate().0 {
        if path.starts_with(&module("gui")) && !path.starts_with(&module("gui::platform")) {
            let sign = SIGNS.iter().find(|sign| code.contains(**sign));
            assert_eq!(sign, None, "{path:?}");
        }
    }
}

#[test]
fn no_type_name_is_defined_twice() {
    let mut definers: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, code) in Sources::of_crate().0 {
        for name in type_names(&code) {
            let files = definers.entry(name.into()).or_default();
            files.insert(path.join("::"));
        }
    }
    definers.retain(|_, files| files.len() > 1);
    assert!(definers.is_empty(), "{definers:#?}");
}
