//! What a move would do, worked out before any fight, in a few words.

use std::sync::Arc;

use crate::gui::look::widgets::span;
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::{Effort, Move, Rulebook, Side, TooMany, Vitals};
use crate::scenario::{Creature, Scenario};

/// One of a foe's moves.
pub struct PatternMove {
    pub choice: Move,
    /// Empty for a move with too many outcomes to count in a frame.
    pub effects: String,
}

/// What a hero's move does, unless it has too many outcomes to count.
pub fn describe_hero_move(library: &Scenario, hero: &Creature, choice: Move) -> Option<String> {
    try_on_plain_foe(library, hero, choice, describe_blows).ok()
}

/// A text with `{damage}`, `{guard}`, `{poison}` and `{heal}` put as this hero's figures for one blow that hits.
pub fn fill_in_figures(text: &str, library: &Scenario, hero: &Creature, choice: Move) -> String {
    if !text.contains('{') {
        return text.into();
    }
    let figures = try_on_plain_foe(library, hero, choice, |attempt| {
        let effort = &mut Effort::slight();
        let on_user = attempt.on_user(effort)?;
        let on_target = on_a_hit(attempt.on_target(effort)?);
        let span_of = |outcomes: &Outcomes, read: fn(&Vitals<i32>) -> i32| {
            let values = || outcomes.branches.iter().map(|branch| read(&branch.vitals));
            span(values().min().unwrap_or(0), values().max().unwrap_or(0))
        };
        let damage = on_target.loss();
        Ok([
            span(damage.least(), damage.most()),
            span_of(&on_user, |user| user.guard),
            span_of(&on_target, |target| target.poison),
            span(on_user.gain.least(), on_user.gain.most()),
        ])
    });

    let figures = figures.unwrap_or_else(|TooMany| std::array::from_fn(|_| "some".into()));
    let names = ["{damage}", "{guard}", "{poison}", "{heal}"];
    (names.into_iter().zip(figures)).fold(text.into(), |text: String, (name, figure)| {
        text.replace(name, &figure)
    })
}

/// The foe is the hero's double, without its traits.
fn try_on_plain_foe<T>(
    library: &Scenario,
    hero: &Creature,
    choice: Move,
    describe: impl FnOnce(&Attempt) -> Result<T, TooMany>,
) -> Result<T, TooMany> {
    let mut hero = hero.clone();
    Arc::make_mut(&mut hero.profile).moves = [choice].into();
    let mut foe = hero.clone();
    for value in &mut Arc::make_mut(&mut foe.profile).traits {
        value.number = 0;
    }

    let lineup = library.lineup_of(&hero, &foe);
    let encounter = lineup.encounters().next().expect("the lineup has one foe");
    let attempt = encounter.opening(library.rulebook(), Side::Hero, choice);
    describe(&attempt)
}

/// What each of some of a foe's moves would do to a hero who stood still. Counters build up on the way.
pub fn describe_pattern(
    library: &Scenario,
    hero: &Creature,
    foe: &Creature,
    moves: &[Move],
) -> Vec<PatternMove> {
    let lineup = library.lineup_of(hero, foe);
    let encounter = lineup.encounters().next().expect("the lineup has one foe");
    let mut user = encounter.foe_group.foe.vitals;
    let mut target = encounter.hero.vitals;

    let opponents = encounter.opponents(library.rulebook());
    let mut pattern = Vec::new();
    for &choice in moves {
        let attempt = opponents.attempt(Side::Array, choice, [&target, &user]);
        let effects = describe_blows(&attempt).unwrap_or_else(|TooMany| String::new());
        pattern.push(PatternMove { choice, effects });

        let on_user = attempt.on_user(&mut Effort::slight());
        let on_target = attempt.on_target(&mut Effort::slight());
        carry_counters_over(&mut user, on_user);
        carry_counters_over(&mut target, on_target);
    }
    pattern
}

/// From a move's first outcome. One with too many to count leaves them as they were.
fn carry_counters_over(vitals: &mut Vitals<i32>, outcomes: Result<Outcomes, TooMany>) {
    if let Ok(outcomes) = outcomes
        && let Some(branch) = outcomes.branches.first()
    {
        vitals.counters.values = branch.vitals.counters.values;
    }
}

fn on_a_hit(mut on_target: Outcomes) -> Outcomes {
    if on_target.hits < 1.0 && on_target.branches.len() > 1 {
        // A miss is the last branch.
        on_target.branches.pop();
    }
    on_target
}

fn describe_blows(attempt: &Attempt) -> Result<String, TooMany> {
    let effort = &mut Effort::slight();
    let on_user = attempt.on_user(effort)?;
    let on_target = on_a_hit(attempt.on_target(effort)?);

    let mut effects = Vec::new();
    let damage = on_target.loss();
    if damage.most() > 0 {
        let each = span(damage.least(), damage.most());
        effects.push(match attempt.rulebook.rule(attempt.id).times {
            1 => format!("{each} damage"),
            blows => format!("{blows} × {each} damage"),
        });
    }
    if on_target.hits < 1.0 {
        effects.push("may miss".into());
    }
    let healing = &on_user.gain;
    if healing.most() > 0 {
        effects.push(format!("heals {}", span(healing.least(), healing.most())));
    }

    let rulebook = attempt.rulebook;
    effects.extend(describe_conditions(
        rulebook,
        attempt.side,
        attempt.user,
        &on_user,
    ));
    effects.extend(describe_conditions(
        rulebook,
        attempt.side.other(),
        attempt.target,
        &on_target,
    ));

    if effects.is_empty() {
        return Ok("no effect".into());
    }
    Ok(effects.join(", "))
}

/// What a move's last outcome leaves on the creature of one side.
fn describe_conditions(
    rulebook: &Rulebook,
    side: Side,
    before: &Vitals<i32>,
    outcomes: &Outcomes,
) -> Vec<String> {
    let Some(branch) = outcomes.branches.last() else {
        return Vec::new();
    };
    let after = &branch.vitals;

    let mut effects = Vec::new();
    for (name, value) in [
        ("guard", after.guard),
        ("poison", after.poison),
        ("stun", after.stun),
    ] {
        if value > 0 {
            effects.push(format!("{name} {value}"));
        }
    }

    let whose = if side == Side::Hero { "your " } else { "" };
    for (index, counter) in rulebook.counters.iter().enumerate() {
        let change = after.counters.values[index] - before.counters.values[index];
        if change != 0 {
            effects.push(format!("{whose}{} {change:+}", counter.key));
        }
    }
    effects
}
