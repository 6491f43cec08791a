//! What is known beforehand of each of the cast. Heroes and foes are described alike.

use crate::battle::Identity;
use crate::rules::intent::intended_move;
use crate::rules::{Move, Rulebook, Side, TraitGain, Vital, VitalSet};
use crate::scenario::terrain::Terrain;
use crate::scenario::{Creature, FoeGroup, Scenario};
use crate::war::range::Reaches;
use crate::war::war_tables::{WarTables, moves_by_use_place, starting_uses};

pub(super) struct Role {
    pub side: Side,
    pub cast_id: u32,
    pub regiment: usize,
    /// How it starts, and what its cargo gives.
    pub creature: FoeGroup,
    pub has_cargo: bool,
    /// Whether anything hangs on which blows hit it as it died.
    pub do_strikers_matter: bool,
    /// In whoever takes it. Life is always among them.
    pub changed_by_cargo: VitalSet,
    pub moves_by_use_place: Vec<Move>,
    pub changed_by_own_moves: VitalSet,
    /// Its other numbers stay as they were spawned, and their columns are never read.
    pub varying: VitalSet,
    /// Those that loot or the ground may add to, by their places in the rulebook.
    pub varying_traits: Vec<usize>,
    /// The longest of its regiment.
    pub reach: u32,
    /// Whether it can play each of its moves whenever it is engaged.
    pub can_always_play: bool,
    /// Whether any of its blows has a blast, or may fall short of the target that is first picked.
    pub may_aim_again: bool,
}

/// By place in the cast.
pub(super) fn roles(
    scenario: &Scenario,
    war_tables: &WarTables,
    reaches: &Reaches,
    terrain: &Terrain,
    has_detail: bool,
) -> Vec<Role> {
    let rulebook = &war_tables.rulebook;
    let mut roles = Vec::new();
    for (number, regiment) in war_tables.regiments.iter().enumerate() {
        for (index, group) in regiment.groups.iter().enumerate() {
            let cast_id = war_tables.first_cast_id(number) + index as u32;
            let reach = reaches.regiments[number].longest;
            roles.push(Role::alone(
                scenario,
                &group.creature,
                cast_id,
                number,
                reach,
            ));
        }
    }

    for side in Side::BOTH {
        let enemies = roles
            .iter()
            .filter(|role| role.side != side)
            .map(|role| &role.creature);
        let mut changed = war_tables.written[side as usize];
        changed |= VitalSet::changed_by_triggers(rulebook, &war_tables.looted_triggers);
        for enemy in enemies.clone() {
            changed |= VitalSet::changed_in_target(rulebook, &enemy.foe.profile);
            changed |= VitalSet::changed_by_loot(enemy.loot);
        }
        let is_looted = |index: usize| {
            enemies
                .clone()
                .any(|enemy| enemy.gains[index] != TraitGain::NONE)
        };
        let bonuses = terrain.kinds.iter().flat_map(|kind| &kind.traits);
        let has_bonus = |index: usize| bonuses.clone().any(|&(raised, _)| raised == index);
        let traits =
            (0..rulebook.traits.len()).filter(|&index| is_looted(index) || has_bonus(index));
        let traits: Vec<usize> = traits.collect();

        for role in roles.iter_mut().filter(|role| role.side == side) {
            role.varying |= changed;
            role.do_strikers_matter |= has_detail
                || !rulebook.triggers.is_empty()
                || war_tables.regiments[role.regiment].morale.is_some();
            role.varying_traits.clone_from(&traits);
        }
    }
    roles
}

impl Role {
    /// With nothing of what its enemies may do to it.
    fn alone(
        scenario: &Scenario,
        creature: &Creature,
        cast_id: u32,
        regiment: usize,
        reach: u32,
    ) -> Self {
        let rulebook = scenario.rulebook();
        let side = Identity::side_of(cast_id);
        let profile = &creature.profile;
        let moves_by_use_place = moves_by_use_place(rulebook, profile, side);
        let costs = profile
            .all_moves()
            .filter_map(|played| Vital::spent_by(rulebook, played, &moves_by_use_place));
        let costs: VitalSet = costs.collect();
        // Every move takes a whole tick, and an intent doesn't outlast one.
        let changed_in_duel = VitalSet::changed_in_user(rulebook, profile, side).iter();
        let changed =
            changed_in_duel.filter(|vital| !matches!(vital, Vital::HoldsGuard | Vital::Intent));
        let changed_by_own_moves = costs | changed.collect();

        let attacks = profile
            .all_moves()
            .filter(|&played| rulebook.is_attack(played));
        let attacks = attacks.map(|played| rulebook.rule(played));
        let may_fall_short = attacks.clone().any(|attack| attack.range < reach);
        let mut group = scenario.foe_group(creature, 1);
        group.foe.vitals.counters.uses = starting_uses(rulebook, profile, side);
        Self {
            side,
            cast_id,
            regiment,
            changed_by_cargo: VitalSet::changed_by_loot(group.loot)
                | VitalSet::from_iter([Vital::Life]),
            creature: group,
            do_strikers_matter: !creature.cargo.is_empty(),
            has_cargo: !creature.cargo.is_empty(),
            moves_by_use_place,
            changed_by_own_moves,
            varying: changed_by_own_moves,
            varying_traits: Vec::new(),
            reach,
            can_always_play: !may_fall_short
                && costs == VitalSet::default()
                && profile.strategy.is_none(),
            may_aim_again: may_fall_short || attacks.clone().any(|attack| attack.blast > 0),
        }
    }

    /// Whether a foe has a use of a move, and it is no attack or else reaches.
    /// `left` tells what it has of a move's cost.
    pub fn can_play(
        &self,
        rulebook: &Rulebook,
        played: Move,
        nearest: u32,
        left: impl Fn(Vital) -> i32,
    ) -> bool {
        let reaches = !rulebook.is_attack(played) || nearest <= rulebook.rule(played).range;
        let cost = Vital::spent_by(rulebook, played, &self.moves_by_use_place);
        reaches && cost.is_none_or(|cost| left(cost) > 0)
    }

    /// Among all of a foe's moves, the place of the one that it means to play.
    #[inline(always)]
    pub fn place_intended(&self, pattern_place: usize, intent: i32) -> usize {
        let profile = &self.creature.foe.profile;
        let Some(intended) = intended_move(intent) else {
            return pattern_place;
        };
        let mut of_rules = profile.all_moves().enumerate().skip(profile.moves.len());
        let found = of_rules.find(|&(_, played)| played == intended);
        found.map_or(pattern_place, |(place, _)| place)
    }

    /// Likewise of the one that it plays, if no rule has picked one: the first from `place` on that
    /// it can. Failing that it is the first attack of its strategy that it can.
    pub fn place_played(
        &self,
        rulebook: &Rulebook,
        place: usize,
        can_play: impl Fn(Move) -> bool,
    ) -> usize {
        let profile = &self.creature.foe.profile;
        let pattern = &profile.moves;
        let places = (place..pattern.len()).chain(0..place);
        let of_rules = profile.all_moves().enumerate().skip(pattern.len());
        let attacks = of_rules.filter(|&(_, played)| rulebook.is_attack(played));
        let mut moves = places.map(|place| (place, pattern[place])).chain(attacks);
        let found = moves.find(|&(_, played)| can_play(played));
        let (place, _) = found.expect("whoever is engaged has an attack that reaches");
        place
    }
}
