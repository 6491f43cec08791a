//! The sandbox's draft, the scenario that is made of it, and the tool in hand.

use std::sync::Arc;

use bevy::prelude::{FromWorld, Resource, World};
use egui::{Key, Modifiers, Ui};

use super::super::form::WarForm;
use super::creatures::CreaturePicker;
use super::history::{DraftHistory, SandboxWork};
use super::tools::{SandboxTool, ToolDrag};
use super::typed_orders::TypedOrders;
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::gui::shared::kept_work::KeptWork;
use crate::scenario::Scenario;
use crate::scenario::draft::{RegimentPlace, WarDraft};
use crate::strategy::Strategy;
use crate::warnings::Warnings;

#[derive(Resource)]
pub struct Sandbox {
    pub is_open: bool,
    /// Why the draft can't be played.
    pub error: Option<String>,
    /// Why the tool in hand couldn't do its last work.
    pub(super) refusal: Option<String>,
    /// What an edit did besides what was asked, until the user has been told.
    pub(super) notice: Option<String>,
    pub(super) typed_orders: TypedOrders,
    pub(super) draft: Option<WarDraft>,
    pub(super) history: DraftHistory,
    /// Whether the draft has gone to another step, which is yet to be mustered.
    has_jumped: bool,
    last_playable: Option<PlayableDraft>,
    /// The war that the screen starts on, until the sandbox is first opened, if the last start left
    /// a draft. While the user has chosen no other, the sandbox opens on that draft.
    resumes_from: Option<Arc<Scenario>>,
    /// The work as it was last handed over to be kept.
    kept_work: SandboxWork,
    pub(super) tool: SandboxTool,
    pub(super) selected: Option<RegimentPlace>,
    pub(super) drag: Option<ToolDrag>,
    /// The brush's radius is one more than this, in steps.
    pub(super) brush: u8,
    pub(super) picker: CreaturePicker,
    /// The key of a trait to add, as it is being typed.
    pub(super) new_trait: String,
}

struct PlayableDraft {
    draft: WarDraft,
    scenario: Arc<Scenario>,
}

impl FromWorld for Sandbox {
    fn from_world(world: &mut World) -> Self {
        let stored: Option<SandboxWork> = world.resource_mut::<KeptWork>().sandbox.read();
        let work = stored.unwrap_or_default();
        let first_war = world.get_resource_or_init::<WarForm>().scenario.clone();
        Self {
            is_open: false,
            error: None,
            refusal: None,
            notice: None,
            typed_orders: TypedOrders::default(),
            draft: work.draft.clone(),
            history: DraftHistory::resuming(work.clone()),
            has_jumped: false,
            last_playable: None,
            resumes_from: work.draft.is_some().then_some(first_war),
            kept_work: work,
            tool: SandboxTool::Select,
            selected: None,
            drag: None,
            brush: 0,
            picker: CreaturePicker::default(),
            new_trait: String::new(),
        }
    }
}

impl Sandbox {
    /// Goes on with the draft if the form still shows its war, and otherwise takes up the form's.
    pub fn open(&mut self, form: &WarForm) -> Result<(), String> {
        let made_war = self.last_playable.as_ref().map(|made| &made.scenario);
        let drafts_war = made_war.or(self.resumes_from.as_ref());
        if !drafts_war.is_some_and(|war| form.is_just(war)) {
            self.take_up(form)?;
        }
        self.resumes_from = None;
        self.is_open = true;
        Ok(())
    }

    fn take_up(&mut self, form: &WarForm) -> Result<(), String> {
        let strategy = match form.strategy() {
            Some(typed) => {
                // The form shows the same warnings.
                let read = Strategy::text_of(typed, &Warnings::default());
                let (text, _) = read.map_err(|error| error.to_string())?;
                Some(text)
            }
            None => None,
        };
        let draft = WarDraft::new(&form.scenario, form.counts()?, strategy.as_deref())
            .map_err(|error| error.to_string())?;

        self.record_edits();
        let is_own_war_resized = self.last_playable.as_ref().is_some_and(|made| {
            Arc::ptr_eq(&made.scenario, &form.scenario) && self.draft.as_ref() == Some(&made.draft)
        });
        if is_own_war_resized {
            self.history.record(&draft);
        } else {
            self.history.take_up(draft);
        }
        self.show_present_step();
        Ok(())
    }

    /// The draft as its file would be read, if the sandbox is open and the draft can be played.
    pub fn scenario(&mut self) -> Option<Arc<Scenario>> {
        if !self.is_open {
            return None;
        }
        let draft = self.open_draft().clone();
        let scenario = match &self.last_playable {
            Some(made) if made.draft == draft => Ok(made.scenario.clone()),
            _ => draft.to_scenario().map(Arc::new),
        };
        match scenario {
            Ok(scenario) => {
                self.error = None;
                self.last_playable = Some(PlayableDraft {
                    draft,
                    scenario: scenario.clone(),
                });
                Some(scenario)
            }
            Err(error) => {
                self.error = Some(error.to_string());
                None
            }
        }
    }

    /// While the sandbox is open.
    pub fn draft(&self) -> Option<&WarDraft> {
        self.is_open.then(|| self.open_draft())
    }

    pub(super) fn open_draft(&self) -> &WarDraft {
        self.draft.as_ref().expect("an open sandbox has a draft")
    }

    pub(super) fn open_draft_mut(&mut self) -> &mut WarDraft {
        self.draft.as_mut().expect("an open sandbox has a draft")
    }

    /// Whether a drag on the field is a tool's, and not the camera's.
    pub fn takes_drags(&self) -> bool {
        self.is_open && (self.drag.is_some() || self.tool != SandboxTool::Select)
    }

    /// Makes a step of any change. Returns whether there is another draft to muster.
    pub(super) fn commit(&mut self) -> bool {
        if !self.is_open {
            return false;
        }
        if let Some(draft) = &mut self.draft {
            self.typed_orders.hand_over(draft);
        }
        let has_jumped = std::mem::take(&mut self.has_jumped);
        self.record_edits() || has_jumped
    }

    fn record_edits(&mut self) -> bool {
        match &self.draft {
            Some(draft) => self.history.record(draft),
            None => false,
        }
    }

    /// The draft that the last start left, until the sandbox is first opened.
    pub(super) fn waiting_draft(&self) -> Option<&WarDraft> {
        self.resumes_from.as_ref().and(self.draft.as_ref())
    }

    /// The work, if it differs from what this last returned.
    pub(super) fn take_changed_work(&mut self) -> Option<SandboxWork> {
        let work = self.history.work(self.draft.as_ref());
        if work == self.kept_work {
            return None;
        }
        self.kept_work = work.clone();
        Some(work)
    }

    /// Sets the present draft aside for another.
    pub(super) fn start_on(&mut self, draft: WarDraft) {
        self.record_edits();
        self.history.take_up(draft);
        self.show_present_step();
        self.has_jumped = true;
    }

    /// `place` is among the drafts that are set aside.
    pub(super) fn go_back_to(&mut self, place: usize) {
        self.record_edits();
        self.history.go_back_to(place);
        self.show_present_step();
        self.has_jumped = true;
    }

    /// Redo and Undo, from right to left. Returns whether either was taken.
    pub fn show_history(&mut self, ui: &mut Ui, keys: &Hotkeys) -> bool {
        let redoes = history_button(ui, keys, "Redo", Key::Y, self.history.can_redo());
        let undoes = history_button(ui, keys, "Undo", Key::Z, self.history.can_undo());
        if redoes {
            self.history.redo();
        } else if undoes {
            self.history.undo();
        } else {
            return false;
        }
        self.show_present_step();
        true
    }

    fn show_present_step(&mut self) {
        self.draft = self.history.present().cloned();
        self.forget_regiments();
    }

    /// Call it whenever any regiment may have gone, or changed places.
    pub(super) fn forget_regiments(&mut self) {
        self.typed_orders = TypedOrders::default();
        self.deselect();
    }

    pub(super) fn deselect(&mut self) {
        self.selected = None;
        self.drag = None;
    }
}

/// Returns whether it was pressed: by a click, by its key, or by that key with Ctrl or Cmd.
fn history_button(ui: &mut Ui, keys: &Hotkeys, text: &str, key: Key, is_enabled: bool) -> bool {
    let button = ui.add_enabled_ui(is_enabled, |ui| widgets::keyed(ui, keys, text, key, false));
    let takes_shortcut = is_enabled && !keys.is_typing;
    button.inner
        || (takes_shortcut && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)))
}
