//! The rewards after a fight, and the move to give up for one.

use egui::{Align2, Color32, Key, Rect, Ui, Vec2, pos2, vec2};

use super::control::Choice;
use super::wording;
use crate::expedition::{Gift, Reward, Run};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::shortened;

const CARD: Vec2 = vec2(400.0, 272.0);
const BUTTON: Vec2 = vec2(240.0, 38.0);
const HEIGHT: f32 = CARD.y + BUTTON.y + 12.0;

/// The room for the cards, and for the button below them.
fn lay_out(ui: &mut Ui, heading: &str) -> (Rect, Rect) {
    let area = choices::headed(ui, heading, HEIGHT);
    (
        area.with_max_y(area.top() + CARD.y),
        Align2::CENTER_BOTTOM.align_size_within_rect(BUTTON, area),
    )
}

pub fn show(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    offers: &[usize],
) -> Option<Choice> {
    let ((area, below), mut choice) = (lay_out(ui, "Take one reward"), None);
    for (place, rect) in choices::row(area, offers.len(), CARD).enumerate() {
        let reward = &run.expedition.rewards[offers[place]];
        let (kind, colour) = kind_of(run, reward);
        let (card, is_chosen) = choices::card(
            ui,
            keys,
            (place, rect),
            &format!("{kind}: {}", reward.name),
            colour,
        );
        if place == 0 {
            choices::focus_on_demand(ui, keys, &card);
        }
        let at = (rect.center_top() + vec2(0.0, 24.0), Align2::CENTER_CENTER);
        widgets::paint_text(
            ui,
            at,
            &kind,
            theme::display(16.0),
            colour,
            (rect.width() - 100.0, 1),
        );
        let picture = wording::picture_of(&run.expedition.library, reward.gift);
        let text = wording::of_reward(&run.expedition, run.hero(), reward);
        let picture = paint_face(ui, art, rect, &picture, &reward.name, &text);
        if let Gift::Upgrade { from, .. } = reward.gift {
            let mark =
                Rect::from_center_size(picture.right_bottom() - vec2(0.0, 18.0), Vec2::splat(36.0));
            art.paint(ui, &Picture::icon("upgrade"), mark, Color32::WHITE);
            let before = format!(
                "Now: {}",
                wording::of_move(&run.expedition, run.hero(), from)
            );
            let (top, room) = (
                rect.center_bottom() - vec2(0.0, 44.0),
                (rect.width() - 24.0, 2),
            );
            widgets::paint_centred(ui, top, &before, theme::body(15.0), theme::MIST, room);
        }
        if reward.is_rare {
            let star =
                Rect::from_center_size(rect.right_top() + vec2(-26.0, 24.0), Vec2::splat(28.0));
            art.paint(ui, &Picture::icon("star"), star, Color32::WHITE);
        }
        if is_chosen {
            let is_free = run.expedition.ways_to_take(run.hero(), reward.gift) == [None];
            choice = Some(if is_free {
                Choice::Take(place, None)
            } else {
                Choice::Consider(Some(place))
            });
        }
    }
    choices::button(ui, keys, below, "Take none", Some(Key::S))
        .1
        .then_some(Choice::Pass)
        .or(choice)
}

/// Asks which move to give up for an offer, which is given by its place and its reward.
pub fn show_price(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    offer: (usize, usize),
) -> Option<Choice> {
    let (expedition, reward) = (&run.expedition, &run.expedition.rewards[offer.1]);
    let (area, below) = lay_out(
        ui,
        &format!(
            "You can hold no more. Give up which move for {}?",
            reward.name
        ),
    );
    let (about, area) = area.split_top_bottom_at_y(area.top() + 30.0);
    let text = shortened(&wording::of_reward(expedition, run.hero(), reward), 130);
    widgets::paint_outlined(
        ui,
        about.center() - vec2(0.0, 8.0),
        &text,
        theme::body(17.0),
        theme::GOLD,
    );
    let (ways, mut choice) = (expedition.ways_to_take(run.hero(), reward.gift), None);
    for ((place, rect), &id) in choices::row(area, ways.len(), CARD)
        .enumerate()
        .zip(ways.iter().flatten())
    {
        let rule = expedition.library.rulebook().rule(id);
        let (card, is_chosen) = choices::card(
            ui,
            keys,
            (place, rect),
            &format!("Give up {}", rule.name),
            theme::CORAL,
        );
        if place == 0 {
            choices::focus_on_demand(ui, keys, &card);
        }
        paint_face(
            ui,
            art,
            rect,
            &Picture::of_move(rule),
            &rule.name,
            &wording::of_move(expedition, run.hero(), id),
        );
        choice = choice.or(is_chosen.then_some(Choice::Take(offer.0, Some(id))));
    }
    choices::button(ui, keys, below, "Keep them all", Some(Key::Escape))
        .1
        .then_some(Choice::Consider(None))
        .or(choice)
}

fn kind_of(run: &Run, reward: &Reward) -> (String, Color32) {
    let (kind, colour) = match reward.gift {
        Gift::Move(_) => ("new move".into(), theme::SKY),
        Gift::Upgrade { from, .. } => (
            format!(
                "upgrade to {}",
                run.expedition.library.rulebook().rule(from).name
            ),
            theme::TEAL,
        ),
        Gift::Item { .. } => ("item".into(), theme::ROSE),
    };
    if reward.is_rare {
        (format!("Rare {kind}"), theme::GOLD)
    } else {
        (names::capitalised(&kind), colour)
    }
}

/// Returns where the picture went. A narrow card has a smaller one, and more rows of text.
fn paint_face(
    ui: &Ui,
    art: &mut Art,
    rect: Rect,
    picture: &Picture,
    name: &str,
    text: &str,
) -> Rect {
    let (top, side, size, rows) = if rect.width() < 280.0 {
        (14.0, 76.0, 15.5, 6)
    } else {
        (40.0, 100.0, 17.0, 4)
    };
    let (at, width) = (|y: f32| pos2(rect.center().x, y), rect.width() - 24.0);
    let frame = Align2::CENTER_TOP.anchor_size(at(rect.top() + top), Vec2::splat(side));
    art.paint(ui, picture, frame, Color32::WHITE);
    let (name, font) = (names::capitalised(name), theme::display(23.0));
    let name = widgets::paint_text(
        ui,
        (at(frame.bottom() + 4.0), Align2::CENTER_TOP),
        &name,
        font,
        theme::GOLD,
        (width, 1),
    );
    widgets::paint_centred(
        ui,
        at(name.bottom() + 6.0),
        text,
        theme::body(size),
        theme::PARCHMENT,
        (width, rows),
    );
    frame
}
