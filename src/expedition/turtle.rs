//! The one line that an expedition must not yield to: guard when the foe means to strike, and else strike.

use crate::planner::PlayoutState;
use crate::rules::{Move, Rulebook, Side};
use crate::scenario::Encounter;
use crate::strategy::MeanEffect;

/// Its best guard or its hardest blow, as things stand. A quick move comes first, since it costs no turn.
pub(super) fn turtle_move(now: &PlayoutState, encounter: &Encounter, rulebook: &Rulebook) -> Move {
    let effect_of = |side: Side, choice: Move| {
        let vitals = [&now.hero, &now.head.vitals];
        MeanEffect::of(&encounter.opponents(rulebook).attempt(side, choice, vitals))
    };
    let moves = &encounter.hero.profile.moves;
    let mut playable = moves.to_vec();
    playable.retain(|&choice| rulebook.can_play(choice, moves, &now.hero));
    if let Some(&quick) = playable
        .iter()
        .find(|&&choice| rulebook.rule(choice).is_quick)
    {
        return quick;
    }

    let mut effects: Vec<MeanEffect> = playable
        .iter()
        .map(|&choice| effect_of(Side::Hero, choice))
        .collect();
    effects.sort_by(|a, b| a.harm().total_cmp(&b.harm()));
    let intent = now.head.next_move(&encounter.foe_group);
    if effect_of(Side::Array, intent).damage > 0.0 {
        effects.sort_by(|a, b| a.guard.total_cmp(&b.guard));
    }
    effects
        .last()
        .expect("a hero has a move that is always ready")
        .choice
}
