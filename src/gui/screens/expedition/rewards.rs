//! The rewards that are offered after a fight, and the move to give up for one.

use egui::{Align2, Color32, Key, Rect, Ui, Vec2, pos2, vec2};

use super::control::RunCommand;
use super::wording;
use crate::expedition::{ExpeditionRun, Gift, Reward};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::rules::Move;
use crate::text::shortened;

const CARD_SIZE: Vec2 = vec2(400.0, 272.0);
const BUTTON_SIZE: Vec2 = vec2(240.0, 38.0);
/// A narrower card has a smaller picture, and more rows of text.
const NARROWEST_WIDE_CARD: f32 = 280.0;

/// `offers` are places in the expedition's list of rewards.
pub fn show_offers(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    offers: &[usize],
) -> Option<RunCommand> {
    let (cards_area, button_area) = lay_out_under(ui, "Take one reward");

    let mut command = None;
    for (place, rect) in choices::row(cards_area, offers.len(), CARD_SIZE).enumerate() {
        let reward = &run.expedition.rewards[offers[place]];
        let (kind, colour) = describe_kind(run, reward);
        let label = format!("{kind}: {}", reward.name);
        let (card, is_chosen) = choices::card(ui, keys, (place, rect), &label, colour);
        if place == 0 {
            choices::focus_on_demand(ui, keys, &card);
        }

        let at = (rect.center_top() + vec2(0.0, 24.0), Align2::CENTER_CENTER);
        let room = (rect.width() - 100.0, 1);
        widgets::paint_text(ui, at, &kind, theme::display(16.0), colour, room);
        paint_reward(ui, art, rect, run, reward);

        if is_chosen {
            command = Some(take_or_consider(run, reward, place));
        }
    }

    let (_, takes_none) = choices::button(ui, keys, button_area, "Take none", Some(Key::S));
    if takes_none {
        command = Some(RunCommand::TakeNothing);
    }
    command
}

/// Asks which move to give up for the offer at the place `offer`.
pub fn show_moves_to_give_up(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    offers: &[usize],
    offer: usize,
) -> Option<RunCommand> {
    let expedition = &run.expedition;
    let reward = &expedition.rewards[offers[offer]];
    let heading = format!(
        "You can hold no more. Give up which move for {}?",
        reward.name
    );
    let (area, button_area) = lay_out_under(ui, &heading);
    let (description_area, cards_area) = area.split_top_bottom_at_y(area.top() + 30.0);

    let description = shortened(
        &wording::describe_reward(expedition, run.hero(), reward),
        130,
    );
    let at = description_area.center() - vec2(0.0, 8.0);
    widgets::paint_outlined(ui, at, &description, theme::body(17.0), theme::GOLD);

    let ways = expedition.ways_to_take(run.hero(), reward.gift);
    let moves: Vec<Move> = ways.into_iter().flatten().collect();
    let mut command = None;
    for (place, rect) in choices::row(cards_area, moves.len(), CARD_SIZE).enumerate() {
        let rule = expedition.library.rulebook().rule(moves[place]);
        let label = format!("Give up {}", rule.name);
        let (card, is_chosen) = choices::card(ui, keys, (place, rect), &label, theme::CORAL);
        if place == 0 {
            choices::focus_on_demand(ui, keys, &card);
        }

        let text = wording::describe_move(expedition, run.hero(), moves[place]);
        paint_face(ui, art, rect, &Picture::of_move(rule), &rule.name, &text);
        if is_chosen {
            let given_up = Some(moves[place]);
            command.get_or_insert(RunCommand::TakeOffer { offer, given_up });
        }
    }

    let (_, keeps_all) = choices::button(ui, keys, button_area, "Keep them all", Some(Key::Escape));
    if keeps_all {
        command = Some(RunCommand::BackToOffers);
    }
    command
}

/// Writes a heading, and returns the room for the cards and that for the button below them.
fn lay_out_under(ui: &mut Ui, heading: &str) -> (Rect, Rect) {
    let area = choices::headed(ui, heading, CARD_SIZE.y + BUTTON_SIZE.y + 12.0);
    let cards = area.with_max_y(area.top() + CARD_SIZE.y);
    let button = Align2::CENTER_BOTTOM.align_size_within_rect(BUTTON_SIZE, area);
    (cards, button)
}

fn take_or_consider(run: &ExpeditionRun, reward: &Reward, offer: usize) -> RunCommand {
    let costs_no_move = run.expedition.ways_to_take(run.hero(), reward.gift) == [None];
    if costs_no_move {
        RunCommand::TakeOffer {
            offer,
            given_up: None,
        }
    } else {
        RunCommand::ConsiderOffer(offer)
    }
}

fn describe_kind(run: &ExpeditionRun, reward: &Reward) -> (String, Color32) {
    let (kind, colour) = match reward.gift {
        Gift::Move(_) => ("new move".into(), theme::SKY),
        Gift::Upgrade { from, .. } => {
            let name = &run.expedition.library.rulebook().rule(from).name;
            (format!("upgrade to {name}"), theme::TEAL)
        }
        Gift::Item { .. } => ("item".into(), theme::ROSE),
    };
    if reward.is_rare {
        (format!("Rare {kind}"), theme::GOLD)
    } else {
        (names::capitalised(&kind), colour)
    }
}

fn paint_reward(ui: &Ui, art: &mut Art, card: Rect, run: &ExpeditionRun, reward: &Reward) {
    let picture = wording::picture_of(&run.expedition.library, reward.gift);
    let text = wording::describe_reward(&run.expedition, run.hero(), reward);
    let picture_rect = paint_face(ui, art, card, &picture, &reward.name, &text);

    if let Gift::Upgrade { from, .. } = reward.gift {
        let centre = picture_rect.right_bottom() - vec2(0.0, 18.0);
        let badge = Rect::from_center_size(centre, Vec2::splat(36.0));
        art.paint(ui, &Picture::icon("upgrade"), badge, Color32::WHITE);

        let old_move = wording::describe_move(&run.expedition, run.hero(), from);
        let text = format!("Now: {old_move}");
        let top = card.center_bottom() - vec2(0.0, 44.0);
        let room = (card.width() - 24.0, 2);
        widgets::paint_centred(ui, top, &text, theme::body(15.0), theme::MIST, room);
    }
    if reward.is_rare {
        let star = Rect::from_center_size(card.right_top() + vec2(-26.0, 24.0), Vec2::splat(28.0));
        art.paint(ui, &Picture::icon("star"), star, Color32::WHITE);
    }
}

struct FaceLayout {
    picture_top: f32,
    picture_size: f32,
    font_size: f32,
    text_rows: usize,
}

impl FaceLayout {
    const WIDE: Self = Self {
        picture_top: 40.0,
        picture_size: 100.0,
        font_size: 17.0,
        text_rows: 4,
    };
    const NARROW: Self = Self {
        picture_top: 14.0,
        picture_size: 76.0,
        font_size: 15.5,
        text_rows: 6,
    };
}

/// Paints a picture over a name and a text, and returns where the picture went.
fn paint_face(
    ui: &Ui,
    art: &mut Art,
    card: Rect,
    picture: &Picture,
    name: &str,
    text: &str,
) -> Rect {
    let layout = if card.width() < NARROWEST_WIDE_CARD {
        FaceLayout::NARROW
    } else {
        FaceLayout::WIDE
    };
    let centred_at = |y: f32| pos2(card.center().x, y);
    let width = card.width() - 24.0;

    let top = centred_at(card.top() + layout.picture_top);
    let picture_rect = Align2::CENTER_TOP.anchor_size(top, Vec2::splat(layout.picture_size));
    art.paint(ui, picture, picture_rect, Color32::WHITE);

    let name = names::capitalised(name);
    let at = (centred_at(picture_rect.bottom() + 4.0), Align2::CENTER_TOP);
    let font = theme::display(23.0);
    let name_rect = widgets::paint_text(ui, at, &name, font, theme::GOLD, (width, 1));

    let top = centred_at(name_rect.bottom() + 6.0);
    let font = theme::body(layout.font_size);
    let room = (width, layout.text_rows);
    widgets::paint_centred(ui, top, text, font, theme::PARCHMENT, room);
    picture_rect
}
