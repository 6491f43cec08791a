//! The sandbox: a draft of a war, the tools that change it, and its way back.

mod canvas;
mod creatures;
mod panel;
mod state;

use bevy::prelude::*;
pub use state::Sandbox;

use super::command::WarCommand;
use super::running::CurrentWar;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::writing::FileWriter;

/// An edit is one step back once the button is up and the typing is done.
pub fn commit(
    ui: Res<RootUi>,
    mut sandbox: ResMut<Sandbox>,
    mut orders: MessageWriter<WarCommand>,
) {
    if !ui.input(|input| input.pointer.any_down())
        && !ui.ctx().text_edit_focused()
        && sandbox.commit()
    {
        orders.write(WarCommand::TakeDraft);
    }
}

pub fn save(
    mut chosen: MessageReader<FileChosen>,
    sandbox: Res<Sandbox>,
    current: Res<CurrentWar>,
    mut writer: ResMut<FileWriter>,
) {
    for (path, draft) in chosen.read().filter_map(|chosen| {
        chosen
            .path_for(FilePurpose::SaveWar)
            .zip(sandbox.draft.clone())
    }) {
        let seed = current
            .0
            .as_ref()
            .map(|war| format!(" --seed {}", war.plan.seed))
            .unwrap_or_default();
        let heading =
            format!("# To play the war as it was in the sandbox: dwemthy war THIS_FILE{seed}\n");
        writer.export(path, move || {
            Ok::<_, std::convert::Infallible>(heading + draft.to_toml().as_str())
        });
    }
}
