//! The hero's life, bombs, moves and items, along the foot of the screen.

use egui::{
    Align2, Color32, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use super::wording;
use crate::expedition::{ExpeditionRun, Gift, MAX_MOVES, Reward};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::rules::{Move, Stat};
use crate::text::{grouped, plural, printable};

pub const HERO_BAR_HEIGHT: f32 = 100.0;
const CONTENT_WIDTH: f32 = 1256.0;
const HERO_WIDTH: f32 = 350.0;
const MOVE_SLOT_SIZE: Vec2 = vec2(100.0, 84.0);
const MOVE_SLOT_STRIDE: f32 = MOVE_SLOT_SIZE.x + 6.0;
const ITEM_SIZE: f32 = 40.0;
const ITEM_ROWS: usize = 2;
/// With more in a row than this, items move closer together.
const MINIMUM_ITEM_COLUMNS: usize = 6;
/// Below this share of it, the hero's life is shown in red.
const LOW_LIFE: f32 = 0.35;

pub fn show_hero_bar(ui: &Ui, art: &mut Art, bar: Rect, run: &ExpeditionRun) {
    ui.painter().rect_filled(bar, 0, theme::NIGHT);

    let inner = Rect::from_center_size(bar.center(), vec2(CONTENT_WIDTH, MOVE_SLOT_SIZE.y));
    let (hero_area, rest) = inner.split_left_right_at_x(inner.left() + HERO_WIDTH);
    let moves_width = MOVE_SLOT_STRIDE * MAX_MOVES as f32 + 8.0;
    let (moves_area, items_area) = rest.split_left_right_at_x(rest.left() + moves_width);

    show_hero(ui, art, hero_area, run);
    show_moves(ui, art, moves_area, run);
    show_items(ui, art, items_area, run);
}

fn show_hero(ui: &Ui, art: &mut Art, area: Rect, run: &ExpeditionRun) {
    let library = &run.expedition.library;
    let hero = run.hero();
    let portrait = Rect::from_min_size(area.min, Vec2::splat(area.height()));
    art.paint(
        ui,
        &Picture::of_creature(library, hero),
        portrait,
        Color32::WHITE,
    );

    let column = area
        .with_min_x(portrait.right() + 10.0)
        .with_max_x(area.right() - 16.0);
    let name = names::of_creature(library, hero);
    let at = (column.min, Align2::LEFT_TOP);
    let room = (column.width() - 120.0, 1);
    widgets::paint_text(ui, at, &name, theme::display(19.0), theme::PARCHMENT, room);
    let mut corner = column.right_top() - vec2(58.0, 2.0);
    if run.expedition.has_coins() {
        paint_count(
            ui,
            art,
            corner,
            &Picture::icon("coin"),
            run.holdings().coins,
        );
        corner.x -= 52.0;
    }
    if run.hero().profile.moves.contains(&Move::Bomb) {
        paint_count(
            ui,
            art,
            corner,
            &Picture::of_stat(Stat::Bombs),
            run.stats().bombs,
        );
    }

    let life_bar = column
        .with_min_y(column.top() + 28.0)
        .with_max_y(column.top() + 54.0);
    show_life(ui, life_bar, run);

    let mut numbers = wording::traits(library, hero);
    if hero.stats.strength > 0 {
        numbers.insert(0, format!("strength {}", hero.stats.strength));
    }
    let at = (
        pos2(column.left(), life_bar.bottom() + 3.0),
        Align2::LEFT_TOP,
    );
    let font = theme::body(14.0);
    let room = (column.width(), 2);
    widgets::paint_text(ui, at, &numbers.join(", "), font, theme::MIST, room);
}

fn paint_count(ui: &Ui, art: &mut Art, corner: Pos2, picture: &Picture, count: i32) {
    let icon = Rect::from_min_size(corner, Vec2::splat(26.0));
    art.paint(ui, picture, icon, Color32::WHITE);
    ui.painter().text(
        icon.right_center(),
        Align2::LEFT_CENTER,
        grouped(count),
        theme::display(17.0),
        theme::PARCHMENT,
    );
}

fn show_life(ui: &Ui, bar: Rect, run: &ExpeditionRun) {
    let life = run.stats().life.max(0);
    let max_life = run.hero().profile.max_life;
    let share = (life as f32 / max_life as f32).min(1.0);
    let colour = if share < LOW_LIFE {
        theme::CORAL
    } else {
        theme::TEAL
    };

    let filled = bar.with_max_x(bar.left() + bar.width() * share);
    let painter = ui.painter();
    painter.rect(bar, 8, theme::INK, (1.0, theme::HAZE), StrokeKind::Outside);
    painter.rect_filled(filled, 8, colour.lerp_to_gamma(theme::NIGHT, 0.42));

    let text = format!("{} / {}", grouped(life), grouped(max_life));
    let font = theme::display(17.0);
    widgets::paint_outlined(ui, bar.center(), &text, font, Color32::WHITE);

    let label = format!("Life {text}, {}", plural(run.stats().bombs, "bomb"));
    ui.interact(bar, ui.id().with("life"), Sense::hover())
        .on_hover_text("Life, bombs and coins carry over from fight to fight.")
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
}

fn show_moves(ui: &Ui, art: &mut Art, area: Rect, run: &ExpeditionRun) {
    let painter = ui.painter();
    for place in 0..MAX_MOVES {
        let corner = area.min + vec2(MOVE_SLOT_STRIDE * place as f32, 0.0);
        let slot = Rect::from_min_size(corner, MOVE_SLOT_SIZE);
        let Some(&choice) = run.hero().profile.moves.get(place) else {
            painter.rect_stroke(slot, 10, (1.0, theme::DUSK), StrokeKind::Inside);
            continue;
        };
        let rule = run.expedition.library.rulebook().rule(choice);

        widgets::paint_card(ui, slot, 10);
        let icon = Rect::from_center_size(slot.center() - vec2(0.0, 11.0), Vec2::splat(50.0));
        art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);

        let at = (slot.center_bottom() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM);
        let font = theme::body(14.5);
        let room = (MOVE_SLOT_SIZE.x - 4.0, 1);
        widgets::paint_text(ui, at, &rule.name, font, theme::PARCHMENT, room);

        let description = || {
            let text = wording::describe_move(&run.expedition, run.hero(), choice);
            format!("{text} {}", wording::describe_timing(rule))
        };
        add_tooltip(ui, slot, "move", place, &rule.name, description);
    }
}

fn show_items(ui: &Ui, art: &mut Art, area: Rect, run: &ExpeditionRun) {
    let items: Vec<&Reward> = run
        .holdings()
        .kept(&run.expedition)
        .filter(|reward| matches!(reward.gift, Gift::Item { .. }) && !reward.is_supply)
        .collect();
    if items.is_empty() {
        ui.painter().text(
            area.center(),
            Align2::CENTER_CENTER,
            "No items yet",
            theme::body(15.0),
            theme::MIST,
        );
    }

    let columns = items.len().div_ceil(ITEM_ROWS).max(MINIMUM_ITEM_COLUMNS);
    let stride = vec2(
        (area.width() - ITEM_SIZE) / (columns - 1) as f32,
        ITEM_SIZE + 4.0,
    );
    for (place, item) in items.into_iter().enumerate() {
        let cell = vec2((place % columns) as f32, (place / columns) as f32);
        let slot = Rect::from_min_size(area.min + stride * cell, Vec2::splat(ITEM_SIZE));
        let picture = wording::picture_of(&run.expedition.library, item.gift);
        art.paint(ui, &picture, slot, Color32::WHITE);

        let description = || wording::describe_reward(&run.expedition, run.hero(), item);
        add_tooltip(ui, slot, "item", place, &item.name, description);
    }
}

/// Says what a move or an item does, while the pointer or the focus is on its slot.
fn add_tooltip(
    ui: &Ui,
    slot: Rect,
    kind: &str,
    place: usize,
    name: &str,
    description: impl FnOnce() -> String,
) {
    let id = ui.id().with((kind, place));
    let response = ui.interact(slot, id, Sense::focusable_noninteractive());
    let label = format!("Your {kind}: {}", printable(name));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));

    let tooltip = |ui: &mut Ui| {
        ui.set_max_width(320.0);
        ui.label(widgets::title(&names::capitalised(name), 17.0).color(theme::GOLD));
        ui.label(widgets::words(&description(), 16.0));
    };
    if response.has_focus() {
        ui.painter()
            .rect_stroke(slot, 10, (2.0, Color32::WHITE), StrokeKind::Inside);
        response.show_tooltip_ui(tooltip);
    } else {
        response.on_hover_ui(tooltip);
    }
}
