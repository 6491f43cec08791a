//! What the systems of a turn hand on to each other.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::Cast;
use super::components::Identity;
use super::dice::{Dice, Roller};
use super::events::{Announcement, Died};
use super::happening::Happening;
use super::ledger::{Ledger, Outcome};
use super::phase::Blow;
use super::record::Record;
use crate::rules::action::Action;
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{
    Approach, MAX_COUNTERS, Move, MoveCounters, Profile, Rulebook, Side, TraitValue, Vitals,
};
use crate::scenario::TemplateId;

pub(super) struct Turn {
    pub rulebook: Arc<Rulebook>,
    /// The rulebook's. A trigger may undo a death, so one is told only as it is settled.
    pub has_reactions: bool,
    /// By [`Side`].
    pub sides: [ActiveCreature; 2],
    /// 1 for the array's first creature.
    pub foe_index: i32,
    /// The side that the running system is for.
    pub side: Side,
    pub roller: Roller,
    pub action: Action<i32, MoveCounters<i32>>,
    /// The target's, as the present blow was aimed.
    pub counters_aimed_at: [i32; MAX_COUNTERS],
    pub was_quick: bool,
    /// Whether the action has a blow still to come.
    pub strikes_again: bool,
    /// Whether the hero or the foe has been left with no life, and that is yet to be settled.
    pub is_unsettled: bool,
    /// Whom the action is aimed at, until it is over.
    pub blow: Option<Blow>,
    pub happenings: Vec<Happening>,
    pub ledger: Ledger,
    /// Whether the hero's death has been told.
    pub hero_is_dead: bool,
    /// Whether the foe's has, and its loot is yet to be taken.
    pub foe_died: bool,
    /// Whether something outside the rules may have killed someone.
    pub must_look_for_dead: bool,
    pub is_over: bool,
    pub is_observed: bool,
    pub announcements: VecDeque<Announcement>,
}

/// The hero, or the foe that it faces.
pub(super) struct ActiveCreature {
    pub entity: Entity,
    pub who: Identity,
    pub profile: Arc<Profile>,
    pub kind: TemplateId,
    pub start_life: i32,
    /// As the action began.
    pub traits: Vec<TraitValue>,
    /// Its move, in the form that the rules take for any number of lanes.
    playing: [(Move, bool); 1],
}

impl ActiveCreature {
    /// The move that it is playing.
    pub fn choice(&self) -> Move {
        self.playing[0].0
    }

    pub fn set_choice(&mut self, choice: Move) {
        self.playing[0].0 = choice;
    }
}

impl Turn {
    pub fn new(cast: &Cast, dice: &Dice) -> Self {
        let blank = Vitals::blank();
        // The foe's is overwritten when it is faced.
        let hero = || ActiveCreature {
            entity: Entity::PLACEHOLDER,
            who: Identity::HERO,
            profile: cast.scenario.hero.profile.clone(),
            kind: cast.scenario.hero.template,
            start_life: cast.scenario.hero.stats.life,
            traits: Vec::with_capacity(cast.rulebook().traits.len()),
            playing: [(Move::Retaliate, true)],
        };
        Self {
            rulebook: cast.scenario.catalogue.rulebook.clone(),
            has_reactions: cast.rulebook().has_reactions(),
            sides: [hero(), hero()],
            foe_index: 1,
            side: Side::Hero,
            roller: Roller::new(dice),
            action: Action::new(Side::Hero, &blank, &blank),
            counters_aimed_at: [0; MAX_COUNTERS],
            was_quick: false,
            strikes_again: false,
            is_unsettled: false,
            blow: None,
            happenings: Vec::with_capacity(32),
            ledger: Ledger::new(dice.clone(), Record::default()),
            hero_is_dead: false,
            foe_died: false,
            must_look_for_dead: false,
            is_over: true,
            is_observed: false,
            announcements: VecDeque::new(),
        }
    }

    /// Begins the same fight again. Its buffers serve again, so that a run of a simulation allocates nothing.
    pub fn reset(&mut self, dice: Dice) {
        self.roller = Roller::new(&dice);
        self.hero_is_dead = false;
        self.clear();
        self.ledger = Ledger::new(dice, std::mem::take(&mut self.ledger.record));
    }

    /// Forgets the last turn.
    pub fn clear(&mut self) {
        self.blow = None;
        self.was_quick = false;
        self.strikes_again = false;
        self.is_unsettled = false;
        self.foe_died = false;
        self.is_over = false;
        self.happenings.clear();
        self.announcements.clear();
    }

    pub fn hero(&self) -> &ActiveCreature {
        &self.sides[Side::Hero as usize]
    }

    pub fn foe(&self) -> &ActiveCreature {
        &self.sides[Side::Array as usize]
    }

    /// Turns to the head of the queue.
    pub fn face(&mut self, array: &DwemthysArray, cast: &Cast) {
        let (entity, who) = array.foe();
        let creature = cast.creature(who.cast_id);
        let foe = &mut self.sides[Side::Array as usize];
        foe.entity = entity;
        foe.who = who;
        foe.kind = creature.template;
        foe.start_life = creature.stats.life;
        // Like foes share one, and counting a reference is slow beside a turn.
        if !Arc::ptr_eq(&foe.profile, &creature.profile) {
            foe.profile = creature.profile.clone();
        }
        self.foe_index = array.fallen as i32 + 1;
    }

    /// The action, and the moves and dice that it is played with.
    #[inline]
    pub fn acting(
        &mut self,
    ) -> (
        &mut Action<i32, MoveCounters<i32>>,
        RulebookMoves<'_, i32, &mut Roller>,
    ) {
        let [hero, foe] = &self.sides;
        let moves = RulebookMoves {
            rulebook: &self.rulebook,
            hero_moves: &hero.profile.moves,
            playing: [&hero.playing, &foe.playing],
            traits: [&hero.traits, &foe.traits],
            approaches: [Approach::head_on(0); 2],
            rolls: &mut self.roller,
        };
        (&mut self.action, moves)
    }

    pub fn announce(&mut self, event: impl Into<Announcement>) {
        if self.is_observed {
            self.announcements.push_back(event.into());
        }
    }

    pub fn end_with(&mut self, happening: Happening) {
        self.happenings.push(happening);
        self.is_over = true;
    }

    pub fn tell_death(&mut self, entity: Entity, who: Identity) {
        self.happenings.push(Happening::Died(who));
        self.announce(Died { entity });
        if entity == self.hero().entity {
            self.hero_is_dead = true;
            self.is_over = true;
            self.ledger.outcome.get_or_insert(Outcome::Lost);
        }
    }

    /// Notes the life that a wound or poison has left.
    pub fn after_loss(&mut self, entity: Entity, who: Identity, life: i32) {
        self.ledger.add_to_trace(life);
        if life > 0 {
            return;
        }
        if self.has_reactions && self.sides.iter().any(|active| active.entity == entity) {
            self.is_unsettled = true;
            return;
        }
        self.foe_died = entity == self.foe().entity;
        if self.foe_died || entity == self.hero().entity {
            self.tell_death(entity, who);
        } else {
            self.must_look_for_dead = true;
        }
    }

    /// Takes the blow as an app's systems have left it.
    pub fn take_blow(&mut self, blow: Blow) {
        self.blow = Some(blow);
        self.action.damage = blow.damage.max(0);
        if let Some(Happening::Hit(damage) | Happening::Retaliated(damage)) =
            self.happenings.last_mut()
        {
            *damage = self.action.damage;
        }
    }
}
