//! The steps that Undo and Redo go through, and the edited drafts that others have taken the place of.

use serde::{Deserialize, Serialize};

use crate::scenario::draft::WarDraft;

const STEPS_KEPT: usize = 200;

#[derive(Clone)]
struct DraftStep {
    draft: WarDraft,
    /// The same for all the steps that stem from one war.
    lineage: u64,
    /// Whether it holds work of the user's, and is not just a war as it was taken up.
    is_edited: bool,
}

#[derive(Default)]
pub struct DraftHistory {
    /// The present step is on top.
    past: Vec<DraftStep>,
    future: Vec<DraftStep>,
    /// The last step of each edited lineage but the present one, the oldest first.
    set_aside: Vec<DraftStep>,
    last_lineage: u64,
}

/// What the sandbox keeps from one start to the next. It is a stored format: that of `sandbox.json`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SandboxWork {
    /// The one in the sandbox, if it has been edited.
    pub draft: Option<WarDraft>,
    pub set_aside: Vec<WarDraft>,
}

impl DraftHistory {
    pub fn resuming(work: SandboxWork) -> Self {
        let mut history = Self::default();
        for draft in work.set_aside {
            let step = history.first_step(draft, true);
            history.set_aside.push(step);
        }
        if let Some(draft) = work.draft {
            let step = history.first_step(draft, true);
            history.past.push(step);
        }
        history
    }

    /// `draft` is the one on the screen, which may be ahead of the last step.
    pub fn work(&self, draft: Option<&WarDraft>) -> SandboxWork {
        let is_as_taken_up = self
            .past
            .last()
            .is_some_and(|step| !step.is_edited && Some(&step.draft) == draft);
        SandboxWork {
            draft: if is_as_taken_up { None } else { draft.cloned() },
            set_aside: self.set_aside().cloned().collect(),
        }
    }

    /// The draft as of the last step.
    pub fn present(&self) -> Option<&WarDraft> {
        self.past.last().map(|step| &step.draft)
    }

    pub fn set_aside(&self) -> impl Iterator<Item = &WarDraft> {
        self.set_aside.iter().map(|step| &step.draft)
    }

    /// Starts on another war.
    pub fn take_up(&mut self, draft: WarDraft) {
        let step = self.first_step(draft, false);
        self.push(step);
    }

    /// Makes a step of any change to the present draft. Returns whether there was one.
    pub fn record(&mut self, draft: &WarDraft) -> bool {
        let present = self.past.last().expect("a draft starts with a step");
        if present.draft == *draft {
            return false;
        }
        self.push(DraftStep {
            draft: draft.clone(),
            lineage: present.lineage,
            is_edited: true,
        });
        true
    }

    /// `place` is among those that are set aside.
    pub fn go_back_to(&mut self, place: usize) {
        self.push(self.set_aside[place].clone());
    }

    pub fn discard(&mut self, place: usize) {
        self.set_aside.remove(place);
    }

    pub fn can_undo(&self) -> bool {
        self.past.len() > 1
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        debug_assert!(self.can_undo());
        let lineage = self.past[self.past.len() - 2].lineage;
        self.switch_to(lineage);
        self.future.extend(self.past.pop());
    }

    pub fn redo(&mut self) {
        let step = self.future.pop().expect("Redo is enabled only after Undo");
        self.switch_to(step.lineage);
        self.past.push(step);
    }

    fn first_step(&mut self, draft: WarDraft, is_edited: bool) -> DraftStep {
        self.last_lineage += 1;
        DraftStep {
            draft,
            lineage: self.last_lineage,
            is_edited,
        }
    }

    fn push(&mut self, step: DraftStep) {
        self.switch_to(step.lineage);
        self.past.push(step);
        self.past
            .drain(..self.past.len().saturating_sub(STEPS_KEPT));
        self.future.clear();
    }

    /// Call it before any step becomes the present one, so that no edited draft is left only in Undo's reach.
    fn switch_to(&mut self, lineage: u64) {
        self.set_aside.retain(|step| step.lineage != lineage);
        if let Some(present) = self.past.last()
            && present.lineage != lineage
            && present.is_edited
        {
            self.set_aside.push(present.clone());
        }
    }
}
