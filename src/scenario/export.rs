//! Writes creatures and rules back out, as a scenario's file.

use std::collections::BTreeSet;

use super::blueprint::{MoveDefinition, OwnRules};
use super::built_in::REPLACED;
use super::creature::{Creature, CreatureGroup, Item};
use super::key::{FormulaText, Key};
use super::limits;
use super::resolved::Scenario;
use crate::input::{InputError, MAX_FILE_BYTES};
use crate::rules::{Side, Stat, Stats};
use crate::text::{json_text, quoted};

impl Scenario {
    /// A scenario file in which `hero` meets `array`, or why there can't be one.
    pub(crate) fn to_toml(
        &self,
        hero: &Creature,
        array: &[CreatureGroup],
    ) -> Result<String, InputError> {
        let refuse = |cause: String| InputError::new(format!("this can't be a scenario: {cause}"));
        check_can_start(hero, array).map_err(refuse)?;

        let mut text = format!("name = {}\n", string(self.name()));
        text += &format!("hero = {}\n", self.written_key(hero));
        text += "array = [\n";
        for group in array {
            text += &self.entry_line(group);
        }
        text += "]\n";
        if let Some(rules) = &self.blueprint.rules {
            text += &rules_tables(rules);
        }

        // Entries set every stat, so a template is free to carry the hero's.
        let mut written = BTreeSet::new();
        for creature in everyone(hero, array) {
            if written.insert(self.written_key(creature)) {
                text += &self.template_table(creature);
            }
        }
        for item in &self.catalogue.items {
            text += &self.item_table_text(item);
        }

        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse(format!(
                "the file would pass the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        Ok(text)
    }

    fn written_key(&self, creature: &Creature) -> String {
        let key = &self.catalogue.template(creature.template).key;
        string(key.trim_start_matches(REPLACED))
    }

    fn entry_line(&self, group: &CreatureGroup) -> String {
        let mut fields = vec![format!("creature = {}", self.written_key(&group.creature))];
        if group.count > 1 {
            fields.push(format!("count = {}", group.count));
        }
        fields.extend(self.fields(&group.creature));
        format!("  {{ {} }},\n", fields.join(", "))
    }

    fn template_table(&self, creature: &Creature) -> String {
        let mut fields = self.fields(creature);
        let mut lineage = self.catalogue.lineage(creature.template);
        if let Some(path) = lineage.find_map(|template| template.portrait.as_ref()) {
            fields.push(format!("portrait = {}", string(&path.to_string_lossy())));
        }
        let key = self.written_key(creature);
        format!("\n[creatures.{key}]\n{}\n", fields.join("\n"))
    }

    fn item_table_text(&self, item: &Item) -> String {
        let mut fields = stat_fields(item.bonus.0, &Stat::BOOSTED);
        for &(index, added) in &item.traits {
            let key = string(&self.rulebook().traits[index]);
            fields.push(format!("{key} = {added}"));
        }
        if !item.triggers.is_empty() {
            let keys = self.rulebook().trigger_keys(&item.triggers);
            fields.push(format!("triggers = {}", list(keys)));
        }
        format!("\n[items.{}]\n{}\n", string(&item.key), fields.join("\n"))
    }

    fn fields(&self, creature: &Creature) -> Vec<String> {
        let mut fields = vec![format!("name = {}", string(&creature.name))];
        fields.extend(stat_fields(creature.stats, &Stat::ALL));
        fields.push(format!(
            "cargo = {}",
            list(self.catalogue.cargo_keys(&creature.cargo))
        ));
        if self.rulebook().rule_set.has_move_lists {
            fields.push(format!("max_life = {}", creature.profile.max_life));
            fields.push(format!("moves = {}", list(self.move_keys(creature))));
            fields.extend(self.reaction_fields(creature));
            for (key, value) in self.rulebook().traits.iter().zip(&creature.profile.traits) {
                fields.push(format!("{} = {}", string(key), string(&value.to_string())));
            }
        }
        fields
    }

    fn reaction_fields(&self, creature: &Creature) -> Vec<String> {
        let rulebook = self.rulebook();
        let profile = &creature.profile;
        let is_free = |key: &str| rulebook.traits.iter().all(|known| known != key);
        let mut fields = Vec::new();
        if !rulebook.triggers.is_empty() && is_free("triggers") {
            let keys = rulebook.trigger_keys(&profile.triggers);
            fields.push(format!("triggers = {}", list(keys)));
        }
        // An empty one drops what the creature would inherit.
        let mut foes = self.fighters_of(Side::Array);
        if let Some(strategy) = &profile.strategy {
            fields.push(format!("strategy = {}", string(&strategy.text(rulebook))));
        } else if foes
            .any(|foe| foe.template == creature.template && foe.profile.strategy.is_some())
        {
            fields.push("strategy = \"\"".into());
        }
        fields
    }
}

fn everyone<'a>(
    hero: &'a Creature,
    array: &'a [CreatureGroup],
) -> impl Iterator<Item = &'a Creature> {
    std::iter::once(hero).chain(array.iter().map(|group| &group.creature))
}

/// Checks that a file may start a fight with these creatures.
fn check_can_start(hero: &Creature, array: &[CreatureGroup]) -> Result<(), String> {
    if array.is_empty() {
        return Err("no foe is left".into());
    }
    for creature in everyone(hero, array) {
        let life = Stat::Life.check(creature.stats.life.into());
        life.map_err(|cause| format!("for {}, {cause}", quoted(&creature.name)))?;
    }
    let mut foes = 0;
    let mut items = 0;
    for group in array {
        foes += u64::from(group.count);
        items += u64::from(group.count) * group.creature.cargo.len() as u64;
    }
    limits::check_array(foes, items)
}

pub(super) fn rules_tables(rules: &OwnRules) -> String {
    let mut text = String::from("\n[rules]\n");
    text += &format!("magick = {}\n", rules.magick);
    text += &format!("overheal = {}\n", rules.overheal);
    text += "\n[traits]\n";
    text += &formula_lines("", &rules.traits);
    text += "\n[counters]\n";
    for (key, maximum) in &rules.counters {
        text += &format!("{} = {maximum}\n", string(&key.text));
    }
    for definition in &rules.moves {
        text += &move_table("moves", definition);
    }
    for trigger in &rules.triggers {
        text += &move_table("triggers", &trigger.plays);
        text += &format!("on = {}\n", string(trigger.on.name()));
        if let Some(when) = &trigger.when {
            text += &format!("when = {}\n", string(&when.text));
        }
    }
    text
}

fn move_table(section: &str, definition: &MoveDefinition) -> String {
    let line = |key: &str, value: &str| format!("{key} = {}\n", string(value));
    let mut text = format!("\n[{section}.{}]\n", string(&definition.key.text));
    if let Some(name) = &definition.name {
        text += &line("name", name);
    }
    if let Some(icon) = definition.icon {
        text += &line("icon", icon.name());
    }
    if let Some(says) = &definition.says {
        text += &line("says", says);
    }
    for (effect, formula) in &definition.effects {
        text += &line(effect.name(), &formula.text);
    }
    let numbers = [
        ("uses", definition.uses),
        ("cooldown", definition.cooldown),
        ("times", definition.times),
        ("range", definition.range),
        ("blast", definition.blast),
    ];
    for (key, number) in numbers {
        if let Some(number) = number {
            text += &format!("{key} = {number}\n");
        }
    }
    if definition.quick {
        text += "quick = true\n";
    }
    text += &formula_lines("set.", &definition.set);
    text += &formula_lines("inflict.", &definition.inflict);
    text
}

fn formula_lines(prefix: &str, formulas: &[(Key, FormulaText)]) -> String {
    formulas
        .iter()
        .map(|(key, value)| format!("{prefix}{} = {}\n", string(&key.text), string(&value.text)))
        .collect()
}

fn list<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let strings: Vec<String> = texts.into_iter().map(string).collect();
    format!("[{}]", strings.join(", "))
}

fn stat_fields(stats: Stats, which: &[Stat]) -> Vec<String> {
    which
        .iter()
        .map(|&stat| format!("{stat} = {}", stats[stat]))
        .collect()
}

/// A one-line TOML string, which serves as a key too. JSON's escapes are TOML's.
pub(super) fn string(text: &str) -> String {
    json_text(&text).expect("any text can be JSON")
}
