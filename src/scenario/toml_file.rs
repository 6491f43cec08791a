//! Reads a scenario's TOML, keeping the line of every key for messages.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::blueprint::{Blueprint, Definition, Entry, Key, Traits};
use super::limits::{self, MAX_ARRAY, MAX_NAME, MAX_STORY};
use crate::input::{InputError, Spot, curly_quote_hint, unknown, whole_number};
use crate::rules::Stat;
use crate::text::{grouped, quoted, shortened};

type Value<'a> = Spanned<DeValue<'a>>;
type Name<'a> = Spanned<DeString<'a>>;
type Result<T> = std::result::Result<T, InputError>;

pub(super) const TOP_KEYS: [&str; 8] = ["name", "story", "tip", "hero", "array", "bestiary", "creatures", "items"];
const TRAIT_KEYS: [&str; 7] = ["name", "life", "strength", "charisma", "weapon", "bombs", "cargo"];

/// A file's own declarations, and the bestiary that it names.
pub(super) fn parse(text: &str, default_name: &str) -> Result<(Blueprint, Option<Key>)> {
    let reader = Reader { text, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() };
    reader.check_lists()?;
    let table = DeTable::parse(text).map_err(|error| reader.syntax_error(&error))?;
    reader.scenario(table.get_ref(), default_name)
}

struct Reader<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset)
    }

    fn spot<T>(&self, item: &Spanned<T>) -> Spot {
        Spot::Line(self.line(item.span().start) as u32 + 1)
    }

    fn fault<T>(&self, item: &Spanned<T>, cause: impl Into<String>) -> InputError {
        InputError::at(self.spot(item), cause)
    }

    /// Counts by the tokens alone, since parsing an overlong list takes fifty times its size in memory.
    fn check_lists(&self) -> Result<()> {
        const DEEPEST: usize = 100;
        // For each open bracket or brace: where it is, and the commas in it that a value has followed.
        let mut open: Vec<(usize, u64)> = Vec::new();
        let mut follows_comma = false;
        for token in toml_parser::Source::new(self.text).lex() {
            let fault = |offset, cause| InputError::at(Spot::Line(self.line(offset) as u32 + 1), cause);
            match (token.kind(), open.last_mut()) {
                (TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment, _) => continue,
                (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => _ = open.pop(),
                (_, Some((start, commas))) if follows_comma => {
                    *commas += 1;
                    if *commas >= u64::from(MAX_ARRAY) {
                        return Err(fault(
                            *start,
                            format!("this list is longer than the limit of {} entries", grouped(MAX_ARRAY)),
                        ));
                    }
                }
                _ => {}
            }
            if matches!(token.kind(), TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) {
                open.push((token.span().start(), 0));
            }
            if open.len() > DEEPEST {
                return Err(fault(token.span().start(), "not valid TOML: brackets open and never close".into()));
            }
            follows_comma = token.kind() == TokenKind::Comma;
        }
        Ok(())
    }

    fn syntax_error(&self, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        let line = self.line(span.start);
        let source = self.text.lines().nth(line).unwrap_or_default();
        let mut cause = format!("not valid TOML: {}", shortened(error.message(), 160));
        if let Some(hint) = curly_quote_hint(source) {
            cause = format!("not valid TOML: {hint}");
        } else if source.contains('\u{A0}') {
            cause = "not valid TOML: the line holds a no-break space; use plain spaces".into();
        } else if let Some(word) = self.text.get(span).filter(|word| !word.trim().is_empty()) {
            cause = format!("{cause}, at {}", quoted(word));
        }
        InputError::at(Spot::Line(line as u32 + 1), cause)
    }

    fn scenario(&self, table: &DeTable, default_name: &str) -> Result<(Blueprint, Option<Key>)> {
        let mut bestiary = None;
        let mut blueprint = Blueprint {
            name: default_name.chars().take(MAX_NAME).collect(),
            story: None,
            tip: None,
            hero: Key::new("Rabbit"),
            array: Vec::new(),
            creatures: Vec::new(),
            items: Vec::new(),
        };
        for (name, value) in table {
            match name.get_ref().as_ref() {
                "name" => blueprint.name = self.text("name", value, MAX_NAME)?.into(),
                "story" => blueprint.story = Some(self.text("story", value, MAX_STORY)?.into()),
                "tip" => blueprint.tip = Some(self.text("tip", value, MAX_STORY)?.into()),
                "hero" => blueprint.hero = self.key("hero", value)?,
                "bestiary" => {
                    bestiary = Some(Key { text: self.path("bestiary", value)?.into(), spot: self.spot(value) })
                }
                "array" => blueprint.array = self.array(value)?,
                "creatures" => blueprint.creatures = self.definitions("creatures", value, Self::creature_field)?,
                "items" => blueprint.items = self.definitions("items", value, Self::item_field)?,
                other => return Err(self.fault(name, unknown("key", other, TOP_KEYS))),
            }
        }
        Ok((blueprint, bestiary))
    }

    fn array(&self, value: &Value) -> Result<Vec<Entry>> {
        let list = value.get_ref().as_array().ok_or_else(|| self.mistyped("array", "a list of creatures", value))?;
        if list.is_empty() {
            return Err(self.fault(value, "the array is empty; it needs at least 1 creature"));
        }
        let mut entries: Vec<Entry> = Vec::new();
        let mut creatures = 0;
        for value in list.iter() {
            let entry = self.entry(value)?;
            creatures += u64::from(entry.count);
            limits::check_array(creatures, 0).map_err(|cause| self.fault(value, cause))?;
            match entries.last_mut() {
                Some(last) if last.creature == entry.creature && last.traits == entry.traits => {
                    last.count += entry.count
                }
                _ => entries.push(entry),
            }
        }
        Ok(entries)
    }

    fn entry(&self, value: &Value) -> Result<Entry> {
        let (mut creature, mut count, mut traits) = (None, 1, Traits::default());
        match value.get_ref() {
            DeValue::String(_) => creature = Some(self.key("a creature's key", value)?),
            DeValue::Table(table) => {
                for (name, value) in table {
                    match name.get_ref().as_ref() {
                        "creature" => creature = Some(self.key("creature", value)?),
                        "count" => count = self.number("count", value, limits::check_count)?,
                        _ => self.trait_field(&mut traits, name, value, ["creature", "count"])?,
                    }
                }
            }
            _ => return Err(self.mistyped("an array entry", "a creature's key or a { creature = … } table", value)),
        }
        let creature = creature.ok_or_else(|| self.fault(value, "this array entry needs creature = \"KEY\""))?;
        Ok(Entry { creature, count, traits })
    }

    fn definitions(
        &self,
        section: &str,
        value: &Value,
        field: fn(&Self, &mut Definition, &Name, &Value) -> Result<()>,
    ) -> Result<Vec<Definition>> {
        let tables = format!("made of [{section}.KEY] tables");
        let table = value.get_ref().as_table().ok_or_else(|| self.mistyped(section, &tables, value))?;
        let define = |(key, value): (&Name, &Value)| {
            let fields = value.get_ref().as_table().ok_or_else(|| self.mistyped(section, &tables, value))?;
            let mut definition = Definition::new(Key::at(self.spot(key), key.get_ref()));
            for (name, value) in fields {
                field(self, &mut definition, name, value)?;
            }
            Ok(definition)
        };
        table.iter().map(define).collect()
    }

    fn creature_field(&self, creature: &mut Definition, name: &Name, value: &Value) -> Result<()> {
        match name.get_ref().as_ref() {
            "extends" => creature.extends = Some(self.key("extends", value)?),
            "portrait" => creature.portrait = Some(self.path("portrait", value)?.into()),
            _ => self.trait_field(&mut creature.traits, name, value, ["extends", "portrait"])?,
        }
        Ok(())
    }

    fn item_field(&self, item: &mut Definition, name: &Name, value: &Value) -> Result<()> {
        let stat = Stat::parse(name.get_ref()).filter(|stat| Stat::BOOSTED.contains(stat));
        let stat = stat.ok_or_else(|| self.unknown_key(name, Stat::BOOSTED.map(Stat::name)))?;
        item.traits.set(stat, self.number(stat.name(), value, |n| stat.check_bonus(n))?);
        Ok(())
    }

    fn trait_field(&self, traits: &mut Traits, name: &Name, value: &Value, others: [&'static str; 2]) -> Result<()> {
        match (name.get_ref().as_ref(), Stat::parse(name.get_ref())) {
            (_, Some(stat)) => traits.set(stat, self.number(stat.name(), value, |n| stat.check(n))?),
            ("name", _) => traits.name = Some(self.text("name", value, MAX_NAME)?.into()),
            ("cargo", _) => {
                let list =
                    value.get_ref().as_array().ok_or_else(|| self.mistyped("cargo", "a list of items", value))?;
                limits::check_cargo(list.len()).map_err(|cause| self.fault(value, cause))?;
                traits.cargo = Some(list.iter().map(|item| self.key("an item's key", item)).collect::<Result<_>>()?);
            }
            _ => return Err(self.unknown_key(name, TRAIT_KEYS.into_iter().chain(others))),
        }
        Ok(())
    }

    fn unknown_key(&self, name: &Name, known: impl IntoIterator<Item = &'static str>) -> InputError {
        let word = name.get_ref().as_ref();
        if word != "name" && TOP_KEYS.contains(&word) {
            return self.fault(name, format!("unknown key {} here; move it above the first [table]", quoted(word)));
        }
        self.fault(name, unknown("key", word, known))
    }

    fn mistyped(&self, what: &str, wanted: &str, value: &Value) -> InputError {
        let written = shortened(self.text.get(value.span()).unwrap_or_default(), 40);
        self.fault(value, format!("{what} must be {wanted}, not the {} {written}", value.get_ref().type_str()))
    }

    fn text<'v>(&self, what: &str, value: &'v Value, limit: usize) -> Result<&'v str> {
        let text = value.get_ref().as_str().ok_or_else(|| self.mistyped(what, "text in quotes", value))?;
        limits::check_length(what, text, limit).map_err(|cause| self.fault(value, cause))?;
        Ok(text)
    }

    fn path<'v>(&self, what: &str, value: &'v Value) -> Result<&'v str> {
        self.text(what, value, 4096)
    }

    /// A reference. One that is too long is left to fail as unknown, which quotes its start.
    fn key(&self, what: &str, value: &Value) -> Result<Key> {
        Ok(Key::at(self.spot(value), self.text(what, value, usize::MAX)?))
    }

    fn number<T>(&self, what: &str, value: &Value, check: impl Fn(i64) -> std::result::Result<T, String>) -> Result<T> {
        if let Some(number) = value.get_ref().as_float().and_then(|float| whole_number(float.as_str())) {
            return check(number).map_err(|cause| self.fault(value, cause));
        }
        let integer = value.get_ref().as_integer().ok_or_else(|| self.mistyped(what, "a whole number", value))?;
        i64::from_str_radix(integer.as_str(), integer.radix())
            .map_err(|_| format!("{what} is far past its limit: {}", quoted(integer.as_str())))
            .and_then(check)
            .map_err(|cause| self.fault(value, cause))
    }
}
