//! What a reward does to the hero, and whom it suits.

use std::sync::Arc;

use super::definition::{Expedition, Gift, MAX_MOVES, Reward};
use crate::rules::{Move, Side, Stat, TraitGain};
use crate::scenario::{Creature, ItemId};

impl Expedition {
    /// The hero with a gift, for which it gives up the move `dropped`. `None` if it can't be taken
    /// so, or would leave the hero unfit to fight.
    pub(super) fn rewarded(
        &self,
        hero: &Creature,
        gift: Gift,
        dropped: Option<Move>,
    ) -> Option<Creature> {
        let mut hero = hero.clone();
        let mut moves = hero.profile.moves.to_vec();
        match (gift, dropped) {
            (Gift::Move(gained), None) => moves.push(gained),
            (Gift::Move(to), Some(from)) | (Gift::Upgrade { from, to }, None) => {
                let place = moves.iter().position(|&held| held == from)?;
                moves[place] = to;
            }
            (Gift::Item { item, max_life }, None) => self.use_item(&mut hero, item, max_life)?,
            (Gift::Upgrade { .. } | Gift::Item { .. }, Some(_)) => return None,
        }
        Arc::make_mut(&mut hero.profile).moves = moves.into();
        self.is_fit_to_fight(&hero).then_some(hero)
    }

    /// Each way to take a gift: without giving up a move, or else by giving up this one.
    pub(super) fn ways_to_take(&self, hero: &Creature, gift: Gift) -> Vec<Option<Move>> {
        if self.rewarded(hero, gift, None).is_some() {
            return vec![None];
        }
        let ways = hero.profile.moves.iter().copied().map(Some);
        ways.filter(|&dropped| self.rewarded(hero, gift, dropped).is_some())
            .collect()
    }

    /// `None` if the hero has all of its triggers already, or no room for them, or can't spare the life.
    fn use_item(&self, hero: &mut Creature, item: ItemId, added_max_life: i32) -> Option<()> {
        let item = self.library.catalogue.item(item);
        change_max_life(hero, added_max_life)?;
        let profile = Arc::make_mut(&mut hero.profile);
        hero.stats = hero.stats.boosted(item.bonus);
        hero.stats.life = hero.stats.life.min(profile.max_life);

        let had = profile.triggers;
        profile.triggers.add(&item.triggers);
        let has_room = item.triggers.iter().all(|id| profile.triggers.contains(id));
        if !has_room || (!item.triggers.is_empty() && profile.triggers == had) {
            return None;
        }
        for &(index, added) in &item.traits {
            let number = &mut profile.traits[index].number;
            *number = TraitGain::NONE.then(added).applied_to(*number);
        }
        Some(())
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

    pub(super) fn suits(&self, reward: &Reward, hero: &Creature) -> bool {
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

/// `None` if that would leave it no life.
pub(super) fn change_max_life(hero: &mut Creature, added: i32) -> Option<()> {
    let max_life = hero.profile.max_life.saturating_add(added);
    if max_life < 1 {
        return None;
    }
    Arc::make_mut(&mut hero.profile).max_life = max_life.min(*Stat::Life.limits().end());
    hero.stats.life = hero.stats.life.min(max_life);
    Some(())
}
