//! The draft, and its earlier and later states.

use std::sync::Arc;

use bevy::prelude::Resource;
use egui::{Key, Modifiers, Pos2, Ui};

use super::super::form::WarForm;
use super::creatures::Picker;
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::rules::Side;
use crate::scenario::Scenario;
use crate::scenario::draft::Draft;
use crate::scenario::terrain::{Area, Terrain, Tile};
use crate::strategy::Strategy;
use crate::warnings::Warnings;

const STEPS_KEPT: usize = 200;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Enlist(Side),
    Paint(Tile),
}

/// What the button is down for. Each has the cell where it began, or where the brush last was.
pub(super) enum Drag {
    /// The selected regiment, from this rectangle.
    Move(Pos2, Area),
    /// The selected regiment, whose far corner stays. It had so many in so many cells.
    Resize(Pos2, [u64; 2]),
    Enlist(Pos2),
    Paint(Pos2),
}

#[derive(Resource, Default)]
pub struct Sandbox {
    pub is_open: bool,
    /// Why the draft can't be played.
    pub error: Option<String>,
    /// Why the last creature that was picked could not join.
    pub(super) refusal: Option<String>,
    pub(super) draft: Option<Draft>,
    /// The draft as of the last step is on top.
    pub(super) past: Vec<Draft>,
    future: Vec<Draft>,
    /// The last sound draft, and the scenario that was made of it.
    made: Option<(Draft, Arc<Scenario>)>,
    pub(super) tool: Tool,
    /// A side, and a place among its regiments.
    pub(super) selected: Option<(Side, usize)>,
    pub(super) drag: Option<Drag>,
    /// The brush's radius is one more than this, in steps.
    pub(super) brush: u8,
    pub(super) picker: Picker,
}

impl Sandbox {
    /// Takes up the form's war. Whatever was there before is a step back.
    pub fn open(&mut self, form: &WarForm) -> Result<(), String> {
        if !self
            .made
            .as_ref()
            .is_some_and(|(_, made)| form.is_just(made))
        {
            let strategy = form
                .strategy()
                .map(|typed| Strategy::text_of(typed, &Warnings::default()))
                .transpose();
            let strategy = strategy
                .map_err(|error| error.to_string())?
                .map(|(text, _)| text);
            let draft = Draft::new(&form.scenario, form.counts()?, strategy.as_deref());
            (self.draft, self.selected) = (Some(draft.map_err(|error| error.to_string())?), None);
            self.record();
        }
        self.is_open = true;
        Ok(())
    }

    /// The draft as its file would be read, if the sandbox is open and the draft is sound.
    pub fn scenario(&mut self) -> Option<Arc<Scenario>> {
        let draft = self.draft.as_ref().filter(|_| self.is_open)?;
        let known = self
            .made
            .as_ref()
            .filter(|(known, _)| known == draft)
            .map(|(_, made)| Ok(made.clone()));
        let made = known.unwrap_or_else(|| draft.to_scenario().map(Arc::new));
        self.error = made.as_ref().err().map(ToString::to_string);
        Some(self.made.insert((draft.clone(), made.ok()?)).1.clone())
    }

    pub fn terrain(&self) -> Option<&Terrain> {
        self.draft
            .as_ref()
            .filter(|_| self.is_open)
            .map(|draft| &draft.armies.terrain)
    }

    /// Whether a drag on the field is a tool's, and not the camera's.
    pub fn takes_drags(&self) -> bool {
        self.is_open && (self.drag.is_some() || self.tool != Tool::Select)
    }

    /// Makes a step of any change. Returns whether there was one.
    pub(super) fn commit(&mut self) -> bool {
        self.is_open && self.record()
    }

    fn record(&mut self) -> bool {
        let Some(draft) = self
            .draft
            .as_ref()
            .filter(|&draft| self.past.last() != Some(draft))
        else {
            return false;
        };
        self.past.push(draft.clone());
        self.past
            .drain(..self.past.len().saturating_sub(STEPS_KEPT));
        self.future.clear();
        true
    }

    /// Redo and Undo, from right to left. Returns whether either was taken.
    pub fn show_history(&mut self, ui: &mut Ui, keys: &Hotkeys) -> bool {
        let mut button = |is_possible: bool, text, key| {
            let is_pressed = ui
                .add_enabled_ui(is_possible, |ui| widgets::keyed(ui, keys, text, key, false))
                .inner;
            is_pressed
                || (is_possible
                    && !keys.is_typing
                    && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)))
        };
        match (
            button(!self.future.is_empty(), "Redo", Key::Y),
            button(self.past.len() > 1, "Undo", Key::Z),
        ) {
            (true, _) => self.past.extend(self.future.pop()),
            (_, true) => self.future.extend(self.past.pop()),
            _ => return false,
        }
        (self.draft, self.selected, self.drag) = (self.past.last().cloned(), None, None);
        true
    }
}
