//! How far each creature can strike: the range of the longest attack that it can play.

use bevy::prelude::*;

use crate::rules::{Move, Profile, Rulebook, Side, Vital};
use crate::scenario::Melee;
use crate::war::columns::SideColumns;
use crate::war::war_tables::{WarTables, moves_by_use_place};

#[derive(Resource)]
pub struct Reaches {
    pub regiments: Vec<RegimentReach>,
    /// By [`Side`].
    pub longest: [u32; 2],
    /// By place in the cast.
    attacks: Vec<Vec<Attack>>,
}

pub struct RegimentReach {
    /// 0 if it has no attack.
    pub longest: u32,
    /// Whether each of it always has that reach.
    pub is_fixed: bool,
    /// The distances from 2 up to its longest reach that its choices tell from the next, rising.
    /// A distance counts as the first of these that is no less, which spares measuring it.
    pub distances: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Attack {
    range: u32,
    /// What it spends, if it can run out.
    cost: Option<Vital>,
    /// Where a hero keeps its cooldown, if it has one.
    cooldown: Option<Vital>,
}

impl Reaches {
    pub fn new(war_tables: &WarTables) -> Self {
        let mut reaches = Self {
            regiments: Vec::new(),
            longest: [0; 2],
            attacks: Vec::new(),
        };
        for (number, regiment) in war_tables.regiments.iter().enumerate() {
            let side = war_tables.side_of(number);
            let first = reaches.attacks.len();
            for group in &regiment.groups {
                reaches.attacks.push(match war_tables.melee {
                    Melee::Together => {
                        attacks_of(&war_tables.rulebook, &group.creature.profile, side)
                    }
                    // Contact alone starts a turn.
                    Melee::Turns => vec![Attack {
                        range: 1,
                        cost: None,
                        cooldown: None,
                    }],
                });
            }
            let hero = war_tables.heroes.get(number);
            let thresholds = hero
                .into_iter()
                .flat_map(|hero| hero.strategy.distance_thresholds());
            let foe_strategies = regiment.groups.iter();
            let foe_strategies = foe_strategies.flat_map(|group| &group.creature.profile.strategy);
            let thresholds = thresholds
                .chain(foe_strategies.flat_map(|strategy| strategy.distance_thresholds()));
            let reach = RegimentReach::new(&reaches.attacks[first..], thresholds);
            let longest = &mut reaches.longest[side as usize];
            *longest = reach.longest.max(*longest);
            reaches.regiments.push(reach);
        }
        reaches
    }

    /// That of one creature now. It is 0 if it can play no attack.
    #[inline(always)]
    pub(super) fn of_creature(&self, war_tables: &WarTables, table: &SideColumns, row: u32) -> u32 {
        let mut reach = 0;
        for attack in &self.attacks[war_tables.cast_place(table.cast_id(row))] {
            let is_set = |vital| table.column(vital).get(row) > 0;
            if attack.cost.is_none_or(is_set) && !attack.cooldown.is_some_and(is_set) {
                reach = reach.max(attack.range);
            }
        }
        reach
    }
}

impl RegimentReach {
    /// `creatures` has the attacks of each that it holds.
    fn new(creatures: &[Vec<Attack>], strategy_thresholds: impl Iterator<Item = i64>) -> Self {
        let ranges = creatures.iter().flatten().map(|attack| attack.range);
        let longest = ranges.clone().max().unwrap_or(0);
        let is_always_longest = |attack: &Attack| {
            attack.range == longest && attack.cost.is_none() && attack.cooldown.is_none()
        };
        let always_reaches = |attacks: &Vec<Attack>| attacks.iter().any(is_always_longest);

        let compared = strategy_thresholds.flat_map(|number| [number.saturating_sub(1), number]);
        let distances = ranges.map(i64::from).chain(compared);
        let distances = distances.filter(|distance| (2..=longest.into()).contains(distance));
        let mut distances: Vec<u32> = distances.map(|distance| distance as u32).collect();
        distances.sort_unstable();
        distances.dedup();
        Self {
            longest,
            is_fixed: longest == 0 || creatures.iter().all(always_reaches),
            distances,
        }
    }
}

fn attacks_of(rulebook: &Rulebook, profile: &Profile, side: Side) -> Vec<Attack> {
    let by_use_place = moves_by_use_place(rulebook, profile, side);
    let attack = |(place, played): (usize, Move)| {
        let rule = rulebook.rule(played);
        Attack {
            range: rule.range,
            cost: Vital::spent_by(rulebook, played, &by_use_place),
            cooldown: (side == Side::Hero && rule.cooldown > 0).then_some(Vital::Cooldown(place)),
        }
    };
    let moves = profile.all_moves().enumerate();
    moves
        .filter(|&(_, played)| rulebook.is_attack(played))
        .map(attack)
        .collect()
}
