//! Sounds each beat of the animation as it starts, and the outcome after the last.

use bevy::prelude::*;

use super::animation::Animation;
use super::beat::{Beat, Cue};
use crate::battle::{Outcome, Status};
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{CurrentDuel, FightStep, FightSummary};
use crate::gui::shared::navigation::Screen;
use crate::gui::sound::{PlaySound, SoundEffect};
use crate::rules::{Icon, Side};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (sound_beats, sound_outcome)
            .after(FightStep::Follow)
            .run_if(resource_exists::<FightSummary>),
    );
}

/// A blow is heavy if it takes at least this part of the life that its target had.
const HEAVY_SHARE: f64 = 0.3;

/// It keeps count on other screens too, so that a return to the fight sounds nothing old.
fn sound_beats(
    animation: Res<Animation>,
    clock: Res<Clock>,
    summary: Res<FightSummary>,
    screen: Res<State<Screen>>,
    mut next_cue: Local<usize>,
    mut sounds: MessageWriter<PlaySound>,
) {
    if animation.is_changed() {
        *next_cue = 0;
    }

    let cues = animation.cues();
    while cues
        .get(*next_cue)
        .is_some_and(|cue| cue.start <= clock.now)
    {
        if *screen == Screen::Fight
            && let Some(sound) = sound_of(cues, *next_cue, &summary.status)
        {
            sounds.write(PlaySound(sound));
        }
        *next_cue += 1;
    }
}

/// A fight that was decided when it was opened has no outcome to sound.
fn sound_outcome(
    animation: Res<Animation>,
    clock: Res<Clock>,
    summary: Res<FightSummary>,
    duel: Res<CurrentDuel>,
    screen: Res<State<Screen>>,
    mut undecided_duel: Local<Option<u64>>,
    mut sounds: MessageWriter<PlaySound>,
) {
    let Some(outcome) = summary.status.outcome else {
        *undecided_duel = Some(duel.id);
        return;
    };
    if animation.is_moving(clock.now) {
        return;
    }

    let is_just_decided = undecided_duel.take() == Some(duel.id);
    if is_just_decided && *screen == Screen::Fight {
        let sound = if outcome == Outcome::Won {
            SoundEffect::Victory
        } else {
            SoundEffect::Defeat
        };
        sounds.write(PlaySound(sound));
    }
}

/// `status` is from after the turn.
fn sound_of(cues: &[Cue], index: usize, status: &Status) -> Option<SoundEffect> {
    let follows_bomb = index > 0 && cues[index - 1].beat == Beat::Throw(Icon::Bomb);
    let sound = match cues[index].beat {
        Beat::Throw(_) | Beat::Lunge => SoundEffect::Swing,
        Beat::Hit(_) if follows_bomb => SoundEffect::Bomb,
        Beat::Hit(_) if is_heavy(cues, index, status) => SoundEffect::HeavyHit,
        Beat::Hit(_) => SoundEffect::Hit,
        Beat::Eat | Beat::Magick(_) | Beat::Words(Icon::Lettuce) => SoundEffect::Heal,
        Beat::Poison(_) | Beat::PoisonDamage(_) => SoundEffect::Poison,
        Beat::Stun(_) => SoundEffect::Stun,
        Beat::Miss(_) | Beat::OutOfBombs => SoundEffect::Miss,
        Beat::Block(_) => SoundEffect::Block,
        Beat::Guard(_) => SoundEffect::Guard,
        Beat::Death(_) => SoundEffect::Death,
        Beat::Loot(_) => SoundEffect::Reward,
        Beat::MoveOnSelf(..) | Beat::Words(_) | Beat::Emerge => return None,
    };
    Some(sound)
}

fn is_heavy(cues: &[Cue], index: usize, status: &Status) -> bool {
    let blow = &cues[index];
    let life_after_turn = match blow.who.side() {
        Side::Hero => status.hero_stats.life,
        Side::Array if blow.who == status.foe => status.foe_stats.life,
        // A foe that another has replaced is dead.
        Side::Array => 0,
    };
    let change_from_here: i64 = cues[index..]
        .iter()
        .filter(|cue| cue.who == blow.who)
        .map(|cue| i64::from(cue.life_change))
        .sum();

    let life_before_blow = i64::from(life_after_turn) - change_from_here;
    -f64::from(blow.life_change) >= HEAVY_SHARE * life_before_blow as f64
}
