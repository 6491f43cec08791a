//! How the run ended: at home, or on the way.

use egui::{Align2, Color32, Key, Rect, Ui, Vec2, vec2};

use crate::battle::Outcome;
use crate::expedition::{PastRun, Phase, Run, ShareCode};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::text::{plural, shortened};

const CARD: Vec2 = vec2(660.0, 320.0);
const PORTRAIT: f32 = 300.0;

#[derive(Clone, Copy)]
pub enum WayOn {
    FreshSeed,
    SameSeed,
    PastRuns,
}

/// `past` ends with this run.
pub fn show(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    past: &[PastRun],
) -> Option<WayOn> {
    let is_won = matches!(run.phase(), Phase::Over(Outcome::Won));
    let (area, foe) = (ui.max_rect(), run.stop()?.foe.as_ref()?);
    let (heading, colour, story) = if is_won {
        ("Home at last", theme::GOLD, run.expedition.ending.clone())
    } else {
        let (stop, stops) = (run.path().len(), run.map.len());
        let name = names::of_creature(&run.expedition.library, foe);
        let story = format!(
            "Felled by {name} in {}, at stop {stop} of {stops}.",
            run.region().name
        );
        ("The expedition ends here", theme::CORAL, story)
    };
    let card = Rect::from_center_size(
        area.center() - vec2(170.0, if is_won { 110.0 } else { 0.0 }),
        CARD,
    );
    // Whoever is left standing.
    let picture = Picture::of_creature(
        &run.expedition.library,
        if is_won { run.hero() } else { foe },
    );
    let beside = egui::pos2(
        card.right() + 40.0,
        area.center().y + if is_won { 60.0 } else { 0.0 },
    );
    art.paint(
        ui,
        &picture,
        Align2::LEFT_CENTER.anchor_size(beside, Vec2::splat(PORTRAIT)),
        Color32::WHITE,
    );
    ui.painter().rect(
        card,
        14,
        theme::PLUM,
        (2.0, colour),
        egui::StrokeKind::Inside,
    );

    let inner = card.shrink(22.0);
    choices::within(ui, inner).vertical_centered(|ui| {
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(widgets::title(heading, 34.0).color(colour));
        ui.label(widgets::words(&shortened(&story, 260), 17.0));
        ui.label(widgets::title(&summary(run), 17.0).color(theme::TEAL));
        if let Some(standing) = standing(past) {
            ui.label(widgets::title(&standing, 17.0).color(theme::GOLD));
        }
        let aid = if run.is_aided() { "Aided" } else { "Unaided" };
        ui.label(
            widgets::words(&format!("{aid}, on code {}", ShareCode(run.seed)), 16.0)
                .color(theme::MIST),
        );
    });
    let buttons = [
        ("Set out again", WayOn::FreshSeed, None),
        ("Same code", WayOn::SameSeed, Some(Key::R)),
        ("Past runs", WayOn::PastRuns, Some(Key::P)),
    ];
    let (mut next, foot) = (None, inner.with_min_y(inner.bottom() - 44.0));
    for (rect, (label, way, key)) in choices::row(foot, buttons.len(), CARD).zip(buttons) {
        let (button, is_pressed) = choices::button(ui, keys, rect, label, key);
        choices::focus_by_default(ui, keys, &button);
        next = next.or(is_pressed.then_some(way));
    }
    next
}

fn summary(run: &Run) -> String {
    let (fights, turns) = (
        plural(run.fights_won(), "fight"),
        plural(run.turns(), "turn"),
    );
    format!(
        "{}: {fights} won, {turns}, {}",
        shortened(&run.hero().name, 20),
        plural(run.taken().len(), "reward")
    )
}

/// How the last run stands among the earlier ones of its expedition.
fn standing(past: &[PastRun]) -> Option<String> {
    let (last, earlier) = past.split_last()?;
    let earlier = || {
        earlier
            .iter()
            .filter(|run| run.expedition == last.expedition)
    };
    Some(match (last.won, earlier().filter(|run| run.won).count()) {
        (true, 0) => "Your first homecoming".into(),
        (true, wins) => format!("You have come home {} times", wins + 1),
        (false, 0) => match earlier().map(|run| run.fights_won).max()? {
            best if last.fights_won > best => "Your best run yet".into(),
            best => format!("Your best so far is {} won", plural(best, "fight")),
        },
        (false, wins) => format!("You have come home {} before", plural(wins, "time")),
    })
}
