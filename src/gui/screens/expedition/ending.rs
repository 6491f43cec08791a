//! How the run ended: at home, or on the way.

use egui::{Align2, Color32, Key, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::tale::Tale;
use super::wording::last_foe;
use crate::expedition::ExpeditionRun;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::{plural, shortened};

const CARD_SIZE: Vec2 = vec2(560.0, 368.0);
const TALE_WIDTH: f32 = 470.0;
const PORTRAIT_SIZE: Vec2 = Vec2::splat(190.0);
const BUTTON_HEIGHT: f32 = 44.0;

#[derive(Clone, Copy)]
pub enum AfterEnding {
    FreshSeed,
    SameSeed,
    PastRuns,
}

pub fn show_ending(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    tale: &Tale,
) -> Option<AfterEnding> {
    let is_won = run.is_won();
    let width = CARD_SIZE.x + TALE_WIDTH + PORTRAIT_SIZE.x + 2.0 * choices::GAP;
    let whole = Align2::CENTER_TOP.align_size_within_rect(vec2(width, CARD_SIZE.y), ui.max_rect());
    let card = Rect::from_min_size(whole.min, CARD_SIZE);
    tale.show(ui, art, run, whole.with_min_x(whole.right() - TALE_WIDTH));

    let survivor = if is_won { run.hero() } else { last_foe(run) };
    let picture = Picture::of_creature(&run.expedition.library, survivor);
    let beside_card = pos2(card.right() + choices::GAP, ui.max_rect().bottom());
    let portrait = Align2::LEFT_BOTTOM.anchor_size(beside_card, PORTRAIT_SIZE);
    art.paint(ui, &picture, portrait, Color32::WHITE);

    let (heading, colour) = if is_won {
        ("Home at last", theme::GOLD)
    } else {
        ("The expedition ends here", theme::CORAL)
    };
    ui.painter()
        .rect(card, 14, theme::PLUM, (2.0, colour), StrokeKind::Inside);

    let inner = card.shrink(18.0);
    choices::within(ui, inner).vertical_centered(|ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.label(widgets::title(heading, 32.0).color(colour));
        let story = if is_won {
            run.expedition.ending.clone()
        } else {
            describe_defeat(run)
        };
        ui.label(widgets::words(&shortened(&story, 260), 17.0));
        show_figures(ui, run, tale);
    });
    show_buttons(ui, keys, inner.with_min_y(inner.bottom() - BUTTON_HEIGHT))
}

fn describe_defeat(run: &ExpeditionRun) -> String {
    let foe = names::of_creature(&run.expedition.library, last_foe(run));
    let region = &run.region().name;
    let stop = run.path().len();
    let stops = run.map.len();
    format!("Felled by {foe} in {region}, at stop {stop} of {stops}.")
}

fn show_figures(ui: &mut Ui, run: &ExpeditionRun, tale: &Tale) {
    let hero = shortened(&run.hero().name, 20);
    let fights = plural(run.fights_won(), "fight");
    let turns = plural(run.turns(), "turn");
    let rewards = plural(run.holdings().taken.len(), "reward");
    let summary = format!("{hero}: {fights} won, {turns}, {rewards}");
    ui.label(widgets::title(&summary, 17.0).color(theme::TEAL));

    for news in &tale.news {
        ui.label(widgets::title(&shortened(news, 110), 15.5).color(theme::GOLD));
    }

    let aid = if run.is_aided() { "Aided" } else { "Unaided" };
    let code = format!("{aid}, on code {}", run.code);
    ui.label(widgets::words(&code, 16.0).color(theme::MIST));
}

fn show_buttons(ui: &mut Ui, keys: &Hotkeys, area: Rect) -> Option<AfterEnding> {
    let buttons = [
        ("Set out again", None, AfterEnding::FreshSeed),
        ("Same code", Some(Key::R), AfterEnding::SameSeed),
        ("Past runs", Some(Key::P), AfterEnding::PastRuns),
    ];

    let mut chosen = None;
    for (rect, (label, key, choice)) in choices::row(area, buttons.len(), CARD_SIZE).zip(buttons) {
        let (button, is_pressed) = choices::button(ui, keys, rect, label, key);
        choices::focus_by_default(ui, keys, &button);
        if is_pressed {
            chosen.get_or_insert(choice);
        }
    }
    chosen
}
