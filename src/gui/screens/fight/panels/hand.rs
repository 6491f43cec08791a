//! The hero's moves as rows of cards, with the log beside them where it fits.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Res, ResMut};
use egui::{Align, Layout, Pos2, Ui, Vec2, vec2};

use super::card::show_card;
use super::card_text::{CardHint, MoveCard};
use super::log::FightLog;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::choices;
use crate::gui::screens::fight::odds::{FightOdds, HandMove};
use crate::gui::screens::fight::state::{CurrentDuel, FightCommand, FightSummary};
use crate::gui::shared::navigation::CurrentSetting;

pub const HAND_HEIGHT: f32 = 160.0;
/// Of each card, while a dock is open.
const CRAMPED_CARD_HEIGHT: f32 = 42.0;
/// More cards than this go in two low rows.
const MAXIMUM_CARDS_IN_A_ROW: usize = 6;
const MAXIMUM_CARDS_BESIDE_THE_LOG: usize = 4;

#[derive(SystemParam)]
pub struct Hand<'w, 's> {
    commands: Commands<'w, 's>,
    keys: Res<'w, Hotkeys>,
    art: ResMut<'w, Art>,
    duel: Res<'w, CurrentDuel>,
    summary: Res<'w, FightSummary>,
    cast: Res<'w, Cast>,
    odds: Res<'w, FightOdds>,
    setting: Res<'w, CurrentSetting>,
    log: FightLog<'w>,
}

struct HandLayout {
    size: Vec2,
    columns: usize,
    card_size: Vec2,
}

/// Whether a hand of so many cards fills the width of the screen, and leaves the log no room.
pub fn fills_the_width(cards: usize) -> bool {
    cards > MAXIMUM_CARDS_BESIDE_THE_LOG && cards <= MAXIMUM_CARDS_IN_A_ROW
}

impl Hand<'_, '_> {
    /// `details_at` is the middle of the top of a card's tooltip.
    pub fn show(&mut self, ui: &mut Ui, has_room: bool, details_at: Pos2) {
        let cards = self.odds.forecasts.moves.len();
        let layout = HandLayout::new(ui, cards, has_room);
        ui.allocate_ui_with_layout(layout.size, Layout::left_to_right(Align::Min), |ui| {
            ui.vertical(|ui| self.show_cards(ui, &layout, details_at));
            if has_room && !fills_the_width(cards) {
                self.log.show(ui);
            }
        });
    }

    fn show_cards(&mut self, ui: &mut Ui, layout: &HandLayout, details_at: Pos2) {
        let mut digit = 0;
        for row in self.odds.forecasts.moves.chunks(layout.columns) {
            ui.horizontal(|ui| {
                for hand_move in row {
                    digit += 1;
                    let hint = hint_for(hand_move, &self.duel, &self.odds);
                    let card = MoveCard::new(
                        hand_move,
                        digit,
                        hint,
                        self.cast.rulebook(),
                        &self.summary.status,
                        &self.setting,
                    );

                    let response =
                        show_card(ui, &mut self.art, &card, layout.card_size, details_at);
                    if hand_move.can_play {
                        choices::focus_at(&choices::ARROWS, ui, &self.keys, &response);
                    }
                    if response.clicked() {
                        self.commands
                            .write_message(FightCommand::Play(hand_move.choice));
                    }
                }
            });
        }
    }
}

fn hint_for(hand_move: &HandMove, duel: &CurrentDuel, odds: &FightOdds) -> Option<CardHint> {
    if duel.shows_hints && hand_move.can_play {
        Some(CardHint::of(hand_move.choice, &odds.hints))
    } else {
        None
    }
}

impl HandLayout {
    fn new(ui: &Ui, cards: usize, has_room: bool) -> Self {
        let width = ui.available_width();
        let gap = ui.spacing().item_spacing;
        // There are no cards in the frame before the odds first see a fight.
        let rows = cards.div_ceil(MAXIMUM_CARDS_IN_A_ROW).max(1);
        let columns = cards.div_ceil(rows).max(1);

        let height = if has_room {
            HAND_HEIGHT
        } else {
            (CRAMPED_CARD_HEIGHT + gap.y) * rows as f32 - gap.y
        };
        let card_height = (height + gap.y) / rows as f32 - gap.y;

        let widest_card = (width + gap.x) / columns as f32 - gap.x;
        let card_width = if !has_room {
            widest_card
        } else if fills_the_width(cards) {
            widest_card.floor()
        } else if rows > 1 {
            (width * 0.19).min(290.0)
        } else {
            (width * 0.172).min(260.0)
        };

        Self {
            size: vec2(width, height),
            columns,
            card_size: vec2(card_width, card_height),
        }
    }
}
