//! All that may come of blows and triggers, for both creatures together, with its chances.
//!
//! It is exact for any action, and far slower than `outcomes`, which keeps the two apart.

use std::ops::RangeInclusive;

use bevy::platform::collections::HashMap;

use super::action::{blow_amounts, is_dead};
use super::approach::Approach;
use super::chances::{Chances, Effort, TooMany};
use super::effect_chances::{BlowChances, Boons, EffectChances};
use super::formula::{BlowAmounts, Scope, Whose};
use super::moves::Move;
use super::outcomes::{Attempt, magick_chances};
use super::profile::Profile;
use super::rulebook::Rulebook;
use super::rulebook_moves::drop_guard_early;
use super::stats::Side;
use super::trigger::{DueTrigger, TriggerCue, TriggerId};
use super::vitals::Vitals;

/// What one state costs to find, in plain outcomes.
const COST_OF_A_STATE: usize = 8;
const MAX_STATES: usize = 200_000;

/// The hero and a foe, by [`Side`], with the rules that they fight by.
#[derive(Clone, Copy)]
pub(crate) struct Opponents<'a> {
    pub rulebook: &'a Rulebook,
    pub profiles: [&'a Profile; 2],
}

impl<'a> Opponents<'a> {
    /// `vitals` are by [`Side`].
    pub fn attempt(self, side: Side, id: Move, vitals: [&'a Vitals<i32>; 2]) -> Attempt<'a> {
        let [own, other] = [side, side.other()].map(|side| side as usize);
        Attempt {
            rulebook: self.rulebook,
            side,
            id,
            moves: &self.profiles[own].moves,
            user: vitals[own],
            target: vitals[other],
            traits: [&self.profiles[own].traits, &self.profiles[other].traits],
        }
    }

    pub fn due(self, cue: TriggerCue) -> impl Iterator<Item = DueTrigger> + 'a {
        let lists = self.profiles.map(|profile| &profile.triggers[..]);
        cue.due(&self.rulebook.triggers, lists)
    }

    /// The triggers that an attempt's blows may set off.
    fn set_off_by(self, attempt: &Attempt) -> impl Iterator<Item = DueTrigger> + 'a {
        let count = if attempt.wounds() { usize::MAX } else { 0 };
        self.due(TriggerCue::Blow(attempt.side, 0)).take(count)
    }

    /// Whether an attempt needs a [`BlowExchange`], since its outcomes for the two aren't independent.
    pub fn is_tangled(self, attempt: &Attempt) -> bool {
        let has_blows = self.rulebook.rule(attempt.id).times > 1;
        let sets_off = self.set_off_by(attempt).next().is_some();
        !attempt.is_lost_to_stun() && (has_blows || sets_off || attempt.ties_lives())
    }

    /// Whether a trigger's formulas read one side's life.
    pub fn reads_life(self, due: DueTrigger, side: Side) -> bool {
        let mut formulas = self.rulebook.trigger(due.id).formulas();
        formulas.any(|formula| formula.reads_life(Whose::of(side, due.owner)))
    }
}

/// Both creatures at some moment. Arrays of two are by [`Side`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ExchangeState {
    pub vitals: [Vitals<i32>; 2],
    /// The damage that each has taken, past its guard, if that is counted.
    pub damage_taken: [i32; 2],
    /// What the triggers that are now due read. `None` if none is due here.
    blow: Option<BlowAmounts<i32>>,
}

/// The states that two creatures may be in, as one step after another is taken.
pub(crate) struct BlowExchange<'a> {
    opponents: Opponents<'a>,
    counts_damage: bool,
    /// In the order of their finding, so that every run sums alike.
    pub states: Vec<(ExchangeState, f64)>,
    /// The triggers that have had some chance of firing, each once.
    pub fired: Vec<TriggerId>,
    index_in_states: HashMap<ExchangeState, usize>,
    /// By [`Side`]: how far below and above its start each life could have been, to the same effect.
    slack: [[i64; 2]; 2],
}

impl<'a> BlowExchange<'a> {
    pub fn new(opponents: Opponents<'a>, vitals: [Vitals<i32>; 2], counts_damage: bool) -> Self {
        let start = ExchangeState {
            vitals,
            damage_taken: [0; 2],
            blow: None,
        };
        let slack_of = |vitals: Vitals<i32>| {
            let life = i64::from(vitals.life);
            [life - 1, i64::from(vitals.max_life) - life]
        };
        Self {
            opponents,
            counts_damage,
            states: vec![(start, 1.0)],
            fired: Vec::new(),
            index_in_states: HashMap::new(),
            slack: vitals.map(slack_of),
        }
    }

    /// The lives from which a side's would have changed just as it has from `start`. They are
    /// those at which it meets neither death nor its ceiling, unless a formula reads it.
    pub fn alike_lives(&self, side: Side, start: i32) -> RangeInclusive<i32> {
        match self.slack[side as usize] {
            [below @ (0..), above @ (0..)] => start - below as i32..=start + above as i32,
            _ => start..=start,
        }
    }

    pub fn note_life_read(&mut self, side: Side) {
        self.slack[side as usize] = [0; 2];
    }

    /// Plays an action, as the first step of all.
    pub fn act(&mut self, side: Side, choice: Move, effort: &mut Effort) -> Result<(), TooMany> {
        let opponents = self.opponents;
        let start = self.states[0].0.vitals;
        let attempt = opponents.attempt(side, choice, start.each_ref());
        self.states[0].0.vitals[side as usize] = attempt.begun_user();
        if attempt.is_lost_to_stun() {
            return Ok(());
        }
        for read in Side::BOTH {
            if attempt.reads_life_of(read) {
                self.note_life_read(read);
            }
        }

        let heal = attempt.heal(effort)?;
        let boons = attempt.with_formulas(|formulas| formulas.boons(effort))?;
        self.step(effort, |exchange, state, chance, effort| {
            for (state, user_chance) in exchange.users_after(state, side, &heal, &boons, effort)? {
                exchange.add(state, chance * user_chance, effort)?;
            }
            Ok(())
        })?;

        let blow = attempt.blow(effort)?;
        let magick = magick_chances(opponents.rulebook, attempt.wounds(), attempt.target, effort)?;
        let sets_off = opponents.set_off_by(&attempt).next().is_some();
        for number in 0..opponents.rulebook.rule(choice).times {
            self.step(effort, |exchange, state, chance, effort| {
                if state.vitals.iter().any(|vitals| is_dead(vitals.life)) {
                    return exchange.add(state, chance, effort);
                }
                let landing = Landing {
                    victim: side.other(),
                    blow: &blow,
                    magick: &magick,
                    sets_off,
                };
                exchange.land(state, chance, landing, effort)
            })?;
            if sets_off {
                self.play_triggers(TriggerCue::Blow(side, number), effort)?;
            }
        }
        Ok(())
    }

    /// Plays the `turn` triggers, of which there must be some.
    pub fn close_turn(&mut self, effort: &mut Effort) -> Result<(), TooMany> {
        for (state, _) in &mut self.states {
            drop_guard_early(&mut state.vitals[Side::Hero as usize]);
            state.blow = Some(BlowAmounts::none(0));
        }
        self.play_triggers(TriggerCue::EndOfTurn, effort)
    }

    fn play_triggers(&mut self, cue: TriggerCue, effort: &mut Effort) -> Result<(), TooMany> {
        for due in self.opponents.due(cue) {
            for read in Side::BOTH {
                if self.opponents.reads_life(due, read) {
                    self.note_life_read(read);
                }
            }
            self.step(effort, |exchange, state, chance, effort| match state.blow {
                Some(blow) => exchange.play_trigger(state, chance, (due, blow), effort),
                None => exchange.add(state, chance, effort),
            })?;
        }
        self.step(effort, |exchange, mut state, chance, effort| {
            state.blow = None;
            exchange.add(state, chance, effort)
        })
    }

    fn play_trigger(
        &mut self,
        mut state: ExchangeState,
        chance: f64,
        (due, blow): (DueTrigger, BlowAmounts<i32>),
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        for vitals in &mut state.vitals {
            vitals.life = vitals.life.max(0);
        }
        let Opponents { rulebook, profiles } = self.opponents;
        let rule = rulebook.trigger(due.id);
        let sides = [due.owner, due.owner.other()].map(|side| side as usize);
        let formulas = EffectChances {
            effects: &rule.effects,
            scope: Scope {
                vitals: sides.map(|side| &state.vitals[side]),
                traits: sides.map(|side| &profiles[side].traits[..]),
                check: 0,
                approach: Approach::head_on(0),
                blow,
            },
        };

        let when = formulas.of(&rule.when, 1, effort)?;
        self.add(state, chance * when.chance_that(|value| value == 0), effort)?;
        let chance = chance * when.chance_that(|value| value != 0);
        if chance == 0.0 {
            return Ok(());
        }
        if !self.fired.contains(&due.id) {
            self.fired.push(due.id);
        }

        let heal = formulas.of(&rule.effects.heal, 0, effort)?;
        let boons = formulas.boons(effort)?;
        let wounds = rule.effects.damage.is_some();
        let landing = Landing {
            victim: due.owner.other(),
            blow: &formulas.blow(None, effort)?,
            magick: &magick_chances(rulebook, wounds, &state.vitals[sides[1]], effort)?,
            sets_off: false,
        };
        for (state, user_chance) in self.users_after(state, due.owner, &heal, &boons, effort)? {
            self.land(state, chance * user_chance, landing, effort)?;
        }
        Ok(())
    }

    fn users_after(
        &mut self,
        state: ExchangeState,
        user: Side,
        heal: &Chances,
        boons: &[(Boons, f64)],
        effort: &mut Effort,
    ) -> Result<Vec<(ExchangeState, f64)>, TooMany> {
        let count = heal.len().saturating_mul(boons.len());
        if count > MAX_STATES {
            return Err(TooMany);
        }
        effort.spend(count)?;
        let mut states = Vec::with_capacity(count);
        for &(boons, boons_chance) in boons {
            for (gain, chance) in heal.scaled(boons_chance) {
                let mut state = state;
                boons.apply(&mut state.vitals[user as usize]);
                self.change_life(&mut state, user, gain, 0);
                states.push((state, chance));
            }
        }
        Ok(states)
    }

    fn land(
        &mut self,
        state: ExchangeState,
        chance: f64,
        landing: Landing,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        self.add(state, chance * landing.blow.miss, effort)?;
        let guard = state.vitals[landing.victim as usize].guard;
        for (afflictions, damages) in &landing.blow.hits {
            let mut afflicted = state;
            afflictions.apply(&mut afflicted.vitals[landing.victim as usize]);
            for (damage, chance) in damages.scaled(chance) {
                let amounts = blow_amounts(damage, guard);
                if landing.sets_off {
                    afflicted.blow = Some(amounts);
                }
                for (gain, chance) in landing.magick.scaled(chance) {
                    let mut state = afflicted;
                    self.change_life(&mut state, landing.victim, gain, amounts.dealt);
                    self.add(state, chance, effort)?;
                }
            }
        }
        Ok(())
    }

    /// A gain, up to the ceiling, and then a loss. Nothing tells one life below 1 from another.
    fn change_life(&mut self, state: &mut ExchangeState, side: Side, gain: i32, loss: i32) {
        let vitals = &mut state.vitals[side as usize];
        let ceiling = i64::from(vitals.max_life);
        let healed = i64::from(vitals.life) + i64::from(gain);
        let left = healed.min(ceiling) - i64::from(loss);
        vitals.life = left.max(0) as i32;

        let [below, above] = &mut self.slack[side as usize];
        *below = (*below).min(left - 1);
        *above = (*above).min(ceiling - healed);
        if self.counts_damage {
            let taken = &mut state.damage_taken[side as usize];
            *taken = taken.saturating_add(loss);
        }
    }

    /// Replaces each state by those that `follow` adds for it.
    fn step(
        &mut self,
        effort: &mut Effort,
        mut follow: impl FnMut(&mut Self, ExchangeState, f64, &mut Effort) -> Result<(), TooMany>,
    ) -> Result<(), TooMany> {
        self.index_in_states.clear();
        for (state, chance) in std::mem::take(&mut self.states) {
            follow(self, state, chance, effort)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        state: ExchangeState,
        chance: f64,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        if chance == 0.0 {
            return Ok(());
        }
        effort.spend(COST_OF_A_STATE)?;
        let index = *self
            .index_in_states
            .entry(state)
            .or_insert(self.states.len());
        if index == MAX_STATES {
            return Err(TooMany);
        }
        match self.states.get_mut(index) {
            Some((_, known)) => *known += chance,
            None => self.states.push((state, chance)),
        }
        Ok(())
    }
}

/// A blow, or what a trigger does to the opponent.
#[derive(Clone, Copy)]
struct Landing<'a> {
    victim: Side,
    blow: &'a BlowChances,
    /// The life that the victim gains first.
    magick: &'a Chances,
    /// Whether triggers follow it.
    sets_off: bool,
}
