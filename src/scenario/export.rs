//! Writes creatures back out, as a bestiary or as a scenario file.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::limits::{self, MAX_NAME};
use super::load::REPLACED;
use super::{Creature, Scenario, Squad, TemplateId};
use crate::input::{InputError, MAX_FILE_BYTES};
use crate::rules::{Stat, Stats};
use crate::text::{csv_text, json_text, quoted, spreadsheet_safe};

impl Scenario {
    /// The hero and every distinct creature of the array, as a bestiary.
    /// An entry with overrides gets a numbered key, and extends nothing.
    pub(crate) fn to_bestiary(&self) -> Result<String, InputError> {
        let header = ["creature", "name"].into_iter().chain(Stat::ALL.map(Stat::name)).chain(["cargo"]);
        let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
        let mut seen = std::collections::HashSet::new();
        let mut variants = 1;
        for creature in std::iter::once(&self.hero).chain(self.array.iter().map(|squad| &squad.creature)) {
            if !seen.insert((creature.template, &creature.name, creature.stats, &creature.cargo)) {
                continue;
            }
            let template = self.catalogue.template(creature.template);
            let mut key = template.key.clone();
            let overridden =
                creature.sources.contains(&super::Source::Entry) || creature.cargo != template.inherited.cargo;
            while (overridden || creature.name != template.name) && self.catalogue.find_folded(&key).is_ok() {
                variants += 1;
                key = format!("{} {variants}", template.key.chars().take(MAX_NAME - 10).collect::<String>());
            }
            let cargo: Vec<_> = self.catalogue.cargo_keys(&creature.cargo).collect();
            if let Some(item) = cargo.iter().find(|item| item.contains('|')) {
                return Err(InputError::new(format!(
                    "the item {} holds |, which separates items in a bestiary",
                    quoted(item)
                )));
            }
            let mut row = vec![spreadsheet_safe(&key), spreadsheet_safe(&creature.name)];
            row.extend(Stat::ALL.map(|stat| creature.stats[stat].to_string()));
            row.push(spreadsheet_safe(&cargo.join("|")));
            rows.push(row);
        }
        Ok(csv_text(rows))
    }

    /// A scenario file in which `hero` meets `array`, or why there can't be one.
    pub(crate) fn to_toml(&self, hero: &Creature, array: &[Squad]) -> Result<String, InputError> {
        let refuse = |cause: String| InputError::new(format!("this can't be a scenario: {cause}"));
        if array.is_empty() {
            return Err(refuse("no foe is left".into()));
        }
        let everyone = || std::iter::once(hero).chain(array.iter().map(|squad| &squad.creature));
        for creature in everyone() {
            let life = Stat::Life.check(creature.stats.life.into());
            life.map_err(|cause| refuse(format!("for {}, {cause}", quoted(&creature.name))))?;
        }
        let total =
            |each: fn(&Squad) -> usize| array.iter().map(|squad| u64::from(squad.count) * each(squad) as u64).sum();
        limits::check_array(total(|_| 1), total(|squad| squad.creature.cargo.len())).map_err(refuse)?;

        let key = |id: TemplateId| string(self.catalogue.template(id).key.trim_start_matches(REPLACED));
        let mut text = format!("name = {}\nhero = {}\narray = [\n", string(self.name()), key(hero.template));
        for Squad { creature, count } in array {
            let count = if *count > 1 { format!(", count = {count}") } else { String::new() };
            let _ = writeln!(
                text,
                "  {{ creature = {}{count}, {} }},",
                key(creature.template),
                self.fields(creature).join(", ")
            );
        }
        text.push_str("]\n");
        // Entries set every stat, so a template is free to carry the hero's.
        let mut written = BTreeSet::new();
        for creature in everyone().filter(|creature| written.insert(key(creature.template))) {
            let _ = write!(text, "\n[creatures.{}]\n{}\n", key(creature.template), self.fields(creature).join("\n"));
            if let Some(path) =
                self.catalogue.lineage(creature.template).find_map(|template| template.portrait.as_ref())
            {
                let _ = writeln!(text, "portrait = {}", string(&path.to_string_lossy()));
            }
        }
        for item in &self.catalogue.items {
            let bonus = stat_fields(item.bonus.0, &Stat::BOOSTED).join("\n");
            let _ = write!(text, "\n[items.{}]\n{bonus}\n", string(&item.key));
        }
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse(format!("the file would pass the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(text)
    }

    fn fields(&self, creature: &Creature) -> Vec<String> {
        let cargo: Vec<_> = self.catalogue.cargo_keys(&creature.cargo).map(string).collect();
        let mut fields = vec![format!("name = {}", string(&creature.name))];
        fields.extend(stat_fields(creature.stats, &Stat::ALL));
        fields.push(format!("cargo = [{}]", cargo.join(", ")));
        fields
    }
}

fn stat_fields(stats: Stats, which: &[Stat]) -> Vec<String> {
    which.iter().map(|&stat| format!("{stat} = {}", stats[stat])).collect()
}

/// A one-line TOML string, which serves as a key too. JSON's escapes are TOML's.
fn string(text: &str) -> String {
    json_text(&text).unwrap_or_default()
}
