//! Which of the fight's tools are open.

use bevy::prelude::*;
use egui::{Panel, Ui};

use super::command::FightOpened;
use crate::gui::look::widgets;

pub fn plugin(app: &mut App) {
    app.init_resource::<OpenTools>().add_observer(close_tools);
}

const MINIMUM_DOCK_HEIGHT: f32 = 330.0;

#[derive(Resource, Default)]
pub struct OpenTools {
    pub dock: Option<Dock>,
    /// Set as a dock is opened, until its field has taken the focus.
    pub wants_focus: bool,
    pub shows_autoplay: bool,
    pub shows_tip: bool,
    pub shows_help: bool,
}

/// A tool that fills the lower part of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dock {
    Inspector,
    Console,
}

impl OpenTools {
    pub fn toggle_dock(&mut self, dock: Dock) {
        self.dock = if self.dock == Some(dock) {
            None
        } else {
            Some(dock)
        };
        self.wants_focus = true;
    }
}

/// A run condition.
pub fn is_docked(dock: Dock) -> impl Fn(Res<OpenTools>) -> bool {
    move |tools| tools.dock == Some(dock)
}

/// Where a dock goes.
pub fn dock_panel(ui: &Ui) -> Panel {
    let height = (ui.available_height() * 0.5).max(MINIMUM_DOCK_HEIGHT);
    Panel::bottom("dock")
        .frame(widgets::panel())
        .exact_size(height)
        .resizable(false)
}

fn close_tools(opened: On<FightOpened>, mut tools: ResMut<OpenTools>) {
    *tools = OpenTools {
        shows_autoplay: opened.pilot.is_some(),
        ..default()
    };
}
