//! Guesses which of a table's columns bear on a fight, by their titles and by what they hold.

use std::collections::HashSet;

use super::column::{MeasuredColumn, NamedColumn};
use super::table::MonsterTable;
use super::titles::{self, Synonyms};
use crate::scenario::bestiary::CellReading;

/// A column with a title such as `Melee` describes attacks if this share of its rows have dice.
const ROLLS_UNDER_A_KNOWN_TITLE: f64 = 0.2;
/// Any other does if this share have both dice and a bonus.
const ATTACKS_UNDER_ANY_TITLE: f64 = 0.5;

/// What the middle row has where a column is a d20 game's armour class.
const USUAL_ARMOUR_CLASSES: std::ops::RangeInclusive<f64> = 10.0..=35.0;

/// Every column that was found. The rules choose among them.
#[derive(Default)]
pub(super) struct FightColumns {
    pub life: Option<MeasuredColumn>,
    /// A level or a count of hit dice.
    pub level: Option<MeasuredColumn>,
    pub challenge_rating: Option<MeasuredColumn>,
    /// An ability score, or in a game without armour classes the attack itself.
    pub strength: Option<MeasuredColumn>,

    pub to_hit: Option<MeasuredColumn>,
    /// A bonus to hit that lacks the strength modifier.
    pub base_attack: Option<MeasuredColumn>,
    pub thac0: Option<MeasuredColumn>,
    pub armour_class: Option<MeasuredColumn>,
    pub evasion: Option<MeasuredColumn>,

    /// A plain number, where there is no damage.
    pub attack: Option<MeasuredColumn>,
    pub damage: Option<MeasuredColumn>,
    pub damage_bonus: Option<MeasuredColumn>,
    pub damage_range: Option<[MeasuredColumn; 2]>,
    /// What lessens damage.
    pub defence: Option<MeasuredColumn>,
}

impl FightColumns {
    pub fn find(table: &MonsterTable) -> Self {
        let mut finder = ColumnFinder {
            table,
            taken: HashSet::new(),
        };
        let mut columns = Self::default();
        columns.find_avoidance(&mut finder);
        columns.find_life(&mut finder);
        columns.find_attack(&mut finder);
        columns.strength = finder.number(titles::STRENGTH);
        columns.defence = finder.number(titles::DEFENCE);

        columns.settle_attack();
        columns.settle_defence();
        columns
    }

    fn has_damage(&self) -> bool {
        self.damage.is_some() || self.damage_range.is_some()
    }

    fn find_avoidance(&mut self, finder: &mut ColumnFinder) {
        self.armour_class = finder.number(titles::ARMOUR_CLASS);
        let middle_armour = self.armour_class.as_ref().map(MeasuredColumn::median);
        if middle_armour.is_some_and(|armour| USUAL_ARMOUR_CLASSES.contains(&armour)) {
            return;
        }

        self.evasion = finder.take(titles::EVASION, &[CellReading::Plain, CellReading::Percent]);
        if self.evasion.is_none() && self.armour_class.is_some() {
            self.evasion = finder.number(titles::EVASION_BESIDE_ARMOUR);
        }
    }

    fn find_life(&mut self, finder: &mut ColumnFinder) {
        let life = finder.number(titles::LIFE);
        let hit_dice = finder.take(
            titles::HIT_DICE,
            &[CellReading::Plain, CellReading::HitDice],
        );
        // A column of bad cells is still the life, and its rows are to say what is wrong with them.
        let unreadable_life = || {
            let (fit, column) = finder.table.titled(titles::LIFE).into_iter().next()?;
            fit.is_whole_title()
                .then(|| finder.table.measure(&[column], CellReading::Plain))
        };
        self.life = life.or_else(|| hit_dice.clone()).or_else(unreadable_life);

        let whole_level = [CellReading::Plain, CellReading::Level];
        self.challenge_rating = finder.take(titles::CHALLENGE_RATING, &whole_level);
        let count_of_hit_dice = hit_dice.map(|column| {
            finder
                .table
                .measure(&column.alternatives, CellReading::Level)
        });
        self.level = finder
            .take(titles::LEVEL, &whole_level)
            .or(count_of_hit_dice);

        // In NetHack and its like, a monster's level is its hit dice.
        if self.life.is_none()
            && self.armour_class.is_some()
            && let Some(level) = &self.level
        {
            self.life = Some(
                finder
                    .table
                    .measure(&level.alternatives, CellReading::HitDice),
            );
        }
    }

    fn find_attack(&mut self, finder: &mut ColumnFinder) {
        let any_bonus = [CellReading::Plain, CellReading::Percent, CellReading::Bonus];
        self.thac0 = finder.number(titles::THAC0);
        self.to_hit = finder.take(titles::TO_HIT, &any_bonus);
        if self.armour_class.is_some() {
            self.base_attack = finder.take(titles::BASE_ATTACK, &any_bonus);
        }

        if let Some(minimum) = finder.number(titles::MINIMUM_DAMAGE) {
            self.damage_range = finder
                .number(titles::MAXIMUM_DAMAGE)
                .map(|maximum| [minimum, maximum]);
        }
        self.damage_bonus = finder.number(titles::DAMAGE_BONUS);
        self.damage = finder.take(
            titles::DAMAGE,
            &[
                CellReading::Plain,
                CellReading::Rounded,
                CellReading::Damage,
            ],
        );

        let lines = finder.attack_lines();
        if self.to_hit.is_none() {
            self.to_hit = lines
                .as_ref()
                .and_then(|lines| finder.bonus_in(&lines.alternatives));
        }
        if !self.has_damage() {
            self.damage = lines;
        }
        self.attack = finder.number(titles::ATTACK);
        // Such as `bite +5`, beside a column of damage.
        if self.to_hit.is_none() && self.attack.is_none() && self.armour_class.is_some() {
            self.to_hit = finder.take(titles::MELEE_BONUS, &[CellReading::Bonus]);
        }
    }

    /// An attack is a bonus to hit if it has a sign, or if another column has the damage.
    fn settle_attack(&mut self) {
        let Some(attack) = self.attack.take() else {
            return;
        };
        if attack.is_signed() || self.has_damage() {
            self.to_hit.get_or_insert(attack);
        } else if attack.roll_share() > 0.0 {
            self.damage = Some(attack);
        } else {
            self.attack = Some(attack);
        }
    }

    /// Games use `armour` and `defence` both for what makes a blow miss, and for what lessens it.
    fn settle_defence(&mut self) {
        if self.evasion.is_some() {
            self.defence = self.defence.take().or(self.armour_class.take());
            self.armour_class = None;
            return;
        }
        let Some(defence) = self.defence.take() else {
            return;
        };
        if self.armour_class.is_some() {
            return;
        }

        let damage = self
            .damage
            .as_ref()
            .or(self.damage_range.as_ref().map(|[minimum, _]| minimum));
        let stops_most_damage = damage.is_some_and(|damage| defence.median() >= damage.median());
        // Where there is a plain attack too, the defence is its match, and the roll is only accuracy.
        let has_attack_roll = self.to_hit.is_some() && self.attack.is_none();
        let is_like_armour_class = USUAL_ARMOUR_CLASSES.contains(&defence.median())
            && (has_attack_roll || stops_most_damage);

        if is_like_armour_class || self.thac0.is_some() {
            self.armour_class = Some(defence);
        } else if has_attack_roll && stops_most_damage {
            self.evasion = Some(defence);
        } else {
            self.defence = Some(defence);
        }
    }
}

/// Hands each column out once.
struct ColumnFinder<'a> {
    table: &'a MonsterTable<'a>,
    taken: HashSet<usize>,
}

impl ColumnFinder<'_> {
    fn number(&mut self, synonyms: Synonyms) -> Option<MeasuredColumn> {
        self.take(synonyms, &[CellReading::Plain, CellReading::Rounded])
    }

    /// The best-titled column that one of these readings makes usable.
    fn take(&mut self, synonyms: Synonyms, readings: &[CellReading]) -> Option<MeasuredColumn> {
        let mut measured = self
            .free(synonyms)
            .into_iter()
            .map(|column| self.best_reading(&[column], readings));
        let found = measured.find(MeasuredColumn::is_usable)?;
        self.taken.extend(found.source.columns());
        Some(found)
    }

    fn free(&self, synonyms: Synonyms) -> Vec<NamedColumn> {
        let titled = self
            .table
            .titled(synonyms)
            .into_iter()
            .map(|(_, column)| column);
        titled.filter(|column| self.is_free(column)).collect()
    }

    fn is_free(&self, column: &NamedColumn) -> bool {
        let columns = column.name.columns(self.table.header());
        columns.iter().all(|column| !self.taken.contains(column))
    }

    /// The plainest of the readings that gets all there is to get.
    fn best_reading(&self, columns: &[NamedColumn], readings: &[CellReading]) -> MeasuredColumn {
        let measured = readings
            .iter()
            .map(|&reading| self.table.measure(columns, reading));
        let better = |plainer: MeasuredColumn, other: MeasuredColumn| {
            // In a list of actions, the first number could be anything.
            let reads_as_many = other.filled_share() >= plainer.filled_share()
                || (other.is_list() && other.is_usable());
            let is_better = other.adds_to(&plainer) && reads_as_many;
            if is_better { other } else { plainer }
        };
        measured.reduce(better).expect("there is a reading")
    }

    /// The damage in a column such as `Melee` or `actions`, and in `Ranged` where that is silent.
    fn attack_lines(&mut self) -> Option<MeasuredColumn> {
        let damage_in = |column: &NamedColumn| {
            self.table
                .measure(std::slice::from_ref(column), CellReading::Damage)
        };
        let has_dice =
            |column: &NamedColumn| damage_in(column).roll_share() >= ROLLS_UNDER_A_KNOWN_TITLE;
        let has_attacks = |column: &NamedColumn| {
            let bonus = || {
                self.table
                    .measure(std::slice::from_ref(column), CellReading::Bonus)
            };
            self.is_free(column)
                && damage_in(column).roll_share() >= ATTACKS_UNDER_ANY_TITLE
                && bonus().filled_share() >= ATTACKS_UNDER_ANY_TITLE
        };
        let titled = self.free(titles::ATTACK_LINES).into_iter().find(has_dice);
        let main = titled.or_else(|| self.table.outermost().find(has_attacks))?;

        let is_fallback = |column: &NamedColumn| {
            column.title != main.title && damage_in(column).roll_share() > 0.0
        };
        let ranged = self
            .free(titles::RANGED_ATTACK_LINES)
            .into_iter()
            .find(is_fallback);
        let alternatives: Vec<NamedColumn> = std::iter::once(main).chain(ranged).collect();

        let found = self.best_reading(&alternatives, &[CellReading::Plain, CellReading::Damage]);
        self.taken.extend(found.source.columns());
        Some(found)
    }

    fn bonus_in(&self, lines: &[NamedColumn]) -> Option<MeasuredColumn> {
        let bonus = self.table.measure(lines, CellReading::Bonus);
        // `1d8 + 2` among plain numbers doesn't make them bonuses.
        let plain = self.table.measure(lines, CellReading::Plain);
        let is_only_damage = !plain.is_list() && plain.filled_share() > bonus.filled_share();
        (bonus.is_usable() && !is_only_damage).then_some(bonus)
    }
}
