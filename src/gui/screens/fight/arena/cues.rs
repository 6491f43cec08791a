//! Turns what happened in a turn into a row of cues.

use super::beat::{Beat, Cue};
use crate::battle::{Cast, Happening, Identity, Loot};
use crate::gui::look::widgets;
use crate::gui::screens::fight::state::PlayedTurn;
use crate::gui::shared::life_changes::{TrackedHappening, steps};
use crate::rules::{Icon, Move, Side};
use crate::text::shortened;

/// A vast cargo isn't shown piece by piece.
const MAXIMUM_LOOT_SHOWN: usize = 5;
/// A turn of many blows and triggers is hurried into this many seconds.
const LONGEST_TURN: f64 = 2.8;
const LONGEST_NAME: usize = 24;

/// The first starts `now`. `speed` hurries them, and an infinite one leaves only the words.
///
/// Also returns when each of the happenings is first seen.
pub fn cues_of(
    turn: &PlayedTurn,
    happenings: &[Happening],
    cast: &Cast,
    now: f64,
    speed: f64,
) -> (Vec<Cue>, Vec<f64>) {
    let mut writer = CueWriter {
        turn,
        happenings,
        cast,
        next_start: 0.0,
        loot_shown: 0,
        cues: Vec::new(),
    };
    let mut starts = Vec::new();
    for step in steps(happenings, (&turn.status_before, &turn.state_before), cast) {
        starts.push(writer.next_start);
        writer.add_happening(step);
    }

    let speed = speed * (writer.next_start / LONGEST_TURN).max(1.0);
    for cue in &mut writer.cues {
        cue.start = now + cue.start / speed;
        cue.length /= speed;
    }
    let starts = starts.into_iter().map(|start| now + start / speed);
    (writer.cues, starts.collect())
}

struct CueWriter<'a> {
    turn: &'a PlayedTurn,
    happenings: &'a [Happening],
    cast: &'a Cast,
    /// In seconds from the first cue, at the usual speed.
    next_start: f64,
    loot_shown: usize,
    cues: Vec<Cue>,
}

impl CueWriter<'_> {
    fn add_happening(&mut self, step: TrackedHappening) {
        let hero = self.turn.status_before.hero;
        let (changed, change) = step.life;

        match step.happening {
            Happening::Acted(who, choice, _) => self.add_own_move(who, choice),
            Happening::Triggered(owner, fired, _) => {
                let rule = self.cast.rulebook().trigger(fired.0);
                let beat = Beat::Words(rule.icon);
                self.add_with_words(beat, owner, shortened(&rule.name, LONGEST_NAME));
                if change != 0 {
                    self.push(beat, changed, change, None);
                }
            }
            Happening::Hit(damage) => {
                if step.trigger.is_none() {
                    self.add_built_in_attack();
                }
                self.add_blow(changed, damage, change);
            }
            Happening::Retaliated(damage) => {
                if step.trigger.is_none() && !self.has_played_own_move(step.foe) {
                    self.add(Beat::Lunge, step.foe);
                }
                self.add_blow(changed, damage, change);
            }
            Happening::Missed(who) => {
                let target = if who == hero { step.foe } else { hero };
                self.add_with_words(Beat::Miss(target.side()), target, "miss");
            }
            Happening::OutOfBombs => self.add_with_words(Beat::OutOfBombs, hero, "no bombs!"),

            Happening::Lettuce(_) => {
                self.add_life_change(Beat::Eat, changed, change, format!("+{change}"))
            }
            Happening::Healed(who, _) => {
                self.add_life_change(
                    Beat::Words(Icon::Lettuce),
                    who,
                    change,
                    format!("+{change}"),
                );
            }
            Happening::Magick(who, power) => {
                let words = format!("magick {power}: +{change} life");
                self.add_life_change(Beat::Magick(who.side()), who, change, words);
            }
            Happening::Bitten(who, loss) => {
                let words = format!("poison −{loss}");
                self.add_life_change(Beat::PoisonDamage(who.side()), who, change, words);
            }

            Happening::Guarded(who, guard) => {
                self.add_with_words(Beat::Guard(who.side()), who, format!("guard {guard}"));
            }
            Happening::Blocked(who, damage) => {
                self.add_with_words(Beat::Block(who.side()), who, format!("blocks {damage}"));
            }
            Happening::Poisoned(who, _) => {
                self.add_with_words(Beat::Poison(who.side()), who, "poisoned")
            }
            Happening::StunRaised(who, stun) => {
                self.add_with_words(Beat::Stun(who.side()), who, format!("stun {stun}"));
            }
            Happening::Stunned(who) => self.add_with_words(Beat::Stun(who.side()), who, "stunned"),
            Happening::Counted(who, index, value) => {
                let counter = shortened(&self.cast.rulebook().counters[index].key, LONGEST_NAME);
                self.add_with_words(Beat::Words(Icon::Spark), who, format!("{counter} {value}"));
            }

            Happening::Died(who) => self.add(Beat::Death(who.side()), who),
            Happening::PickedUp(who, loot) => self.add_loot(who, loot, change),
            Happening::Emerged(who) => self.add(Beat::Emerge, who),
            Happening::TooDead(_) | Happening::Won => {}
        }
    }

    /// A move of the scenario's own. The foe's is named, since the player didn't choose it.
    fn add_own_move(&mut self, user: Identity, choice: Move) {
        let rule = self.cast.rulebook().rule(choice);
        let touches_only_user = rule.effects.on_target().all(Option::is_none);
        let beat = match user.side() {
            side if touches_only_user => Beat::MoveOnSelf(side, rule.icon),
            Side::Hero => Beat::Throw(rule.icon),
            Side::Array => Beat::Lunge,
        };
        match user.side() {
            Side::Hero => self.add(beat, user),
            Side::Array => self.add_with_words(beat, user, shortened(&rule.name, LONGEST_NAME)),
        }
    }

    /// A built-in move has no happening but its hit.
    fn add_built_in_attack(&mut self) {
        let choice = self.turn.choice;
        if choice.is_built_in_for_hero() && choice != Move::Lettuce {
            let icon = self.cast.rulebook().rule(choice).icon;
            self.add(Beat::Throw(icon), self.turn.status_before.hero);
        }
    }

    fn has_played_own_move(&self, creature: Identity) -> bool {
        self.happenings
            .iter()
            .any(|happening| matches!(happening, Happening::Acted(who, ..) if *who == creature))
    }

    /// One that a guard stops altogether shows only as the block that follows.
    fn add_blow(&mut self, target: Identity, damage: i32, life_change: i32) {
        let side = target.side();
        if damage == 0 {
            self.add_life_change(Beat::Miss(side), target, life_change, "no damage".into());
        } else if life_change != 0 {
            self.add_life_change(
                Beat::Hit(side),
                target,
                life_change,
                format!("−{}", -life_change),
            );
        }
    }

    fn add_loot(&mut self, who: Identity, loot: Loot, life_change: i32) {
        if self.loot_shown == MAXIMUM_LOOT_SHOWN {
            return;
        }
        self.loot_shown += 1;

        let item = self.cast.scenario.catalogue.item(loot.0);
        let words = widgets::gifts(item, self.cast.rulebook());
        self.add_life_change(Beat::Loot(loot), who, life_change, words);
    }

    fn add(&mut self, beat: Beat, who: Identity) {
        self.push(beat, who, 0, None);
    }

    fn add_with_words(&mut self, beat: Beat, who: Identity, words: impl Into<String>) {
        self.push(beat, who, 0, Some(words.into()));
    }

    fn add_life_change(&mut self, beat: Beat, who: Identity, life_change: i32, words: String) {
        self.push(beat, who, life_change, Some(words));
    }

    fn push(&mut self, beat: Beat, who: Identity, life_change: i32, words: Option<String>) {
        let timing = beat.timing();
        self.cues.push(Cue {
            beat,
            start: self.next_start,
            length: timing.length,
            who,
            life_change,
            words,
        });
        self.next_start += timing.wait;
    }
}
