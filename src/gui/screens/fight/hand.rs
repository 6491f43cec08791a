//! The bottom panel: the autoplay bar and the timeline, over the cards and the log.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Layout, Panel, vec2};

use super::autoplay::Autoplay;
use super::cards::Hand;
use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use super::log;
use super::odds::Odds;
use super::sets::FightPanel;
use super::timeline::Timeline;
use super::toolbar::Tools;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Hand));
}

const CARDS_IN_A_ROW: usize = 4;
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
            orders.write_batch(
                autoplay.show(ui, &keys, &cast.scenario, summary.status.fallen).map(FightCommand::Autoplay),
            );
        }
        if has_room || !tools.shows_autoplay {
            orders.write_batch(timeline.show(ui, &keys, &summary, &duel).map(FightCommand::Seek));
        }
        let (width, gap, count) = (ui.available_width(), ui.spacing().item_spacing, odds.moves.len());
        let rows = count.div_ceil(CARDS_IN_A_ROW).max(1);
        let columns = count.div_ceil(rows).max(1);
        let height = if has_room { CARD_HEIGHT } else { (SHORT_CARD_HEIGHT + gap.y) * rows as f32 - gap.y };
        let card_width = match has_room {
            true if rows > 1 => (width * 0.19).min(290.0),
            true => (width * 0.172).min(260.0),
            false => (width + gap.x) / columns as f32 - gap.x,
        };
        let size = vec2(card_width, (height + gap.y) / rows as f32 - gap.y);
        ui.allocate_ui_with_layout(vec2(width, height), Layout::left_to_right(Align::Min), |ui| {
            let hand =
                Hand { moves: &odds.moves, book: cast.book(), status: &summary.status, shows_hints: duel.shows_hints };
            let clicked = ui.vertical(|ui| hand.show(ui, size, columns, &mut art)).inner;
            orders.write_batch(clicked.map(FightCommand::Play));
            if has_room {
                log::show(ui, &duel.log, &cast);
            }
        });
    });
}
