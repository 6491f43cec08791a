//! What the built-in expedition must have.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::expedition::{Expedition, ExpeditionRun, Gift, ShareCode, StopKind};

#[test]
fn it_has_its_breadth() {
    let expedition = Expedition::built_in();
    let has_triggers = |gift: Gift| matches!(gift, Gift::Item { item, .. } if !expedition.library.catalogue.item(item).triggers.is_empty());
    let items = expedition
        .rewards
        .iter()
        .filter(|reward| has_triggers(reward.gift));
    assert!(items.count() >= 25);
    assert_eq!(expedition.kits.len(), 4);
    assert_eq!(expedition.twists.len(), 10);
    assert!(!expedition.library.warnings().iter().any(|_| true));

    let (lair, regions) = expedition.regions.split_last().unwrap();
    assert!(regions.iter().all(|region| region.bosses.len() >= 2));
    assert!(lair.bosses[0].profile.strategy.is_some());
    for (_, foe) in regions.iter().flat_map(|region| region.creatures()) {
        let reacts = foe.profile.strategy.is_some() || !foe.profile.triggers.is_empty();
        assert!(reacts, "{} answers no habit", foe.name);
    }
}

#[test]
fn it_has_many_foes_and_moves() {
    let expedition = Expedition::built_in();
    let regions = expedition.regions.iter();
    let foes = regions.flat_map(|region| region.creatures()).count();
    let mut moves = BTreeSet::new();
    for kit in &expedition.kits {
        moves.extend(kit.hero.profile.moves.iter().copied());
    }
    for reward in &expedition.rewards {
        if let Gift::Move(gained) = reward.gift {
            moves.insert(gained);
        }
    }

    assert!(foes >= 18);
    assert!(moves.len() >= 24);
    let rulebook = expedition.library.rulebook();
    for name in ["boomerang", "sword", "bomb"] {
        let has_name = |&held| rulebook.rule(held).name == name;
        assert!(moves.iter().any(has_name), "{name}");
    }
}

#[test]
fn every_stop_of_a_map_is_on_a_route_and_no_paths_cross() {
    let expedition = Arc::new(Expedition::built_in());
    let mut kinds = BTreeSet::new();
    for seed in 0..200 {
        let map = ExpeditionRun::new(expedition.clone(), ShareCode::plain(seed), 0).map;
        for pair in map
            .windows(2)
            .filter(|pair| pair[0].region == pair[1].region)
        {
            let stops = &pair[0].stops;
            assert_eq!(stops[0].next.start, 0);
            assert_eq!(stops[stops.len() - 1].next.end, pair[1].stops.len());
            assert!(stops.iter().all(|stop| !stop.next.is_empty()));
            assert!(
                stops
                    .windows(2)
                    .all(|two| two[0].next.end == two[1].next.start + 1)
            );
            kinds.extend(stops.iter().map(|stop| stop.kind as u8));
        }
        for fork in map
            .iter()
            .filter(|fork| fork.stops[0].kind == StopKind::Boss)
        {
            let bosses: BTreeSet<&str> = fork
                .stops
                .iter()
                .map(|stop| &*stop.foe.as_ref().unwrap().name)
                .collect();
            assert_eq!(bosses.len(), fork.stops.len());
        }
    }
    assert_eq!(kinds.len(), 5);
}
