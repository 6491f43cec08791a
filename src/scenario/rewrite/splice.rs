//! The smallest change to TOML text that gives one key a value.
//!
//! `toml_edit` only finds the place: printing its document would regroup dotted keys.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike};

use crate::input::normalised;

/// Text to put in place of a range, which is empty for an insertion.
pub(super) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    fn insertion(offset: usize, text: String) -> Self {
        Self {
            range: offset..offset,
            text,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Assignment<'a> {
    pub key: &'a str,
    pub value: Literal<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Literal<'a> {
    Number(i32),
    Text(&'a str),
}

/// The table `[section.key]` of a creature or an item.
pub(super) struct ValueInFile<'a> {
    pub section: &'static str,
    pub key: &'a str,
    /// What a new table must say in order to change nothing, if another file defines it.
    pub unchanged: Vec<Assignment<'a>>,
}

impl ValueInFile<'_> {
    /// Makes the assignment in this table of `text`. `None` if the text has no place for it.
    pub fn splice(&self, assignment: Assignment, text: &str, is_unicode: bool) -> Option<Splice> {
        let document = Document::parse(text).ok()?;
        let speller = Speller { is_unicode };

        let Some(section) = document.get(self.section) else {
            return Some(self.new_table(assignment, text, speller));
        };
        let Some((key, table)) = find(section.as_table_like()?, self.key) else {
            if !section.is_inline_table() {
                return Some(self.new_table(assignment, text, speller));
            }
            let entries = self.new_entries(assignment, speller).join(", ");
            let entry = format!("{} = {{ {entries} }}", speller.key(self.key));
            return add_inline(section, &entry);
        };
        if let Some((_, old)) = find(table.as_table_like()?, assignment.key) {
            return Some(Splice {
                range: old.as_value()?.span()?,
                text: speller.value(assignment.value),
            });
        }

        // Beside dotted keys, the new one needs the same path.
        let mut entry = speller.entry(assignment);
        if table.as_table_like()?.is_dotted() {
            entry = format!("{}.{entry}", speller.key(key));
            if section.as_table_like()?.is_dotted() {
                entry = format!("{}.{entry}", self.section);
            }
        }
        if table.is_inline_table() {
            add_inline(table, &entry)
        } else {
            add_line(table, &entry, text)
        }
    }

    fn new_table(&self, assignment: Assignment, text: &str, speller: Speller) -> Splice {
        let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
        let header = format!("[{}.{}]", self.section, speller.key(self.key));
        let entries = self.new_entries(assignment, speller).join("\n");
        Splice::insertion(text.len(), format!("{gap}{header}\n{entries}\n"))
    }

    fn new_entries(&self, assignment: Assignment, speller: Speller) -> Vec<String> {
        let others = self.unchanged.iter();
        let others = others.filter(|other| other.key != assignment.key);
        let mut entries: Vec<String> = others.map(|&other| speller.entry(other)).collect();
        entries.push(speller.entry(assignment));
        entries
    }
}

/// An entry, with its key as the file spells it, which may not be in NFC.
fn find<'a>(table: &'a dyn TableLike, key: &str) -> Option<(&'a str, &'a Item)> {
    table.iter().find(|(known, _)| normalised(known) == key)
}

fn last_value(table: &Item) -> Option<Range<usize>> {
    let values = table.as_table_like()?.get_values();
    let spans = values.iter().filter_map(|(_, value)| value.span());
    spans.max_by_key(|span| span.end)
}

/// Adds an entry to a table between braces.
fn add_inline(table: &Item, entry: &str) -> Option<Splice> {
    Some(match last_value(table) {
        Some(last) => Splice::insertion(last.end, format!(", {entry}")),
        None => Splice::insertion(table.span()?.start + "{".len(), format!(" {entry} ")),
    })
}

/// Adds a line under a table's last value or its header, indented alike.
fn add_line(table: &Item, entry: &str, text: &str) -> Option<Splice> {
    let above = last_value(table).or_else(|| table.span())?;
    let line_above = text[..above.start].rsplit('\n').next()?;
    let indent = &line_above[..line_above.len() - line_above.trim_start().len()];

    Some(match text[above.end..].find('\n') {
        Some(rest) => Splice::insertion(above.end + rest + 1, format!("{indent}{entry}\n")),
        None => Splice::insertion(text.len(), format!("\n{indent}{entry}")),
    })
}

/// Writes keys and values as TOML.
#[derive(Clone, Copy)]
struct Speller {
    /// If not, the encoding is only a guess, so whatever isn't ASCII is escaped.
    is_unicode: bool,
}

impl Speller {
    fn entry(self, assignment: Assignment) -> String {
        let key = self.key(assignment.key);
        format!("{key} = {}", self.value(assignment.value))
    }

    fn key(self, key: &str) -> String {
        let may_be_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if !key.is_empty() && key.chars().all(may_be_bare) {
            key.into()
        } else {
            self.string(key)
        }
    }

    fn value(self, value: Literal) -> String {
        match value {
            Literal::Number(number) => number.to_string(),
            Literal::Text(text) => self.string(text),
        }
    }

    fn string(self, text: &str) -> String {
        let spell = |c: char| match c {
            '"' | '\\' => format!("\\{c}"),
            _ if !c.is_control() && (self.is_unicode || c.is_ascii()) => c.to_string(),
            ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
            _ => format!("\\U{:08X}", u32::from(c)),
        };
        format!("\"{}\"", text.chars().map(spell).collect::<String>())
    }
}
