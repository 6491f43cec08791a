//! What the next turn may bring, in words: each of the hero's moves, and the foe's.

use crate::gui::look::widgets::{brief_percent, span};
use crate::odds::{Distribution, Forecast, Impact};
use crate::rules::action::begin_action;
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::{Effort, Move, Side, TooMany, Vitals};
use crate::scenario::{Encounter, Lineup};

/// Shown in place of the figures of a move that is too large to work out.
pub const TOO_LARGE: &str = "too many outcomes to count";

/// What one action does, in a few words for each thing. It leaves out what the action can't change.
#[derive(Clone, Default)]
pub struct Summary(pub Vec<String>);

impl Summary {
    pub fn text(&self) -> String {
        self.0.join(", ")
    }
}

#[derive(Default)]
pub struct Prospect {
    pub summary: Summary,
    /// `None` if the move can't be played, or is too large.
    pub forecast: Option<Forecast>,
}

pub struct Outlook {
    /// In the order of the hero's list.
    pub moves: Vec<Prospect>,
    /// The foe's next move, if the hero's changes nothing.
    pub intent: Summary,
}

impl Outlook {
    /// `None` once no foe is left. It is quick for a classic fight, and may take seconds for another.
    pub fn of(lineup: &Lineup) -> Option<Self> {
        let (encounter, rulebook) = (lineup.encounters().next()?, &*lineup.rulebook);
        let Encounter {
            hero, foe_group, ..
        } = &encounter;
        let prospect = |&id: &Move| {
            let forecast = Forecast::new(lineup, id);
            let summary = match &forecast {
                _ if hero.vitals.life < 1
                    || !rulebook.can_play(id, &hero.profile.moves, &hero.vitals) =>
                {
                    Summary::default()
                }
                Some(forecast) if !rulebook.rule_set.has_move_lists => {
                    let heal = (id == Move::Lettuce)
                        .then(|| format!("heals {}", span(0, hero.vitals.charisma - 1)));
                    Summary(
                        [damage(&forecast.dealt, 1.0)]
                            .into_iter()
                            .chain(heal)
                            .collect(),
                    )
                }
                _ => summary(&encounter.opening(rulebook, Side::Hero, id)),
            };
            Prospect { summary, forecast }
        };
        let intent = if !rulebook.rule_set.has_move_lists {
            Summary(vec![damage_between(
                0,
                foe_group.foe.vitals.stats().reach() - 1,
            )])
        } else {
            // The hero acts first, so the foe never meets a guard that is up now.
            let mut target = hero.vitals;
            begin_action(&mut target);
            let id = foe_group.foe.profile.intent(foe_group.foe.place);
            summary(&encounter.attempt(
                rulebook,
                (Side::Array, id),
                [&foe_group.foe.vitals, &target],
            ))
        };
        Some(Self {
            moves: hero.profile.moves.iter().map(prospect).collect(),
            intent,
        })
    }
}

fn summary(attempt: &Attempt) -> Summary {
    Summary(match effects(attempt) {
        _ if attempt.user.stun > 0 => vec!["lost to stun".into()],
        Ok(effects) if effects.is_empty() => vec!["no effect".into()],
        Ok(effects) => effects,
        Err(TooMany) => vec![TOO_LARGE.into()],
    })
}

fn effects(attempt: &Attempt) -> Result<Vec<String>, TooMany> {
    let Attempt {
        rulebook,
        id,
        user,
        target,
        ..
    } = *attempt;
    let (formulas, effort) = (&rulebook.rule(id).effects, &mut Effort::ample());
    let (own, mut other) = (attempt.on_user(effort)?, attempt.on_target(effort)?);
    let Impact {
        hits,
        damage: dealt,
    } = Impact::from(&other);
    // The rest is told as it is on a hit. A miss is the last branch.
    other
        .branches
        .truncate(other.branches.len().saturating_sub(usize::from(hits < 1.0)));
    let mut words = Vec::new();
    if formulas.damage.is_some() || !id.is_own() {
        words.push(damage(&dealt, hits));
    }
    if own.gain.most() > 0 {
        let room = user.max_life.saturating_sub(user.life);
        words.push(format!(
            "heals {}",
            span(own.gain.least().min(room), own.gain.most().min(room))
        ));
    }
    words.extend(change(&own, 0, |vitals| vitals.guard).map(|guard| format!("guard {guard}")));
    words.extend(
        change(&other, 0, |after| after.poison - target.poison)
            .map(|poison| format!("poison {poison}")),
    );
    words
        .extend(change(&other, target.stun, |after| after.stun).map(|stun| format!("stun {stun}")));
    for (index, counter) in rulebook.counters.iter().enumerate() {
        let count = |vitals: &Vitals<i32>| vitals.counters.values[index];
        let whose = if attempt.side == Side::Hero {
            ["your", "its"]
        } else {
            ["its", "your"]
        };
        for ((outcomes, before), whose) in [(&own, user), (&other, target)].into_iter().zip(whose) {
            words.extend(
                change(outcomes, count(before), count)
                    .map(|value| format!("{whose} {} → {value}", counter.key)),
            );
        }
    }
    words.extend((hits < 1.0).then(|| format!("hits {}", brief_percent(hits))));
    Ok(words)
}

/// The values that a number may have afterwards, unless it is sure to stay at `before`.
fn change(outcomes: &Outcomes, before: i32, of: impl Fn(&Vitals<i32>) -> i32) -> Option<String> {
    let values = || outcomes.branches.iter().map(|branch| of(&branch.vitals));
    let (least, most) = values().min().zip(values().max())?;
    ((least, most) != (before, before)).then(|| span(least, most))
}

/// The damage of a move that doesn't miss. A distribution counts a miss as 0.
fn damage(dealt: &Distribution, hits: f64) -> String {
    /// A chance below this is only rounding.
    const NONE: f64 = 1e-9;
    let is_only_misses = |(range, each): &&(std::ops::RangeInclusive<u32>, f64)| {
        *range.start() == 0 && hits < 1.0 && (each - (1.0 - hits)).abs() < NONE
    };
    let least = match dealt.stretches().first().filter(is_only_misses) {
        Some((range, _)) if *range.end() > 0 => 1,
        Some(_) => dealt
            .stretches()
            .get(1)
            .map_or(0, |(range, _)| *range.start()),
        None => dealt.least(),
    };
    damage_between(least as i32, dealt.most() as i32)
}

fn damage_between(least: i32, most: i32) -> String {
    if most < 1 {
        "no damage".into()
    } else {
        format!("{} damage", span(least, most))
    }
}
