//! How the run ended: at home, or on the way.

use egui::{Align2, Color32, Key, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::wording::last_foe;
use crate::battle::Outcome;
use crate::expedition::{ExpeditionRun, PastRun, RunPhase, ShareCode};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::{plural, shortened};

const CARD_SIZE: Vec2 = vec2(660.0, 320.0);
const PORTRAIT_SIZE: Vec2 = Vec2::splat(300.0);
const BUTTON_HEIGHT: f32 = 44.0;

#[derive(Clone, Copy)]
pub enum AfterEnding {
    FreshSeed,
    SameSeed,
    PastRuns,
}

/// `past` ends with this run.
pub fn show_ending(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &ExpeditionRun,
    past: &[PastRun],
) -> Option<AfterEnding> {
    let is_won = matches!(run.phase(), RunPhase::Over(Outcome::Won));
    let centre = ui.max_rect().center();
    let card_lift = if is_won { 110.0 } else { 0.0 };
    let portrait_drop = if is_won { 60.0 } else { 0.0 };
    let card = Rect::from_center_size(centre - vec2(170.0, card_lift), CARD_SIZE);

    let survivor = if is_won { run.hero() } else { last_foe(run) };
    let picture = Picture::of_creature(&run.expedition.library, survivor);
    let beside_card = pos2(card.right() + 40.0, centre.y + portrait_drop);
    let portrait = Align2::LEFT_CENTER.anchor_size(beside_card, PORTRAIT_SIZE);
    art.paint(ui, &picture, portrait, Color32::WHITE);

    let (heading, colour) = if is_won {
        ("Home at last", theme::GOLD)
    } else {
        ("The expedition ends here", theme::CORAL)
    };
    ui.painter()
        .rect(card, 14, theme::PLUM, (2.0, colour), StrokeKind::Inside);

    let inner = card.shrink(22.0);
    choices::within(ui, inner).vertical_centered(|ui| {
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(widgets::title(heading, 34.0).color(colour));
        let story = if is_won {
            run.expedition.ending.clone()
        } else {
            describe_defeat(run)
        };
        ui.label(widgets::words(&shortened(&story, 260), 17.0));
        show_figures(ui, run, past);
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

fn show_figures(ui: &mut Ui, run: &ExpeditionRun, past: &[PastRun]) {
    let hero = shortened(&run.hero().name, 20);
    let fights = plural(run.fights_won(), "fight");
    let turns = plural(run.turns(), "turn");
    let rewards = plural(run.taken().len(), "reward");
    let summary = format!("{hero}: {fights} won, {turns}, {rewards}");
    ui.label(widgets::title(&summary, 17.0).color(theme::TEAL));

    if let Some(comparison) = compare_with_earlier_runs(past) {
        ui.label(widgets::title(&comparison, 17.0).color(theme::GOLD));
    }

    let aid = if run.is_aided() { "Aided" } else { "Unaided" };
    let code = format!("{aid}, on code {}", ShareCode(run.seed));
    ui.label(widgets::words(&code, 16.0).color(theme::MIST));
}

/// How the last run stands among the others of its expedition. A first defeat has nothing to say.
fn compare_with_earlier_runs(past: &[PastRun]) -> Option<String> {
    let (last, earlier) = past.split_last()?;
    let earlier = || {
        earlier
            .iter()
            .filter(|run| run.expedition == last.expedition)
    };
    let earlier_wins = earlier().filter(|run| run.won).count();

    let comparison = match (last.won, earlier_wins) {
        (true, 0) => "Your first homecoming".into(),
        (true, wins) => format!("You have come home {} times", wins + 1),
        (false, 0) => match earlier().map(|run| run.fights_won).max()? {
            best if last.fights_won > best => "Your best run yet".into(),
            best => format!("Your best so far is {} won", plural(best, "fight")),
        },
        (false, wins) => format!("You have come home {} before", plural(wins, "time")),
    };
    Some(comparison)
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
