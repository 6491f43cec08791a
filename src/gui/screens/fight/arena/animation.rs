//! The last turn, as it is being shown. The fight has moved on already, so input never waits for it.

use bevy::prelude::*;

use super::beat::{Beat, Cue};
use super::cues::cues_of;
use crate::battle::{BattleInternals, Happening, Identity};
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{CurrentDuel, FightStep, PlayedTurn};
use crate::gui::screens::fight::tools::Autoplay;
use crate::profile::PlayerProfile;
use crate::rules::{Move, Side};

pub fn plugin(app: &mut App) {
    app.init_resource::<Animation>()
        .add_systems(Update, animate_last_turn.in_set(FightStep::Follow));
}

/// How long a cue's words stay in the air.
pub const FLOAT_SECONDS: f64 = 1.1;

#[derive(Resource, Default)]
pub struct Animation {
    cues: Vec<Cue>,
    /// When each of the turn's happenings is first seen.
    happening_starts: Vec<f64>,
    /// The foe that the turn began with.
    first_foe: Option<Identity>,
    /// By [`Side`].
    moves: [Option<Move>; 2],
}

/// Any other change to the fight cuts the animation short.
fn animate_last_turn(world: &mut World, mut shown_version: Local<Option<(u64, u64)>>) {
    let mut duel = world.resource_mut::<CurrentDuel>();
    let turn = duel.turn_to_animate.take();
    let version = Some((duel.id, duel.revision));
    if *shown_version == version {
        return;
    }
    *shown_version = version;

    let animation = match (turn, animation_speed(world)) {
        (Some(turn), Some(speed)) => Animation::of(&turn, world, speed),
        _ => Animation::default(),
    };
    *world.resource_mut::<Animation>() = animation;
}

fn animation_speed(world: &World) -> Option<f64> {
    let speed = world.resource::<Autoplay>().animation_speed()?;
    let reduces_motion = world.resource::<PlayerProfile>().settings.reduce_motion;
    Some(if reduces_motion { f64::INFINITY } else { speed })
}

impl Animation {
    fn of(turn: &PlayedTurn, world: &World, speed: f64) -> Self {
        let mut moves = [Some(turn.choice), None];
        for happening in world.happenings() {
            if let Happening::Acted(who, choice, _) = *happening {
                moves[who.side() as usize] = Some(choice);
            }
        }

        let now = world.resource::<Clock>().now;
        let (cues, happening_starts) = cues_of(turn, world.happenings(), world.cast(), now, speed);
        Self {
            cues,
            happening_starts,
            first_foe: Some(turn.status_before.foe),
            moves,
        }
    }

    /// Whether any beat has yet to end.
    pub fn is_moving(&self, now: f64) -> bool {
        self.cues.iter().any(|cue| now < cue.end())
    }

    /// How many of the turn's last happenings are yet to be seen.
    pub fn unseen_happenings(&self, now: f64) -> usize {
        self.happening_starts
            .iter()
            .filter(|&&start| start > now)
            .count()
    }

    /// Whether any beat has yet to end, or words may still be in the air.
    pub(super) fn is_showing(&self, now: f64) -> bool {
        self.cues.iter().any(|cue| now < cue.start + FLOAT_SECONDS)
    }

    pub(super) fn cues(&self) -> &[Cue] {
        &self.cues
    }

    pub(super) fn move_of(&self, side: Side) -> Option<Move> {
        self.moves[side as usize]
    }

    /// The beats under way, each with how far along it is, from 0 to 1.
    pub(super) fn beats_under_way(&self, now: f64) -> impl Iterator<Item = (Beat, f32)> {
        self.cues
            .iter()
            .filter(move |cue| (cue.start..cue.end()).contains(&now))
            .map(move |cue| (cue.beat, cue.progress(now)))
    }

    /// How far along a beat is: 0 before it, and 1 after it or where there is none.
    pub(super) fn progress(&self, beat: Beat, now: f64) -> f32 {
        let unfinished = self
            .cues
            .iter()
            .find(|cue| cue.beat == beat && now < cue.end());
        unfinished.map_or(1.0, |cue| cue.progress(now).max(0.0))
    }

    /// The foe to show: the one that fell, until the array's head steps forward.
    pub(super) fn foe_on_stage(&self, head: Identity, now: f64) -> Identity {
        match self.first_foe {
            Some(fallen) if self.progress(Beat::Emerge, now) <= 0.0 => fallen,
            _ => head,
        }
    }

    /// The change in a creature's life that has happened but is yet to be shown.
    pub(super) fn life_to_come(&self, who: Identity, now: f64) -> i64 {
        self.cues
            .iter()
            .filter(|cue| cue.who == who && cue.start > now)
            .map(|cue| i64::from(cue.life_change))
            .sum()
    }

    /// The damage that a creature is just now seen to take. Each fades over twice its cue's length.
    pub(super) fn fresh_damage(&self, who: Identity, now: f64) -> f32 {
        let faded_damage = |cue: &Cue| {
            let damage = -cue.life_change.min(0) as f32;
            damage * (1.0 - cue.progress(now) / 2.0).max(0.0)
        };
        self.cues
            .iter()
            .filter(|cue| cue.who == who && cue.start <= now && cue.length > 0.0)
            .map(faded_damage)
            .sum()
    }
}
