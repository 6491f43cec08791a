//! Sounds each beat of the animation as it starts, and the verdict after the last.

use bevy::prelude::*;

use super::animation::{Animation, Beat, Cue};
use super::duel::{Duel, FightSummary};
use super::sets::FightStep;
use crate::battle::Outcome;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::Screen;
use crate::gui::sound::{Effect, PlaySound};
use crate::rules::{Icon, Side};

pub fn plugin(app: &mut App) {
    let has_fight = resource_exists::<FightSummary>;
    app.add_systems(
        Update,
        (sound_beats, sound_verdict)
            .after(FightStep::Follow)
            .run_if(has_fight),
    );
}

/// A blow is heavy if it takes at least this part of the life that its target had.
const HEAVY_SHARE: f64 = 0.3;

/// `previous` is the beat before, which tells what dealt a blow.
fn effect(cue: &Cue, previous: Option<Beat>, life_before: i64) -> Option<Effect> {
    let damage = -f64::from(cue.life_change());
    Some(match cue.beat {
        Beat::Throw(_) | Beat::Lunge => Effect::Swing,
        Beat::Hit(_) if previous == Some(Beat::Throw(Icon::Bomb)) => Effect::Bomb,
        Beat::Hit(_) if damage >= HEAVY_SHARE * life_before as f64 => Effect::HeavyHit,
        Beat::Hit(_) => Effect::Hit,
        Beat::Eat | Beat::Magick(_) | Beat::Note(Icon::Lettuce) => Effect::Heal,
        Beat::Bite(_) | Beat::Poison(_) => Effect::Poison,
        Beat::Stun(_) => Effect::Stun,
        Beat::Miss(_) | Beat::Fumble(_) => Effect::Miss,
        Beat::Block(_) => Effect::Block,
        Beat::Guard(_) => Effect::Guard,
        Beat::Death(_) => Effect::Death,
        Beat::Loot(_) => Effect::Reward,
        Beat::Flourish(..) | Beat::Note(_) | Beat::Emerge => return None,
    })
}

fn sound_beats(
    (animation, clock, summary): (Res<Animation>, Res<Clock>, Res<FightSummary>),
    screen: Res<State<Screen>>,
    mut sounded: Local<usize>,
    mut sounds: MessageWriter<PlaySound>,
) {
    if animation.is_changed() {
        *sounded = 0;
    }
    let cues = animation.cues();
    while let Some(cue) = cues.get(*sounded).filter(|cue| cue.start <= clock.now) {
        let status = &summary.status;
        let life_now = match cue.side() {
            Side::Hero => status.hero_stats.life,
            // A foe that another has replaced is dead.
            Side::Array if cue.who() != status.foe => 0,
            Side::Array => status.foe_stats.life,
        };
        let changes = cues[*sounded..]
            .iter()
            .filter(|later| later.who() == cue.who());
        let life_before = i64::from(life_now)
            - changes
                .map(|later| i64::from(later.life_change()))
                .sum::<i64>();
        let previous = cues[..*sounded].last().map(|cue| cue.beat);
        if *screen.get() == Screen::Fight {
            sounds.write_batch(effect(cue, previous, life_before).map(PlaySound));
        }
        *sounded += 1;
    }
}

/// A fight that was decided when it was opened has no verdict to sound.
fn sound_verdict(
    (animation, clock, summary, duel): (Res<Animation>, Res<Clock>, Res<FightSummary>, Res<Duel>),
    screen: Res<State<Screen>>,
    mut undecided: Local<Option<u64>>,
    mut sounds: MessageWriter<PlaySound>,
) {
    let Some(outcome) = summary.status.outcome else {
        *undecided = Some(duel.number);
        return;
    };
    if !animation.is_moving(clock.now)
        && undecided.take() == Some(duel.number)
        && *screen.get() == Screen::Fight
    {
        sounds.write(PlaySound(if outcome == Outcome::Won {
            Effect::Victory
        } else {
            Effect::Defeat
        }));
    }
}
