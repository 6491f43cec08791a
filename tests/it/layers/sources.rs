//! The crate's modules and what each imports, read from its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::project;

/// A module's path below the crate's root.
pub type Module = Vec<String>;

/// One module's use of another.
pub type Import = (Module, Module);

/// Each module's code, less its comments and tests.
pub struct Sources(pub BTreeMap<Module, String>);

pub fn module(path: &str) -> Module {
    path.split("::").map(String::from).collect()
}

impl Sources {
    pub fn of_crate() -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.add_folder(&project("src"), &Module::new());
        sources
    }

    fn add_folder(&mut self, folder: &Path, parent: &Module) {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.clone();
            match name {
                "tests" => continue,
                "main" if parent.is_empty() => continue,
                "mod" | "lib" => {}
                _ => module.push(name.into()),
            }
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else {
                let text = std::fs::read_to_string(&path).unwrap();
                self.0.insert(module, code_of(&text));
            }
        }
    }

    /// Every import, from the file that makes it to the file that defines what it names.
    /// A re-export is no use of a thing, so a folder's `mod.rs` is in a circle only by what it defines.
    pub fn imports(&self) -> BTreeSet<Import> {
        let mut imports = BTreeSet::new();
        for (importer, code) in &self.0 {
            let statements = code.split_inclusive(';');
            let code: String = statements.filter(|text| !is_re_export(text)).collect();
            for path in self.paths_in(importer, &code) {
                // `super`, in a module that is written inside the file, is the file itself.
                let is_own_item = path
                    .last()
                    .is_some_and(|name| type_names(&code).any(|defined| defined == name));
                let imported = self.definer_of(path);
                if imported != *importer && !is_own_item {
                    imports.insert((importer.clone(), imported));
                }
            }
            for child in self.children_of(importer) {
                let is_named = words(&code).filter(|word| word == child).count() > 1;
                if is_named || self.uses_own_re_export(importer, child, &code) {
                    let child = [importer.clone(), vec![child.into()]].concat();
                    imports.insert((importer.clone(), child));
                }
            }
        }
        imports
    }

    fn children_of<'a>(&'a self, parent: &'a Module) -> impl Iterator<Item = &'a String> {
        let splits = self.0.keys().filter_map(|module| module.split_last());
        splits.filter_map(move |(name, above)| (above == parent).then_some(name))
    }

    /// Whether `code` names something that its module re-exports from this child.
    fn uses_own_re_export(&self, module: &Module, child: &str, code: &str) -> bool {
        self.re_exports(module).any(|path| {
            path.get(module.len()).is_some_and(|name| name == child)
                && words(code).any(|word| Some(word) == path.last().map(String::as_str))
        })
    }

    fn re_exports(&self, module: &Module) -> impl Iterator<Item = Module> {
        let statements = self.0[module].split_inclusive(';');
        let statements = statements.filter(|text| is_re_export(text));
        statements.flat_map(|text| self.paths_in(module, text))
    }

    /// The paths into this crate that `code` holds, from the crate's root.
    fn paths_in(&self, module: &Module, code: &str) -> Vec<Module> {
        let mut starts = vec!["crate::".to_owned(), "super::".to_owned()];
        starts.extend(self.children_of(module).map(|child| format!("{child}::")));

        let mut paths = Vec::new();
        for start in &starts {
            for (offset, _) in code.match_indices(start.as_str()) {
                let is_mid_path = code[..offset].ends_with(|c| c == ':' || is_word_char(c));
                if !is_mid_path {
                    let written = read_paths(&mut &code[offset..]);
                    paths.extend(written.iter().map(|path| from_root(module, path)));
                }
            }
        }
        paths
    }

    /// The file that defines what a path names, following re-exports.
    fn definer_of(&self, path: Module) -> Module {
        let mut file = path.clone();
        while !self.0.contains_key(&file) {
            file.pop();
        }
        let Some(item) = path.get(file.len()) else {
            return file;
        };
        let source = self
            .re_exports(&file)
            .find(|source| source.last() == Some(item));
        match source {
            Some(source) if source != path => self.definer_of(source),
            _ => file,
        }
    }
}

fn code_of(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code: Vec<&str> = lines
        .filter(|line| !line.trim().starts_with("//"))
        .collect();
    // A visibility names a module, and uses nothing of it.
    code.join("\n").replace("pub(in crate::", "pub(in ")
}

fn is_re_export(statement: &str) -> bool {
    let opens_one = |line: &str| line.starts_with("pub") && line.contains(" use ");
    statement.lines().any(opens_one)
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The types that are defined at the top level of `code`.
pub fn type_names(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.starts_with(' '));
    lines.filter_map(|line| {
        let is_visibility = |word: &&str| ["pub", "crate", "super"].contains(word);
        let mut words = words(line).skip_while(is_visibility);
        match words.next()? {
            "struct" | "enum" | "trait" | "type" => words.next(),
            _ => None,
        }
    })
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_word_char(c))
        .filter(|word| !word.is_empty())
}

fn from_root(module: &Module, path: &Module) -> Module {
    let mut absolute = module.clone();
    for word in path {
        match word.as_str() {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" | "" => {}
            _ => absolute.push(word.clone()),
        }
    }
    absolute
}

/// The paths that `text` opens with, where braces hold several. It leaves `text` just after them.
fn read_paths(text: &mut &str) -> Vec<Module> {
    *text = text.trim_start();
    if let Some(inside) = text.strip_prefix('{') {
        *text = inside;
        let mut paths = Vec::new();
        while !text.trim_start().starts_with('}') {
            paths.extend(read_paths(text));
            // Past any `as`.
            *text = &text[text.find([',', '}']).unwrap()..];
            *text = text.strip_prefix(',').unwrap_or(text);
        }
        *text = &text.trim_start()[1..];
        return paths;
    }

    let (word, rest) = text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()));
    *text = rest;
    let Some(tail) = rest.strip_prefix("::") else {
        return vec![vec![word.into()]];
    };
    *text = tail;
    let mut paths = read_paths(text);
    for path in &mut paths {
        path.insert(0, word.into());
    }
    paths
}
