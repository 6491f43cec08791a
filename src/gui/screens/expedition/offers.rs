//! What a win, a rest, a shop or an event offers, and the move to give up for it.

use egui::{Align, Align2, Color32, Key, Rect, Ui, Vec2, vec2};

use super::control::RunCommand;
use super::offer_card::OfferCard;
use super::wording;
use crate::expedition::{ExpeditionRun, MapEvent, Offer, Venue};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{choices, theme, widgets};
use crate::rules::Move;
use crate::text::{plural, shortened};

const CARD_SIZE: Vec2 = vec2(400.0, 286.0);
const BUTTON_SIZE: Vec2 = vec2(240.0, 36.0);

pub fn show_offers(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    venue: Venue,
    offers: &[Offer],
) -> Option<RunCommand> {
    let (heading, way_out) = describe_venue(run, venue);
    let (cards_area, button_area) = lay_out_under(ui, &heading);
    let is_event = matches!(venue, Venue::Event(_));
    let mut rects = choices::row(cards_area, offers.len() + usize::from(is_event), CARD_SIZE);
    if let Venue::Event(event) = venue {
        let rect = rects.next().expect("the event has a place of its own");
        paint_event(ui, art, rect, &run.expedition.events[event]);
    }

    let mut command = None;
    for ((place, offer), rect) in offers.iter().enumerate().zip(rects) {
        let ways = run.holdings().ways_to_take(&run.expedition, offer);
        let mut face = OfferCard::of_offer(run, venue, offer);
        if let Err(obstacle) = ways {
            face.bar_by(obstacle);
        }
        let (card, is_chosen) = choices::card_if(
            ui,
            keys,
            (place, rect),
            &face.label(),
            face.colour,
            ways.is_ok(),
        );
        face.paint(ui, art, rect);
        if ways.is_ok() {
            choices::focus_on_demand(ui, keys, &card);
        }

        if is_chosen && ways == Ok(vec![None]) {
            command = Some(RunCommand::TakeOffer {
                offer: place,
                given_up: None,
            });
        } else if is_chosen {
            command = Some(RunCommand::ConsiderOffer(place));
        }
    }

    let (button, is_pressed) = choices::button(ui, keys, button_area, way_out, Some(Key::S));
    choices::focus_on_demand(ui, keys, &button);
    if is_pressed {
        command = Some(RunCommand::TakeNothing);
    }
    command
}

/// Its heading, and the label of the button that leaves it.
fn describe_venue(run: &ExpeditionRun, venue: Venue) -> (String, &'static str) {
    match venue {
        Venue::Loot => match run.stop().map_or(0, |stop| run.coins_at(stop.kind)) {
            0 => ("Take one reward".into(), "Take none"),
            coins => (
                format!("You find {}. Take one reward", plural(coins, "coin")),
                "Take none",
            ),
        },
        Venue::Rest => ("There is time for one thing.".into(), "Press on"),
        Venue::Shop => (
            format!(
                "Buy what you like. You have {}.",
                plural(run.holdings().coins, "coin")
            ),
            "Leave the shop",
        ),
        Venue::Event(event) => (run.expedition.events[event].name.clone(), "Walk on"),
    }
}

fn paint_event(ui: &Ui, art: &mut Art, rect: Rect, event: &MapEvent) {
    ui.painter()
        .rect_filled(rect, 12, theme::NIGHT.gamma_multiply(0.85));
    let picture = Align2::CENTER_TOP.align_size_within_rect(Vec2::splat(190.0), rect.shrink(8.0));
    art.paint(ui, &Picture::of_event(&event.key), picture, Color32::WHITE);

    let mut text = Paragraphs::new(Align::Center);
    text.add(&event.text, 18.0, theme::PARCHMENT);
    text.paint(ui, rect.shrink(14.0).with_min_y(picture.bottom() + 6.0));
}

/// Asks which move to give up for the offer at the place `offer`.
pub fn show_moves_to_give_up(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    offers: &[Offer],
    offer: usize,
) -> Option<RunCommand> {
    let expedition = &run.expedition;
    let reward = &expedition.rewards[offers[offer].reward.expect("only a reward costs a move")];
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

    let ways = run.holdings().ways_to_take(expedition, &offers[offer]);
    let moves: Vec<Move> = ways.into_iter().flatten().flatten().collect();
    let mut command = None;
    for (place, rect) in choices::row(cards_area, moves.len(), CARD_SIZE).enumerate() {
        let face = OfferCard::of_move(expedition, run.hero(), moves[place]);
        let label = format!("Give up {}", face.name);
        let (card, is_chosen) = choices::card(ui, keys, (place, rect), &label, face.colour);
        face.paint(ui, art, rect);
        choices::focus_on_demand(ui, keys, &card);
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
    let area = choices::headed(ui, heading, CARD_SIZE.y + BUTTON_SIZE.y + 8.0);
    let cards = area.with_max_y(area.top() + CARD_SIZE.y);
    let button = Align2::CENTER_BOTTOM.align_size_within_rect(BUTTON_SIZE, area);
    (cards, button)
}
