//! What lasts from one choice to the next: a foe's pick, and a hero's cooldowns.

use bevy::prelude::*;
use rayon::prelude::*;

use super::act::Act;
use super::listing::ActLister;
use super::pending::ChunkPending;
use super::scene::{ActContext, ActScene};
use crate::battle::{Cooldowns, Intent};
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::intent::NO_INTENT;
use crate::rules::rulebook_moves::cool;
use crate::rules::{Side, Vital, Vitals};
use crate::war::census::Census;
use crate::war::components::{HeadTable, HeroTable};
use crate::war::queries::CreatureQueries;
use crate::war::range::Volley;
use crate::war::regiments::{Activity, Regiments};
use crate::war::sorter::Sorter;

/// Each engaged foe with a strategy picks against its target, before any hero chooses. `choose` then
/// finds the same targets again.
pub(in crate::war) fn pick_intents(
    context: ActContext,
    census: Res<Census>,
    regiments: Res<Regiments>,
    mut creatures: CreatureQueries,
) {
    let columns = creatures.columns();
    let scene = &context.scene(census.tick, &columns, &regiments, false);
    let mut foes = scene.war_tables.foes.iter();
    if foes.all(|entry| entry.foe_group.foe.profile.strategy.is_none()) {
        return;
    }

    let buffers = || (ChunkPending::default(), Volley::default());
    let chunks = scene.chunks_in_reach().into_par_iter();
    chunks.for_each_init(buffers, |(pending, volley), chunk| {
        let origin = scene.field.grid.corner(chunk.block(0));
        let sorter = &mut Sorter::default();
        pending.reset(chunk);
        let mut lister = ActLister {
            scene,
            side: Side::Array,
            origin,
            sorter,
            pending,
        };
        lister.list(0, volley);
        for act in sorter.added_since(0) {
            pick(scene, act, origin + act.cell_in_chunk());
        }
    });
}

fn pick(scene: &ActScene, act: &Act, cell: IVec2) {
    let role = scene.role_of(Side::Array, act.actor);
    let foe = &role.creature.foe;
    let Some(strategy) = &foe.profile.strategy else {
        return;
    };
    let hero = &scene.role_of(Side::Hero, act.target).creature.foe;
    let view = FoeView {
        vitals: [
            &scene.vitals_of(Side::Array, act.actor),
            &scene.vitals_of(Side::Hero, act.target),
        ],
        start_lives: [foe.start_life, hero.start_life],
        distance: act.nearest() as i32,
    };
    let dice = &mut scene.blow_dice[0].at(cell);
    let can_play = |played| scene.can_head_play(role, act, played);
    let intent = strategy.pick(&view, PickTime::BeforeHeroChooses, dice, can_play);
    scene
        .columns
        .heads
        .column(Vital::Intent)
        .set(act.actor, intent);
}

/// Every pick has been played, and every cooldown counts the tick.
pub(in crate::war) fn end_intents_and_cool(
    mut intents: Query<&mut Intent, HeadTable>,
    mut cooldowns: Query<&mut Cooldowns, HeroTable>,
    mut activity: ResMut<Activity>,
) {
    for mut intent in &mut intents {
        intent.bypass_change_detection().0 = NO_INTENT;
    }
    for mut cooldowns in &mut cooldowns {
        if *cooldowns != Cooldowns::default() {
            let mut hero = Vitals::blank();
            hero.counters.cooldowns = cooldowns.0;
            cool(&mut hero);
            cooldowns.bypass_change_detection().0 = hero.counters.cooldowns;
            activity.has_changed = true;
        }
    }
}
