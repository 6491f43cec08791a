//! The hero's life, bombs, moves and items, along the foot of the screen.

use egui::{
    Align2, Color32, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use super::wording;
use crate::expedition::{Gift, MAX_MOVES, Run};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::rules::{Stat, Stats};
use crate::text::{grouped, plural, printable};

pub const HEIGHT: f32 = 100.0;
const SELF_WIDTH: f32 = 350.0;
const SLOT: Vec2 = vec2(100.0, 84.0);
const ITEM: f32 = 40.0;

pub fn show(ui: &Ui, bar: Rect, art: &mut Art, run: &Run) {
    ui.painter().rect_filled(bar, 0, theme::NIGHT);
    let inner = Rect::from_center_size(bar.center(), vec2(1256.0, SLOT.y));
    let (own, rest) = inner.split_left_right_at_x(inner.left() + SELF_WIDTH);
    let (moves, items) =
        rest.split_left_right_at_x(rest.left() + (SLOT.x + 6.0) * MAX_MOVES as f32 + 8.0);
    show_self(ui, own, art, run);
    show_moves(ui, moves, art, run);
    show_items(ui, items, art, run);
}

fn show_self(ui: &Ui, rect: Rect, art: &mut Art, run: &Run) {
    let (hero, library, Stats { life, bombs, .. }) =
        (run.hero(), &run.expedition.library, run.stats());
    let life = life.max(0);
    let portrait = Rect::from_min_size(rect.min, Vec2::splat(rect.height()));
    art.paint(
        ui,
        &Picture::of_creature(library, hero),
        portrait,
        Color32::WHITE,
    );
    let (left, right) = (portrait.right() + 10.0, rect.right() - 16.0);
    let at = (pos2(left, rect.top()), Align2::LEFT_TOP);
    widgets::paint_text(
        ui,
        at,
        &names::of_creature(library, hero),
        theme::display(19.0),
        theme::PARCHMENT,
        (right - left - 60.0, 1),
    );
    if bombs > 0 {
        let icon = Rect::from_min_size(pos2(right - 54.0, rect.top() - 2.0), Vec2::splat(26.0));
        art.paint(ui, &Picture::of_stat(Stat::Bombs), icon, Color32::WHITE);
        let count = format!("×{}", bombs);
        ui.painter().text(
            icon.right_center(),
            Align2::LEFT_CENTER,
            count,
            theme::display(17.0),
            theme::PARCHMENT,
        );
    }

    let (bar, most) = (
        Rect::from_x_y_ranges(left..=right, rect.top() + 28.0..=rect.top() + 54.0),
        hero.profile.max_life,
    );
    let share = (life as f32 / most as f32).min(1.0);
    ui.painter()
        .rect(bar, 8, theme::INK, (1.0, theme::HAZE), StrokeKind::Outside);
    let colour = if share < 0.35 {
        theme::CORAL
    } else {
        theme::TEAL
    };
    ui.painter().rect_filled(
        bar.with_max_x(left + bar.width() * share),
        8,
        colour.lerp_to_gamma(theme::NIGHT, 0.42),
    );
    let text = format!("{} / {}", grouped(life), grouped(most));
    widgets::paint_outlined(
        ui,
        bar.center(),
        &text,
        theme::display(17.0),
        Color32::WHITE,
    );
    let label = || format!("Life {text}, {}", plural(bombs, "bomb"));
    ui.interact(bar, ui.id().with("life"), Sense::hover())
        .on_hover_text("Life and bombs carry over from fight to fight.")
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, label()));

    let strength = (hero.stats.strength > 0).then(|| format!("strength {}", hero.stats.strength));
    let stats: Vec<String> = strength
        .into_iter()
        .chain(wording::traits(library, hero))
        .collect();
    let at = (pos2(left, bar.bottom() + 3.0), Align2::LEFT_TOP);
    widgets::paint_text(
        ui,
        at,
        &stats.join(", "),
        theme::body(14.0),
        theme::MIST,
        (right - left, 2),
    );
}

fn show_moves(ui: &Ui, rect: Rect, art: &mut Art, run: &Run) {
    for place in 0..MAX_MOVES {
        let slot = Rect::from_min_size(rect.min + vec2((SLOT.x + 6.0) * place as f32, 0.0), SLOT);
        let Some(&id) = run.hero().profile.moves.get(place) else {
            ui.painter()
                .rect_stroke(slot, 10, (1.0, theme::DUSK), StrokeKind::Inside);
            continue;
        };
        let rule = run.expedition.library.rulebook().rule(id);
        ui.painter().rect(
            slot,
            10,
            theme::PLUM,
            (1.0, theme::HAZE),
            StrokeKind::Inside,
        );
        let icon = Rect::from_center_size(slot.center() - vec2(0.0, 11.0), Vec2::splat(50.0));
        art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);
        let at = (slot.center_bottom() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM);
        widgets::paint_text(
            ui,
            at,
            &rule.name,
            theme::body(14.5),
            theme::PARCHMENT,
            (SLOT.x - 4.0, 1),
        );
        explain(ui, slot, ("move", place), &rule.name, || {
            wording::of_move(&run.expedition, run.hero(), id)
        });
    }
}

fn show_items(ui: &Ui, rect: Rect, art: &mut Art, run: &Run) {
    let taken = run
        .taken()
        .iter()
        .map(|&index| &run.expedition.rewards[index]);
    let items: Vec<_> = taken
        .filter(|reward| matches!(reward.gift, Gift::Item { .. }))
        .collect();
    if items.is_empty() {
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "No items yet",
            theme::body(15.0),
            theme::MIST,
        );
    }
    let columns = items.len().div_ceil(2).max(6);
    let step = (rect.width() - ITEM) / (columns - 1) as f32;
    for (place, reward) in items.into_iter().enumerate() {
        let offset = vec2(
            step * (place % columns) as f32,
            (ITEM + 4.0) * (place / columns) as f32,
        );
        let slot = Rect::from_min_size(rect.min + offset, Vec2::splat(ITEM));
        art.paint(
            ui,
            &wording::picture_of(&run.expedition.library, reward.gift),
            slot,
            Color32::WHITE,
        );
        explain(ui, slot, ("item", place), &reward.name, || {
            wording::of_reward(&run.expedition, run.hero(), reward)
        });
    }
}

/// Says what a thing does, while the pointer or the focus is on it.
fn explain(ui: &Ui, rect: Rect, id: (&str, usize), name: &str, text: impl FnOnce() -> String) {
    let spot = ui.interact(rect, ui.id().with(id), Sense::focusable_noninteractive());
    spot.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::Label,
            true,
            format!("Your {}: {}", id.0, printable(name)),
        )
    });
    let note = |ui: &mut Ui| {
        ui.set_max_width(320.0);
        ui.label(widgets::title(&names::capitalised(name), 17.0).color(theme::GOLD));
        ui.label(widgets::words(&text(), 16.0));
    };
    if spot.has_focus() {
        ui.painter()
            .rect_stroke(rect, 10, (2.0, Color32::WHITE), StrokeKind::Inside);
        spot.show_tooltip_ui(note);
    } else {
        spot.on_hover_ui(note);
    }
}
