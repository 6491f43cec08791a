//! Which position follows which, once the dice have fallen.

use std::sync::Arc;

use super::position::{FightPosition, PositionPhase};
use crate::rules::exchange::{BlowExchange, Opponents};
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::formula::Whose;
use crate::rules::intent::NO_INTENT;
use crate::rules::rulebook_moves::cool;
use crate::rules::turn::Cause;
use crate::rules::{Effort, Move, Rulebook, Side, TooMany, TriggerCue, Vitals};
use crate::scenario::{Encounter, Lineup, State};

pub(super) struct FightCourse {
    rulebook: Arc<Rulebook>,
    pub encounters: Vec<Encounter>,
    foe_count: usize,
}

impl FightCourse {
    /// It can leave any position of the first `stages`.
    pub fn new(lineup: &Lineup, stages: usize) -> Self {
        Self {
            rulebook: lineup.rulebook.clone(),
            encounters: lineup.encounters().take(stages.saturating_add(1)).collect(),
            foe_count: lineup.len(),
        }
    }

    pub fn opponents(&self, stage: usize) -> Opponents<'_> {
        self.encounters[stage].opponents(&self.rulebook)
    }

    pub fn start(&self, state: &State) -> FightPosition {
        let phase = PositionPhase::after(Cause::Close);
        self.past_idle_phases(FightPosition::at(phase, 0, state))
    }

    /// Who acts at a position, and with which move. Only the hero's is chosen.
    pub fn action_at(&self, from: &FightPosition, hero_choice: Move) -> Option<(Side, Move)> {
        match from.phase {
            PositionPhase::HeroActs => Some((Side::Hero, hero_choice)),
            PositionPhase::HeroOpens(choice) => Some((Side::Hero, choice)),
            PositionPhase::FoeActs => {
                let foe = &self.encounters[from.stage].foe_group.foe.profile;
                Some((Side::Array, foe.next_move(from.pattern_place, &from.foe)))
            }
            _ => None,
        }
    }

    /// Whether a position needs an [`BlowExchange`].
    pub fn is_tangled(&self, from: &FightPosition, hero_choice: Move) -> bool {
        let Some((side, choice)) = self.action_at(from, hero_choice) else {
            return matches!(
                from.phase,
                PositionPhase::FoePicks(_) | PositionPhase::Close
            );
        };
        let opponents = self.opponents(from.stage);
        opponents.is_tangled(&opponents.attempt(side, choice, [&from.hero, &from.foe]))
    }

    /// All that may come of a position that is tangled, at one life of the hero.
    pub fn exchange(
        &self,
        from: &FightPosition,
        hero_choice: Move,
        life: i32,
        counts_damage: bool,
        effort: &mut Effort,
    ) -> Result<BlowExchange<'_>, TooMany> {
        let mut hero = Vitals { life, ..from.hero };
        if from.phase == PositionPhase::Close {
            cool(&mut hero);
        }
        let mut exchange =
            BlowExchange::new(self.opponents(from.stage), [hero, from.foe], counts_damage);
        match self.action_at(from, hero_choice) {
            Some((side, choice)) => exchange.act(side, choice, effort)?,
            None if from.phase == PositionPhase::Close => exchange.close_turn(effort)?,
            None => self.pick(from.stage, &mut exchange),
        }
        effort.spend(exchange.states.len())?;
        Ok(exchange)
    }

    fn pick(&self, stage: usize, exchange: &mut BlowExchange) {
        let encounter = &self.encounters[stage];
        let fresh_foe = &encounter.foe_group.foe;
        let strategy = fresh_foe.profile.strategy.as_ref();
        let strategy = strategy.expect("a foe without one has no such phase");
        for side in Side::BOTH {
            if strategy.reads_life(Whose::of(side, Side::Array)) {
                exchange.note_life_read(side);
            }
        }

        let (start, _) = exchange.states[0];
        let [hero, foe] = &start.vitals;
        let intents = strategy.chances(&FoeView {
            vitals: [foe, hero],
            start_lives: [fresh_foe.start_life, encounter.hero.start_life],
            distance: 1,
        });
        let picked = intents.iter().map(|(intent, chance)| {
            let mut state = start;
            state.vitals[Side::Array as usize].counters.intent = intent;
            (state, chance)
        });
        exchange.states = picked.collect();
    }

    /// The part of a turn that is settled once a position has been played.
    pub fn cause_at(&self, from: &FightPosition, hero_choice: Move) -> Cause {
        let Some((side, choice)) = self.action_at(from, hero_choice) else {
            return match from.phase {
                PositionPhase::FoePicks(PickTime::BeforeItActs) => Cause::Hit,
                _ => Cause::Close,
            };
        };
        let opponents = self.opponents(from.stage);
        let attempt = opponents.attempt(side, choice, [&from.hero, &from.foe]);
        match side {
            Side::Hero if attempt.is_quick() => Cause::Close,
            Side::Hero => Cause::Hit,
            Side::Array => Cause::Answer,
        }
    }

    /// `foe` is `None` if it has died, and the result is `None` if that wins the fight.
    pub fn settle(
        &self,
        from: &FightPosition,
        settled: Cause,
        hero: Vitals<i32>,
        foe: Option<Vitals<i32>>,
    ) -> Option<FightPosition> {
        let fresh_foe = &self.encounters[from.stage].foe_group.foe;
        let mut next = FightPosition { hero, ..*from };
        match foe {
            Some(foe) => {
                next.phase = PositionPhase::after(settled);
                next.foe = foe;
                if from.phase == PositionPhase::FoeActs {
                    let mut place = from.pattern_place as i32;
                    fresh_foe.profile.use_up_intent(&mut place, &mut next.foe);
                    next.pattern_place = place as usize;
                }
            }
            None if from.stage + 1 == self.foe_count => return None,
            None => {
                next.phase = PositionPhase::Loot(settled);
                // All dead foes are alike.
                next.foe = fresh_foe.vitals;
                next.pattern_place = 0;
            }
        }
        Some(self.past_idle_phases(next))
    }

    pub fn with_next_foe(
        &self,
        from: &FightPosition,
        settled: Cause,
        hero: Vitals<i32>,
    ) -> FightPosition {
        let stage = from.stage + 1;
        let foe = &self.encounters[stage].foe_group.foe;
        self.past_idle_phases(FightPosition {
            stage,
            phase: PositionPhase::after(settled),
            hero,
            foe: foe.vitals,
            pattern_place: foe.place,
        })
    }

    /// Goes on to the first phase in which something may happen.
    fn past_idle_phases(&self, mut position: FightPosition) -> FightPosition {
        let opponents = self.opponents(position.stage);
        let has_strategy = opponents.profiles[Side::Array as usize].strategy.is_some();
        let must_pick = has_strategy && position.foe.counters.intent == NO_INTENT;
        loop {
            position.phase = match position.phase {
                PositionPhase::FoePicks(PickTime::BeforeItActs) if !must_pick => {
                    PositionPhase::FoeActs
                }
                PositionPhase::FoePicks(_) if !must_pick => PositionPhase::HeroActs,
                PositionPhase::FoePoison if position.foe.poison == 0 => PositionPhase::HeroPoison,
                PositionPhase::HeroPoison if position.hero.poison == 0 => PositionPhase::Close,
                PositionPhase::Close if opponents.due(TriggerCue::EndOfTurn).next().is_none() => {
                    cool(&mut position.hero);
                    PositionPhase::after(Cause::Close)
                }
                _ => return position.normalised(),
            };
        }
    }
}

/// Whether anything that either creature does depends on one side's life, other than by adding to it.
pub(super) fn is_life_read(encounter: &Encounter, rulebook: &Rulebook, whose_life: Side) -> bool {
    let profiles = encounter.opponents(rulebook).profiles;
    Side::BOTH.into_iter().any(|side| {
        let profile = profiles[side as usize];
        let whose = Whose::of(whose_life, side);
        let mut moves = profile.all_moves();
        let triggers = profile.triggers.iter();
        let mut formulas = triggers.flat_map(|&id| rulebook.trigger(id).formulas());
        moves.any(|choice| {
            encounter
                .opening(rulebook, side, choice)
                .reads_life_of(whose_life)
        }) || formulas.any(|formula| formula.reads_life(whose))
            || profile
                .strategy
                .iter()
                .any(|strategy| strategy.reads_life(whose))
    })
}
