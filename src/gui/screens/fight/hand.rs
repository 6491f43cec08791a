//! The bottom panel: the autoplay bar and the timeline, over the cards and the log.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Layout, Panel, vec2};

use super::autoplay::Autoplay;
use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use super::odds::Odds;
use super::sets::FightPanel;
use super::timeline::Timeline;
use super::toolbar::Tools;
use super::{cards, log};
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Hand));
}

const CARD_HEIGHT: f32 = 150.0;
const SHORT_CARD_HEIGHT: f32 = 42.0;

fn show(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut art: ResMut<Art>,
    (duel, summary, cast, odds): (Res<Duel>, Res<FightSummary>, Res<Cast>, Res<Odds>),
    (tools, mut autoplay): (Res<Tools>, ResMut<Autoplay>),
    mut timeline: Local<Timeline>,
    mut orders: MessageWriter<FightCommand>,
) {
    let has_room = tools.dock.is_none();
    Panel::bottom("hand").frame(widgets::panel()).resizable(false).show_inside(&mut ui, |ui| {
        if tools.shows_autoplay {
            orders.write_batch(autoplay.show(ui, &keys, summary.status.fallen).map(FightCommand::Autoplay));
        }
        if has_room || !tools.shows_autoplay {
            orders.write_batch(timeline.show(ui, &keys, &summary, &duel).map(FightCommand::Seek));
        }
        let (width, count) = (ui.available_width(), odds.moves.len() as f32);
        let card = if has_room {
            vec2((width * 0.172).min(260.0), CARD_HEIGHT)
        } else {
            vec2((width - ui.spacing().item_spacing.x * (count - 1.0)) / count, SHORT_CARD_HEIGHT)
        };
        ui.allocate_ui_with_layout(vec2(width, card.y), Layout::left_to_right(Align::Min), |ui| {
            let clicked = cards::show(ui, card, &summary.status, &odds.moves, duel.shows_hints, &mut art);
            orders.write_batch(clicked.map(FightCommand::Play));
            if has_room {
                log::show(ui, &duel.log, &cast);
            }
        });
    });
}
