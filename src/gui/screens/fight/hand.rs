//! The bottom panel: the autoplay bar and the timeline, over the cards and the log, or the result.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Layout, Panel, vec2};

use super::aid::WantedAid;
use super::autoplay::Autoplay;
use super::cards::Hand;
use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use super::log;
use super::odds::Odds;
use super::result::ResultPanel;
use super::retry::Discarded;
use super::sets::FightPanel;
use super::timeline::Timeline;
use super::toolbar::Tools;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::navigation::CurrentSetting;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Hand));
}

/// More cards than this go in two low rows.
const CARDS_IN_A_ROW: usize = 6;
const CARDS_BESIDE_THE_LOG: usize = 4;
const CARD_HEIGHT: f32 = 160.0;
const SHORT_CARD_HEIGHT: f32 = 42.0;

/// Whether a hand of so many cards fills the width of the screen, and leaves the log no room.
pub fn fills_the_width(cards: usize) -> bool {
    cards > CARDS_BESIDE_THE_LOG && cards <= CARDS_IN_A_ROW
}

fn show(
    (mut ui, keys, mut art): (ResMut<RootUi>, Res<Hotkeys>, ResMut<Art>),
    (duel, summary, cast, odds): (Res<Duel>, Res<FightSummary>, Res<Cast>, Res<Odds>),
    (tools, setting, mut autoplay): (Res<Tools>, Res<CurrentSetting>, ResMut<Autoplay>),
    (mut timeline, discarded): (Local<Timeline>, Res<Discarded>),
    mut result: ResultPanel,
    (mut orders, mut commands): (MessageWriter<FightCommand>, Commands),
) {
    let has_room = tools.dock.is_none();
    let details_at = ui.available_rect_before_wrap().center_top() + vec2(0.0, 8.0);
    Panel::bottom("hand")
        .frame(widgets::panel())
        .resizable(false)
        .show_inside(&mut ui, |ui| {
            if tools.shows_autoplay {
                orders.write_batch(
                    autoplay
                        .show(ui, &keys, &cast.scenario, summary.status.fallen)
                        .map(FightCommand::Autoplay),
                );
            }
            if has_room || !tools.shows_autoplay {
                match timeline.show(ui, &keys, &summary, &duel, &setting, discarded.is_held()) {
                    Some(seek @ FightCommand::Seek(_)) => {
                        commands.insert_resource(WantedAid::Rewind(seek))
                    }
                    other => _ = orders.write_batch(other),
                }
            }
            if has_room && result.is_due() {
                return result.show(ui, CARD_HEIGHT);
            }
            let (width, gap, count) = (
                ui.available_width(),
                ui.spacing().item_spacing,
                odds.moves.len(),
            );
            let rows = count.div_ceil(CARDS_IN_A_ROW).max(1);
            let columns = count.div_ceil(rows).max(1);
            let height = if has_room {
                CARD_HEIGHT
            } else {
                (SHORT_CARD_HEIGHT + gap.y) * rows as f32 - gap.y
            };
            let card_width = match has_room {
                true if fills_the_width(count) => ((width + gap.x) / count as f32 - gap.x).floor(),
                true if rows > 1 => (width * 0.19).min(290.0),
                true => (width * 0.172).min(260.0),
                false => (width + gap.x) / columns as f32 - gap.x,
            };
            let size = vec2(card_width, (height + gap.y) / rows as f32 - gap.y);
            ui.allocate_ui_with_layout(
                vec2(width, height),
                Layout::left_to_right(Align::Min),
                |ui| {
                    let hand = Hand {
                        moves: &odds.moves,
                        rulebook: cast.rulebook(),
                        status: &summary.status,
                        shows_hints: duel.shows_hints,
                        details_at,
                    };
                    let clicked = ui
                        .vertical(|ui| hand.show(ui, &keys, size, columns, &mut art))
                        .inner;
                    orders.write_batch(clicked.map(FightCommand::Play));
                    if has_room && !fills_the_width(count) {
                        log::show(ui, &duel.log, &cast);
                    }
                },
            );
        });
}
