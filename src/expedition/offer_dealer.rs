//! Draws what a win, a rest, a shop or an event offers.
//!
//! A stored run holds only the place of what it took, so the order of the draws here must never change.

use super::definition::{Expedition, Gift, MapEvent, OfferKind, Prize, Reward, Twist, percent_of};
use super::draws::{DrawPurpose, Draws};
use super::holdings::Holdings;
use super::offers::Offer;
use super::seed::ShareCode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rarity {
    Common,
    Any,
    /// Wherever one of the right kind is left.
    Rare,
}

/// Draws the offers of one stop, none of them twice.
pub(super) struct OfferDealer<'a> {
    expedition: &'a Expedition,
    twists: &'a [Twist],
    leading_build: Option<usize>,
    /// The indices of the rewards that suit the hero, and are yet to be offered.
    available: Vec<usize>,
    draws: Draws,
}

impl<'a> OfferDealer<'a> {
    /// `stop` counts from 1.
    pub fn new(
        expedition: &'a Expedition,
        code: ShareCode,
        stop: usize,
        holdings: &Holdings,
    ) -> Self {
        let hero = &holdings.hero;
        let is_available = |index: &usize| {
            let reward = &expedition.rewards[*index];
            let is_wasted = reward.is_supply
                && expedition.rewarded(hero, reward.gift, None).as_ref() == Some(hero);
            expedition.is_unlocked(reward.unlock, code)
                && !is_wasted
                && expedition.suits(reward, hero)
        };
        Self {
            expedition,
            twists: expedition.twists_at(code.rank),
            leading_build: holdings.leading_build(expedition),
            available: (0..expedition.rewards.len()).filter(is_available).collect(),
            draws: Draws::new(code.seed, DrawPurpose::Rewards, stop),
        }
    }

    pub fn loot(mut self, rarity: Rarity) -> Vec<Offer> {
        let fewer: usize = self.twists.iter().map(|twist| twist.fewer_offers).sum();
        let kinds = &self.expedition.loot;
        let kinds = &kinds[..kinds.len().saturating_sub(fewer)];
        let rewards = kinds.iter().filter_map(|&kind| self.draw(kind, rarity));
        rewards.map(Offer::of).collect()
    }

    pub fn stock(mut self) -> Vec<Offer> {
        let markup: i32 = self.twists.iter().map(|twist| twist.prices).sum();
        let mut offers = Vec::new();
        for &kind in &self.expedition.stock {
            if let Some(reward) = self.draw(kind, Rarity::Any) {
                let mut offer = Offer::of(reward);
                offer.terms.coins =
                    -percent_of(self.expedition.rewards[reward].price, 100 + markup);
                offers.push(offer);
            }
        }
        offers
    }

    /// Sleep, if there is any life to gain, and then upgrades.
    pub fn rest(mut self, gain: i32) -> Vec<Offer> {
        let mut offers = Vec::new();
        if gain > 0 {
            let mut sleep = Offer::default();
            sleep.terms.life = gain;
            offers.push(sleep);
        }

        let rewards = &self.expedition.rewards;
        self.available
            .retain(|&index| matches!(rewards[index].gift, Gift::Upgrade { .. }));
        for _ in 0..self.expedition.rest_upgrades {
            offers.extend(self.draw(OfferKind::Upgrade, Rarity::Any).map(Offer::of));
        }
        offers
    }

    /// A choice whose prize doesn't suit the hero is left out.
    pub fn event(mut self, event: &MapEvent) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (place, choice) in event.choices.iter().enumerate() {
            let reward = choice.prize.and_then(|prize| self.draw_prize(prize));
            if reward.is_some() || choice.prize.is_none() {
                offers.push(Offer {
                    reward,
                    terms: choice.terms,
                    choice: Some(place),
                    is_sold: false,
                });
            }
        }
        offers
    }

    fn draw_prize(&mut self, prize: Prize) -> Option<usize> {
        match prize {
            Prize::Reward(reward) => {
                let place = self.available.iter().position(|&index| index == reward)?;
                Some(self.available.remove(place))
            }
            Prize::Drawn {
                kind,
                is_rare: true,
            } => self.draw(kind, Rarity::Rare),
            Prize::Drawn {
                kind,
                is_rare: false,
            } => self.draw(kind, Rarity::Common),
        }
    }

    /// One of this kind or, where that has run out, of another.
    fn draw(&mut self, kind: OfferKind, rarity: Rarity) -> Option<usize> {
        let rewards = &self.expedition.rewards;
        let mut fittest = self.available.clone();
        fittest.retain(|&index| rarity != Rarity::Common || !rewards[index].is_rare);
        fittest.retain(|&index| kind == OfferKind::Supply || !rewards[index].is_supply);

        // The kind counts for more than rarity.
        let fitness = |index: &usize| {
            let reward = &rewards[*index];
            (
                self.is_of_kind(reward, kind),
                rarity == Rarity::Rare && reward.is_rare,
            )
        };
        let best_fitness = fittest.iter().map(fitness).max()?;
        fittest.retain(|index| fitness(index) == best_fitness);

        let drawn = self.draws.take(&mut fittest)?;
        self.available.retain(|&index| index != drawn);
        Some(drawn)
    }

    fn is_of_kind(&self, reward: &Reward, kind: OfferKind) -> bool {
        match kind {
            OfferKind::Move => matches!(reward.gift, Gift::Move(_)),
            OfferKind::Upgrade => matches!(reward.gift, Gift::Upgrade { .. }),
            OfferKind::Item => matches!(reward.gift, Gift::Item { .. }),
            OfferKind::Supply => reward.is_supply,
            OfferKind::Match => self
                .leading_build
                .is_some_and(|build| reward.builds.contains(&build)),
        }
    }
}
