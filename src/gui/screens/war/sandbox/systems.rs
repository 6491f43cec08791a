//! Turns the sandbox's edits into steps, keeps them, and saves a draft as a scenario file.

use std::convert::Infallible;

use bevy::prelude::*;

use super::super::command::WarCommand;
use super::super::running::CurrentWar;
use super::state::Sandbox;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::kept_work::KeptWork;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;
use crate::text::quoted;

/// An edit is kept at once. It is one step back when the button is up and the typing is done.
pub fn commit(
    ui: Res<RootUi>,
    mut sandbox: ResMut<Sandbox>,
    mut orders: MessageWriter<WarCommand>,
    mut kept: ResMut<KeptWork>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
    mut has_told_of_draft: Local<bool>,
) {
    if !*has_told_of_draft && let Some(draft) = sandbox.waiting_draft() {
        let name = quoted(&draft.name);
        notices.info(format!("Your draft {name} is in the sandbox (B)."));
        *has_told_of_draft = true;
    }

    if let Some(notice) = sandbox.notice.take() {
        notices.info(notice);
    }

    let is_editing = ui.input(|input| input.pointer.any_down()) || ui.ctx().text_edit_focused();
    if !is_editing && sandbox.commit() {
        orders.write(WarCommand::TakeDraft);
    }

    if let Some(work) = sandbox.take_changed_work() {
        kept.sandbox.keep(work);
        pace.at_once();
    }
}

pub fn save(
    mut chosen: MessageReader<FileChosen>,
    sandbox: Res<Sandbox>,
    current: Res<CurrentWar>,
    mut writer: ResMut<FileWriter>,
) {
    for chosen in chosen.read() {
        let Some(path) = chosen.path_for(FilePurpose::SaveWar) else {
            continue;
        };
        let draft = sandbox.open_draft().clone();
        let seed_flag = match &current.0 {
            Some(war) => format!(" --seed {}", war.plan.seed),
            None => String::new(),
        };
        writer.export(path, move || {
            let command = format!("dwemthy war THIS_FILE{seed_flag}");
            let heading = format!("# To play the war as it was in the sandbox: {command}\n");
            Ok::<_, Infallible>(heading + draft.to_toml().as_str())
        });
    }
}
