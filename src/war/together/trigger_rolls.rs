//! Rolls the triggers that are due between two creatures. It changes neither, so all read one moment.

use bevy::math::IVec2;

use super::act::Act;
use super::pending::LandedBlow;
use super::scene::ActScene;
use crate::rules::action::{blow_amounts, magick_gain};
use crate::rules::dice::{Keyed, Purpose, Rolls, Slot};
use crate::rules::formula::{BlowAmounts, Whose};
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{
    Approach, DueTrigger, MAX_COUNTERS, Side, TraitValue, TriggerCue, TriggerId, TriggerList,
    Vitals,
};

/// What a trigger that has fired is to do.
pub(super) struct RolledTrigger {
    pub id: TriggerId,
    /// Its owner's, as is the next.
    pub side: Side,
    pub row: u32,
    pub heal: i32,
    pub guard: i32,
    pub set: [Option<i32>; MAX_COUNTERS],
    /// `None` if it has missed, or has no opponent.
    pub hit: Option<TriggerHit>,
}

pub(super) struct TriggerHit {
    pub victim: u32,
    /// As a blow's, if it wounds.
    pub rank: Option<i32>,
    pub magick: i32,
    /// Before guard.
    pub damage: i32,
    pub poison: i32,
    pub stun: i32,
    pub inflict: [Option<i32>; MAX_COUNTERS],
}

/// One who acts, and its target if it has one. They play as a hero and a foe, whatever their sides.
pub(super) struct TriggerPair<'a> {
    pub scene: &'a ActScene<'a>,
    pub side: Side,
    pub row: u32,
    pub cell: IVec2,
    pub act: Option<Act>,
}

impl TriggerPair<'_> {
    /// The actor's `turn` triggers.
    pub fn roll_turn_triggers(&self, rolled: &mut Vec<RolledTrigger>) {
        let lists = [self.triggers(self.side, self.row), TriggerList::default()];
        self.roll_all(TriggerCue::EndOfTurn, lists, 0, rolled);
    }

    /// Those of both, after the act's blow of this number has landed with so much damage.
    pub fn roll_blow_triggers(&self, blow: usize, damage: i32, rolled: &mut Vec<RolledTrigger>) {
        let act = self.act.expect("a blow has a target");
        let lists = [
            self.triggers(self.side, self.row),
            self.triggers(self.side.other(), act.target),
        ];
        self.roll_all(TriggerCue::Blow(Side::Hero, blow), lists, damage, rolled);
    }

    fn triggers(&self, side: Side, row: u32) -> TriggerList {
        let profile = &self.scene.role_of(side, row).creature.foe.profile;
        let table = self.scene.columns.of(side);
        table.triggers(row, profile, &self.scene.war_tables.rulebook)
    }

    fn traits(&self, side: Side, row: u32, cell: IVec2) -> Vec<TraitValue> {
        let scene = self.scene;
        let mut traits = scene.role_of(side, row).creature.foe.profile.traits.clone();
        let numbers = &scene.columns.of(side).traits[row as usize].0;
        for (value, &number) in traits.iter_mut().zip(numbers) {
            value.number = number;
        }
        TraitValue::add_bonuses(&mut traits, scene.field.trait_bonuses(cell));
        traits
    }

    fn roll_all(
        &self,
        cue: TriggerCue,
        lists: [TriggerList; 2],
        damage: i32,
        rolled: &mut Vec<RolledTrigger>,
    ) {
        let Self { scene, side, .. } = *self;
        let rulebook = &scene.war_tables.rulebook;
        let due = cue.due(&rulebook.triggers, lists.each_ref().map(|list| &list[..]));
        let mut due = due.peekable();
        if due.peek().is_none() {
            return;
        }

        // Without a target it stands in for one, and no trigger that names one fires.
        let mut vitals = [scene.vitals_of(side, self.row); 2];
        let own_traits = self.traits(side, self.row, self.cell);
        let mut targets_traits = Vec::new();
        let mut approach = Approach::head_on(0);
        if let Some(act) = self.act {
            let regiment = scene.role_of(side.other(), act.target).regiment;
            vitals[1] = scene.vitals_of(side.other(), act.target);
            targets_traits = self.traits(side.other(), act.target, self.cell + act.offset());
            approach = Approach {
                distance: act.distance(),
                flank: act.bearing().flank(scene.regiments[regiment].facing),
            };
        }
        let splash = self.act.map_or(0, |act| act.splash());
        let mut moves = RulebookMoves {
            rulebook,
            hero_moves: &[],
            playing: [&[]; 2],
            traits: [&own_traits, &targets_traits],
            approaches: [approach; 2],
            rolls: scene.blow_dice[splash].at(self.cell),
        };

        let blow = blow_amounts(damage, vitals[1].guard);
        for due in due {
            let mut formulas = rulebook.trigger(due.id).formulas();
            let names_target =
                formulas.any(|formula| formula.reads(|whose, _| whose == Whose::Target));
            if self.act.is_some() || !names_target {
                rolled.extend(self.roll(due, blow, vitals, &mut moves));
            }
        }
    }

    /// `vitals` are the actor's and the target's.
    fn roll(
        &self,
        due: DueTrigger,
        blow: BlowAmounts<i32>,
        mut vitals: [Vitals<i32>; 2],
        moves: &mut RulebookMoves<i32, Keyed<i32>>,
    ) -> Option<RolledTrigger> {
        let play = moves.play_trigger(due, blow, true, vitals.each_mut());
        let action = play.action;
        if !action.acts {
            return None;
        }

        let effects = &moves.rulebook.trigger(due.id).effects;
        let owner = &vitals[due.owner as usize];
        let target = self.act.map(|act| act.target);
        let (side, row, victim) = match due.owner {
            Side::Hero => (self.side, self.row, target),
            Side::Array => (self.side.other(), target?, Some(self.row)),
        };
        let slot = Slot::first(due.owner, Purpose::Pick).on(due.occasion);
        let lot = moves.rolls.roll(slot, LandedBlow::WOUNDING_RANK - 1, true);
        let hit = |victim| TriggerHit {
            victim,
            rank: action.wounds.then_some(LandedBlow::WOUNDING_RANK + lot + 1),
            magick: magick_gain(play.power),
            damage: action.damage,
            poison: action.poison,
            stun: action.stun,
            inflict: std::array::from_fn(|index| {
                effects.inflict[index]
                    .as_ref()
                    .map(|_| action.counters.values[index])
            }),
        };
        Some(RolledTrigger {
            id: due.id,
            side,
            row,
            heal: action.heal,
            guard: owner.guard - action.user.guard,
            set: std::array::from_fn(|index| {
                effects.set[index]
                    .as_ref()
                    .map(|_| owner.counters.values[index])
            }),
            hit: if action.misses { None } else { victim.map(hit) },
        })
    }
}
