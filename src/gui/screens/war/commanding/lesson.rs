//! The first battle's prompts. Each waits until the player has done what it says.

use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Select,
    Place,
    March,
    Queue,
    Attack,
    Hold,
    Start,
    Pause,
    Resume,
}

/// All that can go wrong comes before the start, where it costs nothing.
const STEPS: [(Deed, &str); 9] = [
    (
        Deed::Select,
        "Your regiments are the numbered ones. Click some pikes on the field, or press 1.",
    ),
    (
        Deed::Place,
        "Drag it to another place within the dashed zone. By keys: V, the arrows, Enter.",
    ),
    (
        Deed::Attack,
        "Right-click an enemy to attack it, even before the start. By keys: K, Enter.",
    ),
    (
        Deed::Hold,
        "That would be rash. Press H, and the regiment holds its ground instead.",
    ),
    (
        Deed::March,
        "Right-click the mouth of the pass, and it will march there. By keys: M, the arrows, Enter.",
    ),
    (
        Deed::Queue,
        "With Shift, an order comes after the last. Shift and right-click in the middle of the pass.",
    ),
    (
        Deed::Start,
        "Send the others after it: a dragged box selects several. Then press Space to start.",
    ),
    (
        Deed::Pause,
        "Press Space to pause. You can give orders at any time, paused or not.",
    ),
    (
        Deed::Resume,
        "The bar under a banner is morale: when it is empty, the regiment runs. Press Space to go on.",
    ),
];

#[derive(Default)]
pub struct ControlsLesson {
    done: BTreeSet<Deed>,
}

pub struct LessonStep {
    /// From 1.
    pub number: usize,
    pub count: usize,
    pub text: &'static str,
}

impl ControlsLesson {
    pub fn note(&mut self, deed: Deed) {
        self.done.insert(deed);
    }

    /// `None` once all is done. Nobody is asked to place a regiment after the start.
    pub fn step(&self, is_placing: bool) -> Option<LessonStep> {
        let is_due = |deed| !self.done.contains(&deed) && (is_placing || deed != Deed::Place);
        let place = STEPS.iter().position(|&(deed, _)| is_due(deed))?;
        Some(LessonStep {
            number: place + 1,
            count: STEPS.len(),
            text: STEPS[place].1,
        })
    }
}
