//! What a move's card says.

use egui::Color32;

use crate::battle::Status;
use crate::gui::look::art::Picture;
use crate::gui::look::names::capitalised;
use crate::gui::look::theme;
use crate::gui::look::widgets::{brief_percent, span};
use crate::gui::screens::fight::odds::{HandMove, Hint, Hints, TOO_LARGE};
use crate::gui::shared::navigation::CurrentSetting;
use crate::odds::Forecast;
use crate::rules::{Move, MoveRule, Rulebook};
use crate::text::{grouped, plural};

/// Bounds on a chance that are closer than this are shown as one figure.
const WIDEST_SINGLE_FIGURE: f64 = 0.005;

/// A text that doesn't apply to a card is empty.
pub struct MoveCard<'a> {
    pub title: String,
    pub picture: Picture,
    pub colour: Color32,
    /// The key that plays it.
    pub digit: usize,
    pub can_play: bool,
    /// The first of its effects.
    pub headline: String,
    pub other_effects: String,
    /// Its uses left and its cooldown, or what it depends on.
    pub note: String,
    /// What kind of move it is, in a sentence.
    pub about: String,
    /// The names of those that it may set off.
    pub triggers: &'a [String],
    pub hint: Option<CardHint>,
    /// `None` until it is worked out, and if the move is too large.
    pub forecast: Option<&'a Forecast>,
    is_worked_out: bool,
}

pub struct CardHint {
    pub text: String,
    pub colour: Color32,
}

impl<'a> MoveCard<'a> {
    pub fn new(
        hand_move: &'a HandMove,
        digit: usize,
        hint: Option<CardHint>,
        rulebook: &Rulebook,
        status: &Status,
        setting: &CurrentSetting,
    ) -> Self {
        let outlook = hand_move.outlook.as_ref();
        let effects = outlook.map(|outlook| outlook.summary.effects.as_slice());
        let (headline, other_effects) = match effects {
            Some([first, others @ ..]) => (first.clone(), others.join(", ")),
            _ => ("…".into(), String::new()),
        };

        let rule = rulebook.rule(hand_move.choice);
        Self {
            title: capitalised(&rule.name),
            picture: Picture::of_move(rule),
            colour: theme::of_icon(rule.icon),
            digit,
            can_play: hand_move.can_play,
            headline,
            other_effects,
            note: note_on(hand_move, rule, status),
            about: setting
                .note_on(&rule.key)
                .unwrap_or(about_built_in(hand_move.choice))
                .into(),
            triggers: outlook.map_or(&[], |outlook| &outlook.summary.triggers),
            hint,
            forecast: outlook.and_then(|outlook| outlook.forecast.as_ref()),
            is_worked_out: outlook.is_some(),
        }
    }

    /// All that it says, for a screen reader.
    pub fn label(&self) -> String {
        if !self.can_play {
            return format!("{}: {}", self.title, self.note_and_other_effects());
        }

        let everything = joined(&[
            &self.headline,
            &self.kill_and_die_chances(),
            self.hint.as_ref().map_or("", |hint| &hint.text),
            &self.note_and_other_effects(),
            &self.mean_damage(),
            &self.damage_taken(),
        ]);
        format!("{}: {everything}", self.title)
    }

    pub fn note_and_other_effects(&self) -> String {
        joined(&[&self.note, &self.other_effects])
    }

    /// Misses included. It is left out where the damage is always the same.
    pub fn mean_damage(&self) -> String {
        match self.forecast {
            Some(Forecast { dealt, .. }) if dealt.least() < dealt.most() => match dealt.mean() {
                mean @ ..100.0 => format!("{mean:.1} on average"),
                mean => format!("{} on average", grouped(mean.round() as u64)),
            },
            _ => String::new(),
        }
    }

    pub fn damage_taken(&self) -> String {
        let Some(Forecast { taken, .. }) = self.forecast else {
            return String::new();
        };
        match taken.most() {
            0 => "you take no hit".into(),
            maximum => format!("you take {}", span(taken.least() as i32, maximum as i32)),
        }
    }

    /// Or why there are none, unless the headline says so.
    pub fn kill_and_die_chances(&self) -> String {
        match self.forecast {
            Some(forecast) => {
                let kill = brief_percent(forecast.kill);
                let die = brief_percent(forecast.die);
                format!("kill {kill}, die {die}")
            }
            None if self.is_worked_out && self.headline != TOO_LARGE => TOO_LARGE.into(),
            None => String::new(),
        }
    }
}

impl CardHint {
    pub fn of(choice: Move, hints: &Hints) -> Self {
        let (text, colour) = match hints.of(choice) {
            Some(hint) if hints.is_best(hint) => {
                (format!("★ {}", describe_hint(hint)), theme::GOLD)
            }
            Some(hint) => (describe_hint(hint), theme::PARCHMENT),
            None => ("solving…".into(), theme::MIST),
        };
        Self { text, colour }
    }
}

fn describe_hint(hint: Hint) -> String {
    match hint {
        Hint::Solved(chance) if chance.width() < WIDEST_SINGLE_FIGURE => {
            format!("wins {}", brief_percent(chance.middle()))
        }
        Hint::Solved(chance) => {
            let lower = brief_percent(chance.lower);
            let upper = brief_percent(chance.upper);
            format!("wins {lower}–{upper}")
        }
        Hint::Estimated(estimate) => match estimate.life {
            Some(life) => format!("keeps ≈{} life", grouped(life.round() as u64)),
            None => format!("wins ≈{:.0}%", estimate.chance * 100.0),
        },
    }
}

/// Empty for a move of a scenario's own.
fn about_built_in(choice: Move) -> &'static str {
    match choice {
        Move::Boomerang => "A small, dependable hit, whatever the foe's life.",
        Move::Sword => "Feeds on the last digit of the foe's life: feeble on a 0, and huge on a 9.",
        Move::Lettuce => "Heals by your charisma, and then hits feebly.",
        Move::Bomb => "A huge, wild hit. It uses up one of your bombs.",
        _ => "",
    }
}

fn note_on(hand_move: &HandMove, rule: &MoveRule, status: &Status) -> String {
    match hand_move.choice {
        Move::Boomerang => return "dependable".into(),
        Move::Sword => return format!("last digit: {}", status.foe_stats.life.max(0) % 10),
        Move::Lettuce => return "eat, then hit".into(),
        _ => {}
    }
    let uses = match hand_move.uses_left {
        Some(uses) => format!("{} left", grouped(uses)),
        None => String::new(),
    };
    let cooldown = match (hand_move.cooling_for, rule.cooldown) {
        _ if hand_move.uses_left == Some(0) => String::new(),
        // A quick move's cooldown starts once the present turn has ended.
        (turns, cooldown @ 1..) if turns > cooldown => {
            format!("rests {} more", plural(cooldown, "turn"))
        }
        (turns @ 1.., _) => format!("ready in {}", plural(turns, "turn")),
        (_, turns @ 1..) => format!("cooldown {turns}"),
        _ => String::new(),
    };
    joined(&[&uses, &cooldown])
}

/// Those that aren't empty, with commas between.
pub fn joined(parts: &[&str]) -> String {
    let mut parts = parts.to_vec();
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}
