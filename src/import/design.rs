//! All of a scenario that follows from reading its table, before any fight is played.

use std::collections::HashSet;

use super::column::MeasuredColumn;
use super::damage_rule::DamageRule;
use super::fight_columns::FightColumns;
use super::fight_values::{FightValue, FightValues, STRENGTH};
use super::hit_rule::{ARMOUR, HitRule};
use super::keys::RowKeys;
use super::table::MonsterTable;
use crate::input::InputError;
use crate::scenario::bestiary::CellReading;
use crate::text::{quoted, shortened};

/// What every row has in a table without life.
pub(super) const DEFAULT_LIFE: i64 = 20;
/// The search for the hero's life starts at this many of the middle row's hits.
const HITS_THE_HERO_TAKES: f64 = 4.0;
const MAX_LIFE: f64 = 1e9;
const CANDIDATE_TITLES_LENGTH: usize = 300;

pub(super) struct FightDesign {
    pub keys: RowKeys,
    pub life: Option<MeasuredColumn>,
    pub values: FightValues,
    pub hit: HitRule,
    pub damage: DamageRule,
    /// The hero's key, which no row has.
    pub hero: String,
    /// Likewise that of the creature that every row extends.
    pub base: String,
}

impl FightDesign {
    /// `given_key` has the user's choice of key columns, if any.
    pub fn of(table: &MonsterTable, given_key: &[String]) -> Result<Self, InputError> {
        let columns = FightColumns::find(table);
        let middle_life = columns
            .life
            .as_ref()
            .map_or(DEFAULT_LIFE as f64, |life| life.median().max(1.0));
        let mut values = FightValues::default();
        let hit = HitRule::choose(&columns, &mut values);
        let damage = DamageRule::choose(&columns, middle_life, &mut values);

        let read = values
            .0
            .iter()
            .filter_map(|value| value.column.as_ref())
            .chain(&columns.life);
        let stat_columns = read.flat_map(|column| column.source.columns()).collect();
        let keys = RowKeys::choose(table, given_key, &stat_columns)?;
        Ok(Self {
            hero: keys.unused("Hero"),
            base: keys.unused("Monster"),
            keys,
            life: columns.life,
            values,
            hit,
            damage,
        })
    }

    /// Life and each other key that is read from a column.
    pub fn mapped_columns(&self) -> impl Iterator<Item = (&'static str, &MeasuredColumn)> {
        let life = self.life.as_ref().map(|column| ("life", column));
        let others = self
            .values
            .0
            .iter()
            .filter_map(|value| Some((value.key, value.column.as_ref()?)));
        life.into_iter().chain(others)
    }

    pub fn columns_in_use(&self) -> HashSet<usize> {
        let mapped = self
            .mapped_columns()
            .flat_map(|(_, column)| column.source.columns());
        mapped.chain(self.keys.columns.iter().copied()).collect()
    }

    pub fn traits(&self) -> impl Iterator<Item = &FightValue> {
        self.values.0.iter().filter(|value| value.key != STRENGTH)
    }

    /// How a mapped column was taken, where that could have gone another way.
    pub fn remark_on(&self, key: &str) -> Option<&'static str> {
        let has_hit_dice = self
            .life
            .as_ref()
            .is_some_and(|life| life.source.reading == CellReading::HitDice);
        match key {
            "life" if has_hit_dice => Some("hit dice are d8s"),
            ARMOUR => self.hit.armour_direction,
            _ => None,
        }
    }

    pub fn first_guess_of_hero_life(&self) -> i64 {
        (HITS_THE_HERO_TAKES * self.damage.usual_hit).min(MAX_LIFE) as i64
    }

    /// What the fight needs and no column gave, with the columns that could.
    pub fn gaps(&self, table: &MonsterTable) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.life.is_none() {
            let advice = self.advice("life", table);
            gaps.push(format!(
                "no column gave the life, so every row has the same; {advice}"
            ));
        }
        if !self.damage.has_attack_column {
            let key = self.damage.offence_keys[0];
            let stand_in = if key == STRENGTH {
                "every row hits as hard"
            } else {
                "it is estimated from the level"
            };
            gaps.push(format!(
                "no column gave the attack's damage, so {stand_in}; {}",
                self.advice(key, table)
            ));
        }
        gaps
    }

    fn advice(&self, key: &str, table: &MonsterTable) -> String {
        let in_use = self.columns_in_use();
        let unused = table
            .plain_columns()
            .filter(|column| !in_use.contains(column));
        let measured =
            unused.map(|column| table.measure(&[table.named(column)], CellReading::Plain));
        let candidates = measured.filter(|column| column.is_usable() && !column.title().is_empty());
        let titles: Vec<String> = candidates.map(|column| quoted(column.title())).collect();

        if titles.is_empty() {
            return "the table has no other column of numbers".into();
        }
        let titles = shortened(&titles.join(", "), CANDIDATE_TITLES_LENGTH);
        format!("under [bestiary.columns], {key} could be read from {titles}")
    }
}
