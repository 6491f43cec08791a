//! What the systems of a turn hand on to each other.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;

use super::dice::Roller;
use super::events::{Announcement, Died};
use super::{Blow, Cast, Dice, DwemthysArray, Happening, Identity, Ledger, Outcome, Record};
use crate::rules::action::Action;
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{Move, MoveCounters, Profile, Rulebook, Side, Stats, TraitValue, Vitals};
use crate::scenario::{Creature, TemplateId};

pub(super) struct Turn {
    pub rulebook: Arc<Rulebook>,
    /// The hero and the foe that it faces.
    pub fighters: [Fighting; 2],
    /// 1 for the array's first creature.
    pub foe_index: i32,
    /// The side that the running system is for.
    pub side: Side,
    pub roller: Roller,
    pub action: Action<i32, MoveCounters<i32>>,
    /// Whom the action is aimed at, until it is over.
    pub blow: Option<Blow>,
    pub happenings: Vec<Happening>,
    pub ledger: Ledger,
    /// Whether the hero's death has been told.
    pub hero_is_dead: bool,
    /// Whether the foe's has, and its loot is yet to be taken.
    pub foe_died: bool,
    /// Whether something outside the rules may have killed someone.
    pub is_disturbed: bool,
    pub is_over: bool,
    pub is_observed: bool,
    pub announcements: VecDeque<Announcement>,
}

pub(super) struct Fighting {
    pub entity: Entity,
    pub who: Identity,
    pub profile: Arc<Profile>,
    pub kind: TemplateId,
    pub start_life: i32,
    /// As the action began.
    pub traits: Vec<TraitValue>,
    /// In the form that the rules take for any number of lanes.
    pub playing: [(Move, bool); 1],
}

impl Turn {
    pub fn new(cast: &Cast, dice: &Dice) -> Self {
        let nobody = Vitals::new(0, &Stats::default(), MoveCounters::default());
        let fighting = |()| Fighting {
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
            fighters: [(); 2].map(fighting),
            foe_index: 1,
            side: Side::Hero,
            roller: Roller::new(dice),
            action: Action::new(Side::Hero, &nobody, &nobody),
            blow: None,
            happenings: Vec::with_capacity(32),
            ledger: Ledger {
                dice: dice.clone(),
                record: Record::default(),
                trace: 0,
                outcome: None,
                next_system: None,
            },
            hero_is_dead: false,
            foe_died: false,
            is_disturbed: false,
            is_over: true,
            is_observed: false,
            announcements: VecDeque::new(),
        }
    }

    /// Begins the same fight again. Its buffers serve again, so that a run of a simulation allocates nothing.
    pub fn reset(&mut self, dice: Dice) {
        (self.roller, self.hero_is_dead) = (Roller::new(&dice), false);
        self.clear();
        let mut record = std::mem::take(&mut self.ledger.record);
        record.clear();
        self.ledger = Ledger {
            dice,
            record,
            trace: 0,
            outcome: None,
            next_system: None,
        };
    }

    /// Forgets the last turn.
    pub fn clear(&mut self) {
        (self.blow, self.foe_died, self.is_over) = (None, false, false);
        self.happenings.clear();
        self.announcements.clear();
    }

    pub fn hero(&self) -> &Fighting {
        &self.fighters[Side::Hero as usize]
    }

    pub fn foe(&self) -> &Fighting {
        &self.fighters[Side::Array as usize]
    }

    pub fn face(&mut self, array: &DwemthysArray, cast: &Cast) {
        let (entity, who) = array.foe();
        let (
            foe,
            Creature {
                profile,
                template,
                stats,
                ..
            },
        ) = (
            &mut self.fighters[Side::Array as usize],
            cast.role(who.role),
        );
        (foe.entity, foe.who, foe.kind, foe.start_life) = (entity, who, *template, stats.life);
        self.foe_index = array.fallen as i32 + 1;
        if !Arc::ptr_eq(&foe.profile, profile) {
            foe.profile = profile.clone();
        }
    }

    /// The action, and the moves and dice that it is played with.
    #[inline]
    pub fn acting(
        &mut self,
    ) -> (
        &mut Action<i32, MoveCounters<i32>>,
        RulebookMoves<'_, i32, &mut Roller>,
    ) {
        let [hero, foe] = &self.fighters;
        let moves = RulebookMoves {
            rulebook: &self.rulebook,
            hero_moves: &hero.profile.moves,
            playing: [&hero.playing, &foe.playing],
            traits: [&hero.traits, &foe.traits],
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
            (self.hero_is_dead, self.is_over) = (true, true);
            self.ledger.outcome.get_or_insert(Outcome::Lost);
        }
    }

    /// Notes the life that a wound or poison has left.
    pub fn after_loss(&mut self, entity: Entity, who: Identity, life: i32) {
        self.ledger.fold_in(life);
        if life > 0 {
            return;
        }
        self.foe_died = entity == self.foe().entity;
        if self.foe_died || entity == self.hero().entity {
            self.tell_death(entity, who);
        } else {
            self.is_disturbed = true;
        }
    }

    /// Takes the blow as an app's systems have left it.
    pub fn take_blow(&mut self, blow: Blow) {
        (self.blow, self.action.damage) = (Some(blow), blow.damage.max(0));
        if let Some(Happening::Hit(damage) | Happening::Retaliated(damage)) =
            self.happenings.last_mut()
        {
            *damage = self.action.damage;
        }
    }
}
