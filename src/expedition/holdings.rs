//! What the hero carries from stop to stop, and what an offer does to it.

use super::definition::{Build, Expedition, Gift, Reward, Terms};
use super::offers::Offer;
use super::rewards::change_max_life;
use crate::rules::Move;
use crate::scenario::Creature;

#[derive(Clone)]
pub(crate) struct Holdings {
    pub hero: Creature,
    pub coins: i32,
    /// The indices of the rewards taken, even those that were given up since.
    pub taken: Vec<usize>,
}

/// Why an offer can't be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Sold,
    TooFewCoins,
    TooLittleLife,
    /// It gives only life, which is full.
    LifeIsFull,
    /// The hero has changed since it was offered.
    NoLongerFits,
}

impl Holdings {
    /// Each way to take an offer: without giving up a move, or else by giving up this one.
    pub fn ways_to_take(
        &self,
        expedition: &Expedition,
        offer: &Offer,
    ) -> Result<Vec<Option<Move>>, Obstacle> {
        let paid = self.on_terms_of(offer)?;
        let Some(reward) = offer.reward else {
            return Ok(vec![None]);
        };
        let ways = expedition.ways_to_take(&paid.hero, expedition.rewards[reward].gift);
        if ways.is_empty() {
            return Err(Obstacle::NoLongerFits);
        }
        Ok(ways)
    }

    /// `None` unless giving up `dropped` is one of the ways to take it.
    pub fn after(
        &self,
        expedition: &Expedition,
        offer: &Offer,
        dropped: Option<Move>,
    ) -> Option<Self> {
        let mut after = self.on_terms_of(offer).ok()?;
        let Some(reward) = offer.reward else {
            return dropped.is_none().then_some(after);
        };
        after.hero = expedition.rewarded(&after.hero, expedition.rewards[reward].gift, dropped)?;
        after.taken.push(reward);
        Some(after)
    }

    fn on_terms_of(&self, offer: &Offer) -> Result<Self, Obstacle> {
        let Terms {
            life,
            max_life,
            coins,
        } = offer.terms;
        if offer.is_sold {
            return Err(Obstacle::Sold);
        }
        let gives_only_life = life > 0 && offer.reward.is_none() && max_life <= 0 && coins <= 0;
        if gives_only_life && self.hero.stats.life == self.hero.profile.max_life {
            return Err(Obstacle::LifeIsFull);
        }

        let mut after = self.clone();
        after.coins = self.coins.saturating_add(coins);
        if after.coins < 0 {
            return Err(Obstacle::TooFewCoins);
        }
        let hero = &mut after.hero;
        change_max_life(hero, max_life).ok_or(Obstacle::TooLittleLife)?;
        hero.stats.life = hero
            .stats
            .life
            .saturating_add(life)
            .min(hero.profile.max_life);
        if hero.stats.life < 1 {
            return Err(Obstacle::TooLittleLife);
        }
        Ok(after)
    }

    /// The rewards taken, less the moves that have been given up since.
    pub fn kept<'a>(
        &'a self,
        expedition: &'a Expedition,
    ) -> impl DoubleEndedIterator<Item = &'a Reward> {
        let is_held = |gained: Move| {
            let mut held = self.hero.profile.moves.iter();
            held.any(|&held| {
                expedition.plainest_form_of(held) == expedition.plainest_form_of(gained)
            })
        };
        let taken = self.taken.iter().map(|&index| &expedition.rewards[index]);
        taken.filter(move |reward| reward.gift.gained_move().is_none_or(is_held))
    }

    /// The index of the build that most of the rewards kept serve. Of equals, the one last added to.
    pub(super) fn leading_build(&self, expedition: &Expedition) -> Option<usize> {
        let served: Vec<usize> = self
            .kept(expedition)
            .flat_map(|reward| reward.builds.clone())
            .collect();
        let count_of = |build: &usize| served.iter().filter(|&other| other == build).count();
        served.iter().copied().max_by_key(count_of)
    }

    pub fn build<'a>(&self, expedition: &'a Expedition) -> Option<&'a Build> {
        Some(&expedition.builds[self.leading_build(expedition)?])
    }

    /// The names of the items and moves held that serve a build of this reward's, the items first.
    pub fn partners_of(&self, expedition: &Expedition, reward: &Reward) -> Vec<String> {
        let shares_build = |other: &Reward| {
            other
                .builds
                .iter()
                .any(|build| reward.builds.contains(build))
        };
        let family_of =
            |reward: &Reward| Some(expedition.plainest_form_of(reward.gift.gained_move()?));

        let mut names = Vec::new();
        let others = self
            .kept(expedition)
            .filter(|other| other.key != reward.key);
        for item in others.rev() {
            if matches!(item.gift, Gift::Item { .. })
                && shares_build(item)
                && !names.contains(&item.name)
            {
                names.push(item.name.clone());
            }
        }
        for &held in self.hero.profile.moves.iter() {
            let family = Some(expedition.plainest_form_of(held));
            let mut teachers = expedition
                .rewards
                .iter()
                .filter(|other| family_of(other) == family);
            if family != family_of(reward) && teachers.any(shares_build) {
                names.push(expedition.library.rulebook().rule(held).name.clone());
            }
        }
        names
    }
}
