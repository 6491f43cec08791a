//! What rewards do to the hero, and the fight that it then has.

use std::sync::Arc;

use super::seed::Draws;
use super::{Expedition, Gift, Reward};
use crate::rules::{Move, Stat, TraitGain};
use crate::scenario::{Creature, Entry, FormulaText, Key, Overrides, Scenario};

pub(crate) const MAX_MOVES: usize = 6;
const OFFERS: usize = 3;

impl Expedition {
    /// The hero with a reward, in place of a move if it says so. `None` if it would then have too many
    /// moves, or be unfit to fight.
    pub fn rewarded(&self, hero: &Creature, gift: Gift, dropped: Option<Move>) -> Option<Creature> {
        let mut hero = hero.clone();
        let profile = Arc::make_mut(&mut hero.profile);
        let mut moves = profile.moves.to_vec();
        match (gift, dropped) {
            (Gift::Move(id), None) => moves.push(id),
            (Gift::Move(to), Some(from)) | (Gift::Upgrade { from, to }, None) => {
                *moves.iter_mut().find(|held| **held == from)? = to;
            }
            (Gift::Item { item, max_life }, None) => {
                let item = self.library.catalogue.item(item);
                profile.max_life = profile
                    .max_life
                    .saturating_add(max_life)
                    .min(*Stat::Life.limits().end());
                hero.stats = hero.stats.boosted(item.bonus);
                hero.stats.life = hero.stats.life.min(profile.max_life);
                for &(index, added) in &item.traits {
                    profile.traits[index].number = TraitGain::NONE
                        .then(added)
                        .applied_to(profile.traits[index].number);
                }
            }
            _ => return None,
        }
        let is_fit = moves.len() <= MAX_MOVES
            && moves.iter().any(|&id| self.library.rulebook().is_free(id))
            && moves
                .iter()
                .enumerate()
                .all(|(place, id)| !moves[..place].contains(id));
        profile.moves = moves.into();
        (is_fit
            && profile
                .check(&hero.stats, profile.max_life, crate::rules::Side::Hero)
                .is_ok())
        .then_some(hero)
    }

    /// Each way to take a reward: without giving up a move, or else by giving up this one.
    pub fn ways_to_take(&self, hero: &Creature, gift: Gift) -> Vec<Option<Move>> {
        if self.rewarded(hero, gift, None).is_some() {
            return vec![None];
        }
        let ways = hero.profile.moves.iter().map(|&id| Some(id));
        ways.filter(|&dropped| self.rewarded(hero, gift, dropped).is_some())
            .collect()
    }

    fn suits(&self, reward: &Reward, hero: &Creature) -> bool {
        let holds = |id: &Move| hero.profile.moves.contains(id);
        let holds_better = |id| {
            self.rewards
                .iter()
                .any(|other| matches!(other.gift, Gift::Upgrade { from, to } if from == id && holds(&to)))
        };
        (reward.needs.is_empty() || reward.needs.iter().any(holds))
            && !matches!(reward.gift, Gift::Move(id) if holds(&id) || holds_better(id))
            && !self.ways_to_take(hero, reward.gift).is_empty()
    }

    /// Up to three rewards, each of another kind where there is one. Better loot is rare where it can be.
    pub(super) fn offers(&self, hero: &Creature, is_better: bool, draws: &mut Draws) -> Vec<usize> {
        let is_due = |reward: &Reward| (is_better || !reward.is_rare) && self.suits(reward, hero);
        let mut left: Vec<usize> = (0..self.rewards.len())
            .filter(|&index| is_due(&self.rewards[index]))
            .collect();
        let kind = |gift| match gift {
            Gift::Move(_) => 0,
            Gift::Upgrade { .. } => 1,
            Gift::Item { .. } => 2,
        };
        let offer = |slot| {
            let fit = |&index: &usize| {
                (
                    kind(self.rewards[index].gift) == slot,
                    self.rewards[index].is_rare,
                )
            };
            let best = left.iter().map(fit).max()?;
            let taken = draws.take(
                &mut left
                    .iter()
                    .copied()
                    .filter(|index| fit(index) == best)
                    .collect(),
            )?;
            left.retain(|&index| index != taken);
            Some(taken)
        };
        (0..OFFERS).filter_map(offer).collect()
    }

    /// A scenario that stands alone, as a save needs.
    pub(super) fn fight(&self, hero: &Creature, foe: &Creature, name: &str) -> Scenario {
        let (mut blueprint, catalogue) = (self.library.blueprint.clone(), &self.library.catalogue);
        let key = |creature: &Creature| Key::new(&catalogue.template(creature.template).key);
        // The foe is given whole, since it may inherit from the hero's creature.
        blueprint.array = vec![Entry {
            creature: key(foe),
            count: 1,
            overrides: self.in_full(foe),
        }];
        blueprint.creatures[hero.template.0 as usize].overrides = self.in_full(hero);
        (blueprint.hero, blueprint.name, blueprint.story) = (key(hero), name.into(), None);
        Scenario::from_blueprint(blueprint).expect("both creatures are fit to fight")
    }

    fn in_full(&self, creature: &Creature) -> Overrides {
        let (rulebook, mut all) = (self.library.rulebook(), Overrides::default());
        Stat::ALL
            .into_iter()
            .for_each(|stat| all.set(stat, creature.stats[stat]));
        (all.name, all.max_life) = (
            Some(creature.name.to_string()),
            Some(creature.profile.max_life),
        );
        all.moves = Some(
            creature
                .profile
                .moves
                .iter()
                .map(|&id| Key::new(&rulebook.rule(id).key))
                .collect(),
        );
        // Loot comes as a reward.
        all.cargo = Some(Vec::new());
        for (key, value) in rulebook.traits.iter().zip(&creature.profile.traits) {
            all.set_trait(Key::new(key), FormulaText::new(value));
        }
        all
    }
}
