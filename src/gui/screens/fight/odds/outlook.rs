//! What the next turn may bring, in words: each of the hero's moves, and the foe's.

use crate::gui::look::widgets::{brief_percent, span};
use crate::odds::{Distribution, Forecast, Impact};
use crate::rules::action::begin_action;
use crate::rules::exchange::Opponents;
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::rulebook_moves::guard_held;
use crate::rules::{Effort, Move, Rulebook, Side, TooMany, Vitals};
use crate::scenario::{Encounter, Lineup};
use crate::text::shortened;

/// Shown in place of the figures of a move that is too large to work out.
pub const TOO_LARGE: &str = "too many outcomes to count";

const LONGEST_NAME: usize = 16;

pub struct Outlook {
    /// In the order of the hero's list.
    pub moves: Vec<MoveOutlook>,
    /// The foe's next move, if the hero's changes nothing.
    pub intent: ActionSummary,
}

pub struct MoveOutlook {
    pub summary: ActionSummary,
    /// `None` if the move can't be played, or is too large.
    pub forecast: Option<Forecast>,
}

/// What one action does, in a few words for each effect. It leaves out what the action can't change.
#[derive(Default)]
pub struct ActionSummary {
    pub effects: Vec<String>,
    /// The names of those that it may set off.
    pub triggers: Vec<String>,
}

impl Outlook {
    /// `None` once no foe is left. It is quick for a classic fight, and may take seconds for another.
    pub fn of(lineup: &Lineup) -> Option<Self> {
        let encounter = lineup.encounters().next()?;
        let move_outlook = |&choice: &Move| {
            let forecast = Forecast::new(lineup, choice);
            let summary =
                summarise_hero_move(&encounter, &lineup.rulebook, choice, forecast.as_ref());
            MoveOutlook { summary, forecast }
        };
        Some(Self {
            moves: encounter
                .hero
                .profile
                .moves
                .iter()
                .map(move_outlook)
                .collect(),
            intent: summarise_intent(&encounter, &lineup.rulebook),
        })
    }
}

impl ActionSummary {
    pub fn text(&self) -> String {
        self.effects.join(", ")
    }

    fn only(effect: impl Into<String>) -> Self {
        Self {
            effects: vec![effect.into()],
            triggers: Vec::new(),
        }
    }

    fn of(opponents: Opponents, attempt: &Attempt) -> Self {
        if attempt.user.stun > 0 {
            return Self::only("lost to stun");
        }
        match describe_effects(opponents, attempt) {
            Ok(summary) if summary.effects.is_empty() => Self::only("no effect"),
            Ok(summary) => summary,
            Err(TooMany) => Self::only(TOO_LARGE),
        }
    }
}

fn summarise_hero_move(
    encounter: &Encounter,
    rulebook: &Rulebook,
    choice: Move,
    forecast: Option<&Forecast>,
) -> ActionSummary {
    let hero = &encounter.hero;
    if hero.vitals.life < 1 || !rulebook.can_play(choice, &hero.profile.moves, &hero.vitals) {
        return ActionSummary::default();
    }

    if !rulebook.rule_set.has_move_lists
        && let Some(forecast) = forecast
    {
        let mut effects = vec![describe_damage(&forecast.dealt, 1.0)];
        if choice == Move::Lettuce {
            effects.push(format!("heals {}", span(0, hero.vitals.charisma - 1)));
        }
        return ActionSummary {
            effects,
            triggers: Vec::new(),
        };
    }

    let attempt = encounter.opening(rulebook, Side::Hero, choice);
    ActionSummary::of(encounter.opponents(rulebook), &attempt)
}

fn summarise_intent(encounter: &Encounter, rulebook: &Rulebook) -> ActionSummary {
    let foe = &encounter.foe_group.foe;
    if !rulebook.rule_set.has_move_lists {
        let maximum = foe.vitals.stats().reach() - 1;
        return ActionSummary::only(describe_damage_between(0, maximum));
    }

    // The hero acts first, so the foe meets a guard that is up now only if it has had its drop.
    let mut hero = encounter.hero.vitals;
    begin_action(&mut hero);
    hero.guard = guard_held(&encounter.hero.vitals);
    let next_move = foe.profile.next_move(foe.place, &foe.vitals);
    let opponents = encounter.opponents(rulebook);
    let attempt = opponents.attempt(Side::Array, next_move, [&hero, &foe.vitals]);
    ActionSummary::of(opponents, &attempt)
}

fn describe_effects(opponents: Opponents, attempt: &Attempt) -> Result<ActionSummary, TooMany> {
    let effort = &mut Effort::ample();
    let on_user = attempt.on_user(effort)?;
    let mut on_target = attempt.on_target(effort)?;

    let impact = Impact::of(opponents, attempt, effort)?;
    let can_miss = impact.hits < 1.0;
    if can_miss {
        // The effects are told as they are on a hit, and a miss is the last branch.
        on_target.branches.pop();
    }

    let mut effects = Vec::new();
    if attempt.wounds() {
        effects.push(describe_damage(&impact.damage, impact.hits));
    }
    effects.extend(describe_healing(attempt.user, &on_user));
    effects.extend(describe_conditions(attempt, &on_user, &on_target));
    effects.extend(describe_counters(attempt, &on_user, &on_target));
    if can_miss {
        effects.push(format!("hits {}", brief_percent(impact.hits)));
    }
    let name_of = |&id| shortened(&attempt.rulebook.trigger(id).name, LONGEST_NAME);
    let triggers: Vec<String> = impact.triggers.iter().map(name_of).collect();
    effects.extend(describe_reactions(attempt, &impact, &triggers));
    Ok(ActionSummary { effects, triggers })
}

/// Its blows, whether it is quick, and the triggers that it may set off.
fn describe_reactions(attempt: &Attempt, impact: &Impact, triggers: &[String]) -> Vec<String> {
    let rulebook = attempt.rulebook;
    let mut words = Vec::new();
    if let blows @ 2.. = rulebook.rule(attempt.id).times {
        // The damage is of the blows that are struck, and those stop at a death.
        let may_stop = i64::from(impact.damage.most()) >= i64::from(attempt.target.life);
        let until = if may_stop {
            " unless it kills first"
        } else {
            ""
        };
        words.push(format!("{blows} blows{until}"));
    }
    if attempt.is_quick() {
        words.push("quick".into());
    }

    match triggers {
        [] => {}
        [name] => words.push(format!("may set off {name}")),
        _ => words.push(format!("{} triggers", triggers.len())),
    }
    words
}

fn describe_healing(user: &Vitals<i32>, on_user: &Outcomes) -> Option<String> {
    if on_user.gain.most() <= 0 {
        return None;
    }

    let missing_life = user.max_life.saturating_sub(user.life);
    let minimum = on_user.gain.least().min(missing_life);
    let maximum = on_user.gain.most().min(missing_life);
    Some(format!("heals {}", span(minimum, maximum)))
}

fn describe_conditions(attempt: &Attempt, on_user: &Outcomes, on_target: &Outcomes) -> Vec<String> {
    let target = attempt.target;
    let held = guard_held(attempt.user);
    let mut effects = Vec::new();
    if let Some(guard) = span_if_changed(on_user, 0, |after| after.guard - held) {
        effects.push(format!("guard {guard}"));
    }
    if let Some(poison) = span_if_changed(on_target, 0, |after| after.poison - target.poison) {
        effects.push(format!("poison {poison}"));
    }
    if let Some(stun) = span_if_changed(on_target, target.stun, |after| after.stun) {
        effects.push(format!("stun {stun}"));
    }
    effects
}

fn describe_counters(attempt: &Attempt, on_user: &Outcomes, on_target: &Outcomes) -> Vec<String> {
    let users = possessive(attempt.side);
    let targets = possessive(attempt.side.other());

    let mut effects = Vec::new();
    for (index, counter) in attempt.rulebook.counters.iter().enumerate() {
        let count = |vitals: &Vitals<i32>| vitals.counters.values[index];
        for (whose, before, outcomes) in [
            (users, attempt.user, on_user),
            (targets, attempt.target, on_target),
        ] {
            let change = span_if_changed(outcomes, 0, |after| count(after) - count(before));
            if let Some(change) = change {
                let plus = if change.starts_with('-') { "" } else { "+" };
                effects.push(format!("{whose} {} {plus}{change}", counter.key));
            }
        }
    }
    effects
}

fn possessive(side: Side) -> &'static str {
    match side {
        Side::Hero => "your",
        Side::Array => "its",
    }
}

/// The values that a number may have afterwards, unless it is sure to stay at `before`.
fn span_if_changed(
    outcomes: &Outcomes,
    before: i32,
    read: impl Fn(&Vitals<i32>) -> i32,
) -> Option<String> {
    let values = || outcomes.branches.iter().map(|branch| read(&branch.vitals));
    let minimum = values().min()?;
    let maximum = values().max()?;
    if minimum == before && maximum == before {
        return None;
    }
    Some(span(minimum, maximum))
}

fn describe_damage(dealt: &Distribution, hit_chance: f64) -> String {
    describe_damage_between(
        minimum_on_a_hit(dealt, hit_chance) as i32,
        dealt.most() as i32,
    )
}

/// A distribution counts a miss as 0 damage, which a hit may be unable to do.
fn minimum_on_a_hit(dealt: &Distribution, hit_chance: f64) -> u32 {
    /// Chances that are closer than this differ only by rounding.
    const ROUNDING: f64 = 1e-9;

    let [(lowest, chance_of_each), higher @ ..] = dealt.stretches() else {
        return dealt.least();
    };
    let miss_chance = 1.0 - hit_chance;
    let only_misses_do_nothing = *lowest.start() == 0
        && miss_chance > 0.0
        && (chance_of_each - miss_chance).abs() < ROUNDING;

    if !only_misses_do_nothing {
        dealt.least()
    } else if *lowest.end() > 0 {
        1
    } else {
        // A move that never hits has no other stretch.
        higher.first().map_or(0, |(range, _)| *range.start())
    }
}

fn describe_damage_between(minimum: i32, maximum: i32) -> String {
    if maximum < 1 {
        "no damage".into()
    } else {
        format!("{} damage", span(minimum, maximum))
    }
}
