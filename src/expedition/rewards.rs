//! Which rewards are offered, and what they do to the hero.

use std::sync::Arc;

use super::definition::{Expedition, Gift, MAX_MOVES, Reward};
use super::seed::Draws;
use crate::rules::{Move, Side, Stat, TraitGain};
use crate::scenario::{Creature, ItemId};

/// The kind of gift that each place among the offers prefers.
const OFFER_PLACES: [fn(Gift) -> bool; 3] = [
    |gift| matches!(gift, Gift::Move(_)),
    |gift| matches!(gift, Gift::Upgrade { .. }),
    |gift| matches!(gift, Gift::Item { .. }),
];

impl Expedition {
    /// The hero with a gift, for which it gives up the move `dropped`. `None` if it can't be taken
    /// so, or would leave the hero unfit to fight.
    pub fn rewarded(&self, hero: &Creature, gift: Gift, dropped: Option<Move>) -> Option<Creature> {
        let mut hero = hero.clone();
        let mut moves = hero.profile.moves.to_vec();
        match (gift, dropped) {
            (Gift::Move(gained), None) => moves.push(gained),
            (Gift::Move(to), Some(from)) | (Gift::Upgrade { from, to }, None) => {
                let place = moves.iter().position(|&held| held == from)?;
                moves[place] = to;
            }
            (Gift::Item { item, max_life }, None) => self.use_item(&mut hero, item, max_life),
            (Gift::Upgrade { .. } | Gift::Item { .. }, Some(_)) => return None,
        }
        Arc::make_mut(&mut hero.profile).moves = moves.into();
        self.is_fit_to_fight(&hero).then_some(hero)
    }

    /// Each way to take a gift: without giving up a move, or else by giving up this one.
    pub fn ways_to_take(&self, hero: &Creature, gift: Gift) -> Vec<Option<Move>> {
        if self.rewarded(hero, gift, None).is_some() {
            return vec![None];
        }
        let ways = hero.profile.moves.iter().copied().map(Some);
        ways.filter(|&dropped| self.rewarded(hero, gift, dropped).is_some())
            .collect()
    }

    fn use_item(&self, hero: &mut Creature, item: ItemId, added_max_life: i32) {
        let item = self.library.catalogue.item(item);
        let profile = Arc::make_mut(&mut hero.profile);
        let max_life = profile.max_life.saturating_add(added_max_life);
        profile.max_life = max_life.min(*Stat::Life.limits().end());

        hero.stats = hero.stats.boosted(item.bonus);
        hero.stats.life = hero.stats.life.min(profile.max_life);
        profile.triggers.add(&item.triggers);
        for &(index, added) in &item.traits {
            let number = &mut profile.traits[index].number;
            *number = TraitGain::NONE.then(added).applied_to(*number);
        }
    }

    fn is_fit_to_fight(&self, hero: &Creature) -> bool {
        let profile = &hero.profile;
        let moves = &profile.moves;
        let rulebook = self.library.rulebook();
        let has_a_free_move = moves.iter().any(|&held| rulebook.is_free(held));
        let holds_one_twice = (0..moves.len()).any(|place| moves[..place].contains(&moves[place]));
        let stats_check = profile.check(&hero.stats, profile.max_life, Side::Hero);
        moves.len() <= MAX_MOVES && has_a_free_move && !holds_one_twice && stats_check.is_ok()
    }

    /// Up to three rewards, by their indices: each of another kind where there is one, and rare
    /// wherever it may be.
    pub(super) fn offers(
        &self,
        hero: &Creature,
        may_be_rare: bool,
        draws: &mut Draws,
    ) -> Vec<usize> {
        let is_available = |index: &usize| {
            let reward = &self.rewards[*index];
            (may_be_rare || !reward.is_rare) && self.suits(reward, hero)
        };
        let mut available: Vec<usize> = (0..self.rewards.len()).filter(is_available).collect();

        let mut offers = Vec::new();
        for is_preferred in OFFER_PLACES {
            // The kind counts for more than rarity.
            let fitness = |index: &usize| {
                let reward = &self.rewards[*index];
                (is_preferred(reward.gift), reward.is_rare)
            };
            let Some(best_fitness) = available.iter().map(fitness).max() else {
                break;
            };
            let mut fittest = available.clone();
            fittest.retain(|index| fitness(index) == best_fitness);

            let offer = draws.take(&mut fittest).expect("the best is among them");
            available.retain(|&index| index != offer);
            offers.push(offer);
        }
        offers
    }

    fn suits(&self, reward: &Reward, hero: &Creature) -> bool {
        let holds = |hero_move: Move| hero.profile.moves.contains(&hero_move);
        let holds_upgrade_of = |plain: Move| {
            self.rewards.iter().any(|other| match other.gift {
                Gift::Upgrade { from, to } => from == plain && holds(to),
                Gift::Move(_) | Gift::Item { .. } => false,
            })
        };
        let meets_needs = reward.needs.is_empty() || reward.needs.iter().copied().any(holds);
        let is_known = match reward.gift {
            Gift::Move(gained) => holds(gained) || holds_upgrade_of(gained),
            Gift::Upgrade { .. } | Gift::Item { .. } => false,
        };
        meets_needs && !is_known && !self.ways_to_take(hero, reward.gift).is_empty()
    }
}
