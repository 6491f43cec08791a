//! A turn as a row of beats. The fight has moved on already, so input never waits for one.

use bevy::prelude::*;

use super::autoplay::Autoplay;
use super::duel::{Duel, Played};
use super::sets::FightStep;
use crate::battle::{BattleInternals, Cast, Happening, Identity, Loot};
use crate::gui::look::widgets;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::life_changes::{Step, steps};
use crate::profile::Profile;
use crate::rules::{Icon, Move, Side};
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    app.init_resource::<Animation>()
        .add_systems(Update, animate_last_turn.in_set(FightStep::Follow));
}

/// Any other change to the fight cuts the animation short.
fn animate_last_turn(world: &mut World, mut shown: Local<Option<(u64, u64)>>) {
    let mut duel = world.resource_mut::<Duel>();
    let (played, moment) = (duel.played.take(), Some((duel.number, duel.revision)));
    if std::mem::replace(&mut *shown, moment) == moment {
        return;
    }
    let animation = played
        .zip(world.resource::<Autoplay>().tempo())
        .map(|(played, tempo)| {
            let tempo = if world.resource::<Profile>().settings.reduce_motion {
                f64::INFINITY
            } else {
                tempo
            };
            Animation::new(
                &played,
                world.happenings(),
                world.cast(),
                world.resource::<Clock>().now,
                tempo,
            )
        });
    *world.resource_mut::<Animation>() = animation.unwrap_or_default();
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beat {
    Throw(Icon),
    Eat,
    /// A move that touches only its user.
    Flourish(Side, Icon),
    /// Only words, in this icon's colour.
    Note(Icon),
    /// Poison takes life.
    Bite(Side),
    Lunge,
    Hit(Side),
    /// This side gets out of the way.
    Miss(Side),
    /// A guard is raised.
    Guard(Side),
    /// A guard takes a blow.
    Block(Side),
    /// Poison is added.
    Poison(Side),
    /// Stun is added, or costs an action.
    Stun(Side),
    Magick(Side),
    Death(Side),
    Loot(Loot),
    Emerge,
    Fumble(Side),
}

impl Beat {
    /// How long it plays, and how long the next waits for it, in seconds.
    fn timing(self) -> (f64, f64) {
        match self {
            Self::Throw(_) => (0.28, 0.28),
            Self::Eat | Self::Flourish(..) | Self::Bite(_) => (0.4, 0.3),
            Self::Note(_) => (0.1, 0.1),
            Self::Lunge => (0.3, 0.15),
            Self::Hit(_) => (0.3, 0.25),
            Self::Miss(_) | Self::Block(_) => (0.4, 0.3),
            Self::Guard(_) | Self::Poison(_) | Self::Magick(_) => (0.5, 0.25),
            Self::Stun(_) => (0.7, 0.4),
            Self::Death(_) => (0.5, 0.5),
            Self::Loot(_) => (0.45, 0.25),
            Self::Emerge => (0.45, 0.45),
            Self::Fumble(_) => (0.3, 0.3),
        }
    }
}

pub struct Cue {
    pub beat: Beat,
    pub start: f64,
    length: f64,
    /// Whose life it changes, and by how much.
    life: (Identity, i32),
    /// What floats up as it starts.
    pub words: Option<String>,
}

impl Cue {
    pub fn who(&self) -> Identity {
        self.life.0
    }

    pub fn life_change(&self) -> i32 {
        self.life.1
    }

    pub fn side(&self) -> Side {
        self.life.0.side()
    }
}

pub const FLOAT_SECONDS: f64 = 1.1;
/// A vast cargo isn't shown piece by piece.
const LOOT_SHOWN: usize = 5;

#[derive(Resource, Default)]
pub struct Animation {
    cues: Vec<Cue>,
    /// The foe that the turn began with.
    first_foe: Option<Identity>,
    /// The move of each [`Side`].
    played: [Option<Move>; 2],
}

impl Animation {
    /// `tempo` hurries it, and an infinite one leaves only the words.
    pub fn new(
        played: &Played,
        happenings: &[Happening],
        cast: &Cast,
        now: f64,
        tempo: f64,
    ) -> Self {
        let (hero, foe) = (played.before.hero, played.before.foe);
        let (mut cues, mut clock) = (Vec::new(), now);
        let mut cue = |beat: Beat, life: (Identity, i32), words: Option<String>| {
            let (length, wait) = beat.timing();
            cues.push(Cue {
                beat,
                start: clock,
                length: length / tempo,
                life,
                words,
            });
            clock += wait / tempo;
        };
        let rulebook = cast.rulebook();
        let (mut looted, mut moves) = (0, [Some(played.choice), None]);
        for Step {
            happening,
            foe,
            life,
        } in steps(happenings, (&played.before, &played.state), cast)
        {
            // One that a guard stops altogether shows only as the block that follows.
            let blow = |damage: i32| match life {
                (who, _) if damage == 0 => Some((Beat::Miss(who.side()), "no damage".into())),
                (_, 0) => None,
                (who, change) => Some((Beat::Hit(who.side()), format!("−{}", -change))),
            };
            let mut mark = |beat: fn(Side) -> Beat, who: Identity, words: String| {
                cue(beat(who.side()), (who, 0), Some(words))
            };
            match happening {
                Happening::Lettuce(_) => cue(Beat::Eat, life, Some(format!("+{}", life.1))),
                Happening::Acted(who, id, _) => {
                    let rule = rulebook.rule(id);
                    moves[who.side() as usize] = Some(id);
                    let beat = match who.side() {
                        side if rule.effects.on_target().all(Option::is_none) => {
                            Beat::Flourish(side, rule.icon)
                        }
                        Side::Hero => Beat::Throw(rule.icon),
                        Side::Array => Beat::Lunge,
                    };
                    cue(
                        beat,
                        (who, 0),
                        (who != hero).then(|| shortened(&rule.name, 24)),
                    );
                }
                Happening::Hit(damage) => {
                    if played.choice.is_built_in_for_hero() && played.choice != Move::Lettuce {
                        cue(
                            Beat::Throw(rulebook.rule(played.choice).icon),
                            (hero, 0),
                            None,
                        );
                    }
                    blow(damage)
                        .into_iter()
                        .for_each(|(beat, words)| cue(beat, life, Some(words)));
                }
                Happening::Retaliated(damage) => {
                    if !happenings
                        .iter()
                        .any(|earlier| matches!(earlier, Happening::Acted(who, ..) if *who == foe))
                    {
                        cue(Beat::Lunge, (foe, 0), None);
                    }
                    blow(damage)
                        .into_iter()
                        .for_each(|(beat, words)| cue(beat, life, Some(words)));
                }
                Happening::Magick(who, power) => cue(
                    Beat::Magick(who.side()),
                    life,
                    Some(format!("magick {power}: +{} life", life.1)),
                ),
                Happening::Died(who) => cue(Beat::Death(who.side()), (who, 0), None),
                Happening::PickedUp(_, loot) if looted < LOOT_SHOWN => {
                    looted += 1;
                    cue(
                        Beat::Loot(loot),
                        life,
                        Some(widgets::gifts(
                            cast.scenario.catalogue.item(loot.0),
                            rulebook,
                        )),
                    );
                }
                Happening::Emerged(who) => cue(Beat::Emerge, (who, 0), None),
                Happening::OutOfBombs => cue(
                    Beat::Fumble(Side::Hero),
                    (hero, 0),
                    Some("no bombs!".into()),
                ),
                Happening::Stunned(who) => {
                    cue(Beat::Stun(who.side()), (who, 0), Some("stunned".into()))
                }
                Happening::Healed(..) => cue(
                    Beat::Note(Icon::Lettuce),
                    life,
                    Some(format!("+{}", life.1)),
                ),
                Happening::Bitten(who, loss) => cue(
                    Beat::Bite(who.side()),
                    life,
                    Some(format!("poison −{loss}")),
                ),
                Happening::Missed(who) => mark(
                    Beat::Miss,
                    if who == hero { foe } else { hero },
                    "miss".into(),
                ),
                Happening::Guarded(who, guard) => mark(Beat::Guard, who, format!("guard {guard}")),
                Happening::Blocked(who, damage) => {
                    mark(Beat::Block, who, format!("blocks {damage}"))
                }
                Happening::Poisoned(who, _) => mark(Beat::Poison, who, "poisoned".into()),
                Happening::Dazed(who, stun) => mark(Beat::Stun, who, format!("stun {stun}")),
                Happening::Counted(who, index, value) => {
                    let words = format!("{} {value}", shortened(&rulebook.counters[index].key, 24));
                    cue(Beat::Note(Icon::Spark), (who, 0), Some(words));
                }
                Happening::PickedUp(..) | Happening::TooDead(_) | Happening::Won => {}
            }
        }
        Self {
            cues,
            first_foe: Some(foe),
            played: moves,
        }
    }

    pub fn played(&self, side: Side) -> Option<Move> {
        self.played[side as usize]
    }

    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// The beats under way, each with how far along it is, from 0 to 1.
    pub fn playing(&self, now: f64) -> impl Iterator<Item = (Beat, f32)> {
        self.cues
            .iter()
            .filter(move |cue| (cue.start..cue.start + cue.length).contains(&now))
            .map(move |cue| (cue.beat, ((now - cue.start) / cue.length) as f32))
    }

    /// How far along a beat is: 0 before it, and 1 after it or where there is none.
    pub fn progress(&self, beat: Beat, now: f64) -> f32 {
        let cue = self
            .cues
            .iter()
            .find(|cue| cue.beat == beat && now < cue.start + cue.length);
        cue.map_or(1.0, |cue| ((now - cue.start) / cue.length).max(0.0) as f32)
    }

    /// The cues whose words are in the air.
    pub fn floating(&self, now: f64) -> impl Iterator<Item = &Cue> {
        self.cues.iter().filter(move |cue| {
            cue.words.is_some() && (cue.start..cue.start + FLOAT_SECONDS).contains(&now)
        })
    }

    /// The foe to show: the one that fell, until the next steps out.
    pub fn foe(&self, head: Identity, now: f64) -> Identity {
        self.first_foe
            .filter(|_| self.progress(Beat::Emerge, now) <= 0.0)
            .unwrap_or(head)
    }

    /// The change in a creature's life that has happened but is yet to be shown.
    pub fn life_to_come(&self, who: Identity, now: f64) -> i64 {
        self.cues
            .iter()
            .filter(|cue| cue.life.0 == who && cue.start > now)
            .map(|cue| i64::from(cue.life.1))
            .sum()
    }

    /// The damage that a creature is just now seen to take, fading.
    pub fn fresh_wound(&self, who: Identity, now: f64) -> f32 {
        let fading = |cue: &Cue| {
            -cue.life.1.min(0) as f32
                * (1.0 - (now - cue.start) / (2.0 * cue.length)).max(0.0) as f32
        };
        self.cues
            .iter()
            .filter(|cue| cue.life.0 == who && cue.start <= now && cue.length > 0.0)
            .map(fading)
            .sum()
    }

    pub fn is_moving(&self, now: f64) -> bool {
        self.cues.iter().any(|cue| now < cue.start + cue.length)
    }

    pub fn is_showing(&self, now: f64) -> bool {
        self.cues.iter().any(|cue| now < cue.start + FLOAT_SECONDS)
    }
}
