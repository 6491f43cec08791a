//! The list of a war's regiments, each with a bar of those who stand.

use egui::{Align2, Color32, Rect, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::running::RunningWar;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{sides, theme, widgets};
use crate::survey::{Group, Grouping};
use crate::text::grouped;

/// Any more regiments are left to the inspector's groups.
pub const MAX_LISTED: usize = 24;

pub fn show_list(ui: &mut Ui, art: &mut Art, war: &RunningWar) {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 2.0);

    let count = war.population.groups(Grouping::Regiment).len();
    for index in 0..count.min(MAX_LISTED) {
        show_regiment(ui, art, war, index, 32.0);
    }
    if count > MAX_LISTED {
        let more = grouped(count - MAX_LISTED);
        let text = format!("and {more} more, in the inspector's groups");
        ui.label(RichText::new(text).small());
    }

    ui.spacing_mut().item_spacing.y = spacing;
}

/// Its portrait, its name and its bar. `index` counts through both sides.
pub fn show_regiment(ui: &mut Ui, art: &mut Art, war: &RunningWar, index: usize, height: f32) {
    let group = &war.population.groups(Grouping::Regiment)[index];
    let (_, regiment) = war.armies.all().nth(index).expect("a group a regiment");
    let standing = match &war.report {
        Some(report) => report.regiments[index].census.standing(),
        None => regiment.count,
    };
    let count = format!("{} of {}", grouped(standing), grouped(regiment.count));

    let size = vec2(ui.available_width(), height);
    let (row, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Label, true, format!("{}: {count}", group.name))
    });

    let cast = &war.population.cast;
    let picture = Picture::of_creature(&cast.scenario, cast.creature(group.cast_id));
    let portrait = Rect::from_min_size(row.min, Vec2::splat(height));
    let tint = if standing > 0 {
        Color32::WHITE
    } else {
        Color32::from_gray(90)
    };
    art.paint(ui, &picture, portrait, tint);

    let beside = row.with_min_x(portrait.right() + 6.0);
    let beside = beside.shrink2(vec2(0.0, 2.0));
    paint_caption(ui, beside, group, &count);

    let bar = beside.with_min_y(beside.bottom() - 6.0);
    ui.painter().rect_filled(bar, 3, theme::DUSK);
    if standing > 0 {
        let width = (bar.width() * standing as f32 / regiment.count as f32).max(2.0);
        let filled = bar.with_max_x(bar.left() + width);
        let colour = sides::colour(group.side, group.index_in_side);
        ui.painter().rect_filled(filled, 3, colour);
    }
}

/// Its key, and its name in the room that the count leaves.
fn paint_caption(ui: &Ui, rect: Rect, group: &Group, count: &str) {
    let colour = sides::colour(group.side, group.index_in_side);
    let key_centre = rect.left_top() + vec2(6.0, 8.5);
    sides::paint_key(ui.painter(), key_centre, 5.0, group.side, colour);

    let count = ui.painter().text(
        rect.right_top() + vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        count,
        theme::body(12.0),
        theme::MIST,
    );

    let name_corner = rect.left_top() + vec2(17.0, 0.0);
    let name_width = count.left() - name_corner.x - 6.0;
    widgets::paint_text(
        ui,
        (name_corner, Align2::LEFT_TOP),
        &group.name,
        theme::body(14.0),
        theme::PARCHMENT,
        (name_width, 1),
    );
}
