//! Writes creatures back out, as a bestiary or as a scenario file.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::blueprint::{FormulaText, Key, MoveDefinition, Overrides, OwnRules};
use super::limits::{self, MAX_NAME};
use super::load::REPLACED;
use super::{Creature, CreatureGroup, Scenario, TemplateId};
use crate::input::{InputError, MAX_FILE_BYTES};
use crate::rules::{Icon, Profile, Side, Stat, Stats, TraitValue};
use crate::text::{csv_text, json_text, quoted, spreadsheet_safe};

impl Scenario {
    /// The hero and every distinct creature of the array, as a bestiary.
    /// An entry with overrides gets a numbered key, and extends nothing.
    pub(crate) fn to_bestiary(&self) -> Result<String, InputError> {
        let header = ["creature", "name"]
            .into_iter()
            .chain(Stat::ALL.map(Stat::name))
            .chain(["cargo"]);
        let own_columns = ["max_life", "moves"]
            .into_iter()
            .chain(self.rulebook().traits.iter().map(String::as_str));
        // A sheet's own columns are read only beside the tables of own rules.
        let header = header.chain(own_columns.filter(|_| self.blueprint.rules.is_some()));
        let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
        let mut seen = std::collections::HashSet::new();
        let mut variants = 1;
        for creature in
            std::iter::once(&self.hero).chain(self.array.iter().map(|group| &group.creature))
        {
            if !seen.insert((
                creature.template,
                &creature.name,
                creature.stats,
                &creature.cargo,
                &creature.profile,
            )) {
                continue;
            }
            let template = self.catalogue.template(creature.template);
            let mut key = template.key.clone();
            let side = if std::ptr::eq(creature, &self.hero) {
                Side::Hero
            } else {
                Side::Array
            };
            let plain = self
                .catalogue
                .creature(&Key::new(&key), &Overrides::default(), side);
            let overridden = creature.sources.contains(&super::Source::Entry)
                || creature.cargo != template.inherited.cargo
                || !plain.is_ok_and(|plain| plain.profile == creature.profile);
            while (overridden || creature.name != template.name)
                && self.catalogue.find_folded(&key).is_ok()
            {
                variants += 1;
                key = format!(
                    "{} {variants}",
                    template.key.chars().take(MAX_NAME - 10).collect::<String>()
                );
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
            if self.blueprint.rules.is_some() {
                let Profile {
                    max_life, traits, ..
                } = &*creature.profile;
                row.push(if creature.sets_max_life {
                    max_life.to_string()
                } else {
                    String::new()
                });
                row.push(self.own_move_keys(creature).join("|"));
                row.extend(traits.iter().map(|value| match value.dice {
                    Some(_) => spreadsheet_safe(&value.to_string()),
                    None => value.to_string(),
                }));
            }
            rows.push(row);
        }
        Ok(csv_text(rows))
    }

    /// A scenario file in which `hero` meets `array`, or why there can't be one.
    pub(crate) fn to_toml(
        &self,
        hero: &Creature,
        array: &[CreatureGroup],
    ) -> Result<String, InputError> {
        let refuse = |cause: String| InputError::new(format!("this can't be a scenario: {cause}"));
        if array.is_empty() {
            return Err(refuse("no foe is left".into()));
        }
        let everyone = || std::iter::once(hero).chain(array.iter().map(|group| &group.creature));
        for creature in everyone() {
            let life = Stat::Life.check(creature.stats.life.into());
            life.map_err(|cause| refuse(format!("for {}, {cause}", quoted(&creature.name))))?;
        }
        let total = |each: fn(&CreatureGroup) -> usize| {
            array
                .iter()
                .map(|group| u64::from(group.count) * each(group) as u64)
                .sum()
        };
        limits::check_array(total(|_| 1), total(|group| group.creature.cargo.len()))
            .map_err(refuse)?;

        let key =
            |id: TemplateId| string(self.catalogue.template(id).key.trim_start_matches(REPLACED));
        let mut text = format!(
            "name = {}\nhero = {}\narray = [\n",
            string(self.name()),
            key(hero.template)
        );
        for CreatureGroup { creature, count } in array {
            let count = if *count > 1 {
                format!(", count = {count}")
            } else {
                String::new()
            };
            let _ = writeln!(
                text,
                "  {{ creature = {}{count}, {} }},",
                key(creature.template),
                self.fields(creature).join(", ")
            );
        }
        text.push_str("]\n");
        text.extend(self.blueprint.rules.as_ref().map(rules_tables));
        // Entries set every stat, so a template is free to carry the hero's.
        let mut written = BTreeSet::new();
        for creature in everyone().filter(|creature| written.insert(key(creature.template))) {
            let _ = write!(
                text,
                "\n[creatures.{}]\n{}\n",
                key(creature.template),
                self.fields(creature).join("\n")
            );
            if let Some(path) = self
                .catalogue
                .lineage(creature.template)
                .find_map(|template| template.portrait.as_ref())
            {
                let _ = writeln!(text, "portrait = {}", string(&path.to_string_lossy()));
            }
        }
        for item in &self.catalogue.items {
            let mut bonus = stat_fields(item.bonus.0, &Stat::BOOSTED);
            bonus.extend(item.traits.iter().map(|&(index, added)| {
                format!("{} = {added}", string(&self.rulebook().traits[index]))
            }));
            let _ = write!(
                text,
                "\n[items.{}]\n{}\n",
                string(&item.key),
                bonus.join("\n")
            );
        }
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse(format!(
                "the file would pass the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        Ok(text)
    }

    fn fields(&self, creature: &Creature) -> Vec<String> {
        let cargo: Vec<_> = self
            .catalogue
            .cargo_keys(&creature.cargo)
            .map(string)
            .collect();
        let mut fields = vec![format!("name = {}", string(&creature.name))];
        fields.extend(stat_fields(creature.stats, &Stat::ALL));
        fields.push(format!("cargo = [{}]", cargo.join(", ")));
        if self.rulebook().rule_set.has_move_lists {
            let Profile {
                moves,
                max_life,
                traits,
            } = &*creature.profile;
            let moves: Vec<_> = moves
                .iter()
                .map(|&id| string(&self.rulebook().rule(id).key))
                .collect();
            fields.extend([
                format!("max_life = {max_life}"),
                format!("moves = [{}]", moves.join(", ")),
            ]);
            let field = |(key, value): (&String, &TraitValue)| {
                format!("{} = {}", string(key), string(&value.to_string()))
            };
            fields.extend(self.rulebook().traits.iter().zip(traits).map(field));
        }
        fields
    }

    /// Empty for a side's usual moves, so that the creature can still fight on either.
    fn own_move_keys(&self, creature: &Creature) -> Vec<&str> {
        let moves = creature
            .profile
            .moves
            .iter()
            .filter(|_| !creature.profile.has_usual_moves());
        moves
            .map(|&id| self.rulebook().rule(id).key.as_str())
            .collect()
    }
}

pub(super) fn rules_tables(
    OwnRules {
        magick,
        overheal,
        traits,
        counters,
        moves,
    }: &OwnRules,
) -> String {
    let formulas = |prefix: &str, list: &[(Key, FormulaText)]| -> String {
        list.iter()
            .map(|(key, value)| {
                format!("{prefix}{} = {}\n", string(&key.text), string(&value.text))
            })
            .collect()
    };
    let mut text = format!(
        "\n[rules]\nmagick = {magick}\noverheal = {overheal}\n\n[traits]\n{}",
        formulas("", traits)
    );
    text.push_str("\n[counters]\n");
    text.extend(
        counters
            .iter()
            .map(|(key, maximum)| format!("{} = {maximum}\n", string(&key.text))),
    );
    for MoveDefinition {
        key,
        name,
        icon,
        says,
        uses,
        effects,
        set,
        inflict,
    } in moves
    {
        let _ = writeln!(text, "\n[moves.{}]", string(&key.text));
        let looks = [
            ("name", name.as_deref()),
            ("icon", icon.map(Icon::name)),
            ("says", says.as_deref()),
        ];
        let effects = effects
            .iter()
            .map(|(effect, formula)| (effect.name(), Some(formula.text.as_str())));
        let line =
            |(key, value): (&str, Option<&str>)| Some(format!("{key} = {}\n", string(value?)));
        text.extend(
            looks
                .into_iter()
                .chain(effects)
                .filter_map(line)
                .chain(uses.map(|uses| format!("uses = {uses}\n"))),
        );
        text.extend([formulas("set.", set), formulas("inflict.", inflict)]);
    }
    text
}

fn stat_fields(stats: Stats, which: &[Stat]) -> Vec<String> {
    which
        .iter()
        .map(|&stat| format!("{stat} = {}", stats[stat]))
        .collect()
}

/// A one-line TOML string, which serves as a key too. JSON's escapes are TOML's.
pub(super) fn string(text: &str) -> String {
    json_text(&text).unwrap_or_default()
}
