//! What a move would do, worked out before any fight, in a few words.

use crate::gui::look::widgets::span;
use crate::gui::shared::reactions::describe_reactions;
use crate::rules::exchange::Opponents;
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::{Effort, Move, Rulebook, Side, TooMany, Vitals};
use crate::scenario::{Creature, Scenario};

/// One of a foe's moves.
pub struct PatternMove {
    pub choice: Move,
    /// Empty for a move with too many outcomes to count in a frame.
    pub effects: String,
}

/// What a hero's move does to the hero's own double, unless it has too many outcomes to count.
pub fn describe_hero_move(library: &Scenario, hero: &Creature, choice: Move) -> Option<String> {
    let lineup = library.lineup_of(hero, hero);
    let encounter = lineup.encounters().next().expect("the lineup has one foe");
    let attempt = encounter.opening(library.rulebook(), Side::Hero, choice);
    describe_effects(encounter.opponents(library.rulebook()), &attempt).ok()
}

/// What each of a foe's first moves would do to a hero who stood still. Counters build up on the way.
pub fn describe_pattern(
    library: &Scenario,
    hero: &Creature,
    foe: &Creature,
    count: usize,
) -> Vec<PatternMove> {
    let lineup = library.lineup_of(hero, foe);
    let encounter = lineup.encounters().next().expect("the lineup has one foe");
    let mut user = encounter.foe_group.foe.vitals;
    let mut target = encounter.hero.vitals;

    let opponents = encounter.opponents(library.rulebook());
    let mut pattern = Vec::new();
    for &choice in foe.profile.moves.iter().take(count) {
        let attempt = opponents.attempt(Side::Array, choice, [&target, &user]);
        let effects = describe_effects(opponents, &attempt).unwrap_or_else(|TooMany| String::new());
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

fn describe_effects(opponents: Opponents, attempt: &Attempt) -> Result<String, TooMany> {
    let effort = &mut Effort::slight();
    let on_user = attempt.on_user(effort)?;
    let on_target = attempt.on_target(effort)?;

    let mut effects = Vec::new();
    let damage = on_target.loss();
    if damage.most() > 0 {
        effects.push(format!("{} damage", span(damage.least(), damage.most())));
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

    effects.extend(describe_reactions(opponents, attempt));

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
