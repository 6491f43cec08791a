//! Shops, events, rests, ranks and luck, on a map of one stop to a fork.

use std::sync::Arc;

use bevy::prelude::World;

use super::take_step;
use crate::expedition::{Expedition, ExpeditionRun, Luck, Obstacle, Offer, RunPhase, ShareCode};

const FAIR: &str = r#"
rules.magick = false
rest = 50
rest_upgrades = 2
loot = ["match", "item"]
shop = ["item", "item", "supply"]
coins = { start = 50, foe = 7 }
builds = { thorns = {}, blades = {} }

[moves]
jab = { damage = 5 }
slam = { damage = 10 }
nip = { damage = "4 + strength" }

[triggers]
prick = { on = "hurt", damage = 1 }
sting = { on = "hurt", poison = 1 }
cut = { on = "hit", damage = 1 }

[creatures]
Page = { life = 20, moves = ["jab"] }
Gnat = { life = 10, strength = 0, moves = ["nip"] }

[items]
Pin = { triggers = ["prick"] }
Burr = { triggers = ["sting"] }
Blade = { triggers = ["cut"] }
Bun = { life = 3 }

[rewards]
slam = { move = "slam", replaces = "jab" }
pin = { item = "Pin", price = 30, builds = ["thorns"] }
burr = { item = "Burr", price = 30, builds = ["thorns"], max_life = -2 }
blade = { item = "Blade", builds = ["blades"], unlock = 3 }
bun = { item = "Bun", price = 5, supply = true }

[events.well]
choices = [
  { text = "Dive", life = -20, coins = 9 },
  { text = "Wish", coins = -50, max_life = -5, reward = "pin" },
  { text = "Drink", life = 5 },
]

[kits.page]
hero = "Page"

[[ranks]]
text = "Tough foes."
life = 50
strength = 1
triggers = ["prick"]

[[ranks]]
text = "Hard times."
prices = 50
rest = -25
max_life = -4
fewer_offers = 1

[[regions]]
name = "The Fair"
foes = ["Gnat"]
bosses = ["Gnat"]
events = ["well"]
layout = [STOPS, ["boss"]]
"#;

pub(super) fn fair(stops: &[&str]) -> Arc<Expedition> {
    let forks: Vec<String> = stops.iter().map(|stop| format!("['{stop}']")).collect();
    Arc::new(Expedition::from_toml(&FAIR.replace("STOPS", &forks.join(", "))).unwrap())
}

/// At the first of these stops, with the blade locked.
fn at(stops: &[&str], rank: usize) -> ExpeditionRun {
    let mut run = ExpeditionRun::new(
        fair(stops),
        ShareCode {
            seed: 1,
            rank,
            locked: 1,
        },
        0,
    );
    run.go(0).unwrap();
    run
}

fn finish_fight(run: &mut ExpeditionRun) {
    let mut world = World::new();
    while matches!(run.phase(), RunPhase::Fight(..)) {
        take_step(run, &mut world);
    }
}

fn offers(run: &ExpeditionRun) -> Vec<Offer> {
    match run.phase() {
        RunPhase::Offers(_, offers) => offers.clone(),
        _ => Vec::new(),
    }
}

fn keys_offered(run: &ExpeditionRun) -> Vec<&str> {
    let rewards = offers(run).into_iter().filter_map(|offer| offer.reward);
    rewards
        .map(|reward| run.expedition.rewards[reward].key.as_str())
        .collect()
}

fn obstacles(run: &ExpeditionRun) -> Vec<Option<Obstacle>> {
    let obstacle = |offer| run.holdings().ways_to_take(&run.expedition, offer).err();
    offers(run).iter().map(obstacle).collect()
}

#[test]
fn a_shop_sells_each_thing_once_while_the_coins_last_and_nothing_useless() {
    let mut run = at(&["shop"], 0);
    assert!(!keys_offered(&run).contains(&"bun"), "life is full");
    run.take(0, None).unwrap();
    assert_eq!(run.holdings().coins, 20);
    assert_eq!(
        obstacles(&run)[..2],
        [Some(Obstacle::Sold), Some(Obstacle::TooFewCoins)]
    );
    assert!(run.take(0, None).is_err() && run.take(1, None).is_err());
    run.pass().unwrap();
    assert!(matches!(run.phase(), RunPhase::Fork));
}

#[test]
fn an_event_takes_its_price_and_never_kills() {
    let mut run = at(&["event"], 0);
    assert_eq!(
        obstacles(&run),
        [
            Some(Obstacle::TooLittleLife),
            None,
            Some(Obstacle::LifeIsFull)
        ]
    );
    run.take(1, None).unwrap();
    let hero = run.hero();
    assert_eq!(
        (hero.stats.life, hero.profile.max_life, run.holdings().coins),
        (15, 15, 0)
    );
    assert_eq!(hero.profile.triggers.len(), 1);
    assert!(matches!(run.phase(), RunPhase::Fork));
}

#[test]
fn a_rest_offers_sleep_only_to_the_hurt_and_gives_one_thing() {
    assert_eq!(offers(&at(&["rest"], 0)).len(), 1);

    let mut run = at(&["foe", "rest"], 0);
    finish_fight(&mut run);
    assert_eq!((run.hero().stats.life, run.holdings().coins), (16, 57));
    run.pass().unwrap();
    run.go(0).unwrap();
    assert_eq!(keys_offered(&run), ["slam"]);
    run.take(0, None).unwrap();
    assert_eq!(run.lives(), [20, 16, 20]);
    assert!(run.take(1, None).is_err());
}

#[test]
fn loot_matches_the_build_and_never_repeats_a_trigger() {
    for seed in 0..20 {
        let mut run = ExpeditionRun::new(fair(&["event", "foe"]), ShareCode::plain(seed), 0);
        run.go(0).unwrap();
        run.take(1, None).unwrap();
        run.go(0).unwrap();
        finish_fight(&mut run);
        assert_eq!(keys_offered(&run), ["burr", "blade"]);

        let burr = &run.expedition.rewards[offers(&run)[0].reward.unwrap()];
        assert_eq!(run.holdings().partners_of(&run.expedition, burr), ["Pin"]);
    }
}

#[test]
fn a_rank_has_its_own_twist_and_those_below() {
    let mut run = at(&["foe", "shop"], 2);
    let foe = run.stop().unwrap().foe.as_ref().unwrap();
    assert_eq!(
        (
            foe.stats.life,
            foe.stats.strength,
            foe.profile.triggers.len()
        ),
        (15, 1, 1)
    );
    finish_fight(&mut run);
    // Two nips of 5, and three pricks.
    assert_eq!(run.lives(), [16, 3]);
    assert_eq!((offers(&run).len(), run.rest_gain()), (1, 4));

    run.pass().unwrap();
    run.go(0).unwrap();
    assert_eq!(offers(&run)[0].terms.coins, -45);
}

#[test]
fn luck_is_nothing_without_dice_and_else_what_they_rolled_beyond_the_mean() {
    let mut run = at(&["foe"], 0);
    finish_fight(&mut run);
    assert_eq!(Luck::of(&run), Some(Luck::default()));

    let text = FAIR
        .replace("STOPS", "['foe']")
        .replace("4 + strength", "d7");
    let expedition = Arc::new(Expedition::from_toml(&text).unwrap());
    for seed in 0..5 {
        let mut run = ExpeditionRun::new(expedition.clone(), ShareCode::plain(seed), 0);
        run.go(0).unwrap();
        finish_fight(&mut run);
        let luck = Luck::of(&run).unwrap();
        let life_beyond_mean = f64::from(run.hero().stats.life - 16);
        assert!(
            (luck.life - life_beyond_mean).abs() < 0.1 && luck.damage == 0.0,
            "{luck:?}"
        );
    }
}
