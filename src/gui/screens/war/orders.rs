//! What each regiment is doing: in words, and drawn on the field.

use bevy::math::IRect;
use egui::{Color32, Rect, Ui, Vec2, pos2};

use super::lens::{Lens, centre_of, rect_of};
use super::marks;
use super::running::RunningWar;
use super::worker::{RegimentReport, WarReport};
use crate::gui::look::{sides, theme};
use crate::scenario::{OrderTask, Regiment};
use crate::survey::Grouping;
use crate::text::{grouped, shortened};
use crate::war::watch::Duty;

/// With more regiments than this to mark, only the one that is pointed at is.
const MAX_MARKED: usize = 12;

/// `index` counts through both sides.
pub fn describe(war: &RunningWar, report: &WarReport, index: usize) -> String {
    let regiment = &report.regiments[index];
    let census = regiment.census();
    let plan = war.regiment(index);
    if census.is_routed() {
        return match census.fled {
            0 => "routed".into(),
            fled => format!("routed, {} fled", grouped(fled)),
        };
    }
    if census.mustered == 0 {
        return "too small for a war of this size".into();
    }
    if census.is_beaten() {
        return "wiped out".into();
    }
    if census.waiting == census.mustered && plan.arrives > report.census.tick {
        return format!("arrives at tick {}", grouped(plan.arrives));
    }

    let order = match regiment.order() {
        Some(order) => order.text(&|place| war.armies.name_at(place)),
        None => "attack".into(),
    };
    match census.waiting {
        0 => order,
        waiting => format!("{} to come; {order}", grouped(waiting)),
    }
}

/// Draws the regiments' orders, and where latecomers will arrive. `pointed` stands out.
pub fn show(ui: &Ui, lens: Lens, war: &RunningWar, pointed: Option<usize>) {
    let Some(report) = &war.report else { return };
    if report.end.is_some() {
        return;
    }

    let regiments = report.regiments.iter().zip(war.armies.all()).enumerate();
    let marked: Vec<_> = regiments
        .filter(|(_, (regiment, _))| has_mark(regiment))
        .collect();
    let is_crowded = marked.len() > MAX_MARKED;
    for (index, (regiment, (side, plan))) in marked {
        let opacity = match pointed {
            Some(pointed) if pointed == index => 1.0,
            _ if is_crowded => continue,
            Some(_) => 0.25,
            None => 0.8,
        };
        let group = &war.population.groups(Grouping::Regiment)[index];
        let colour = sides::colour(side, group.index_in_side).gamma_multiply(opacity);
        if regiment.census().waiting > 0 {
            paint_arrival(ui, lens, regiment, plan, colour);
        }
        paint_order(ui, lens, report, regiment, colour);
    }
}

fn has_mark(regiment: &RegimentReport) -> bool {
    let order = regiment.order();
    let has_aim = order.is_some_and(|order| order.task != OrderTask::Attack);
    !regiment.census().is_beaten() && (has_aim || regiment.census().waiting > 0)
}

pub fn paint_arrival(
    ui: &Ui,
    lens: Lens,
    regiment: &RegimentReport,
    plan: &Regiment,
    colour: Color32,
) {
    let rect = lens.place(rect_of(&plan.area));
    marks::paint_dashed(ui.painter(), rect, colour);
    if regiment.census().standing() == 0 {
        let name = shortened(&plan.name.text, 20);
        let text = format!("{name}, at tick {}", grouped(plan.arrives));
        let ink = theme::PARCHMENT.gamma_multiply_u8(colour.a());
        marks::paint_caption(ui, lens, rect, &text, ink);
    }
}

pub fn paint_order(
    ui: &Ui,
    lens: Lens,
    report: &WarReport,
    regiment: &RegimentReport,
    colour: Color32,
) {
    let (Some(banner), Some(order)) = (regiment.banner, regiment.order()) else {
        return;
    };
    let painter = ui.painter();
    let paint_arrow_to = |cell, short_by: f32| {
        // Close up it would only lie across the fight.
        if !lens.is_close() {
            let from = lens.to_screen(banner.cell);
            let to = lens.to_screen(cell);
            marks::paint_arrow(
                painter,
                from,
                to + (from - to).normalized() * short_by,
                colour,
            );
        }
    };

    match order.task {
        OrderTask::Attack => {}
        OrderTask::AttackRegiment(quarry) => {
            if let Some(quarry) = report.regiments[quarry].banner {
                paint_arrow_to(quarry.cell, 14.0);
            }
        }
        OrderTask::Go(cell) => {
            paint_arrow_to(centre_of(cell), 8.0);
            marks::paint_destination(painter, lens.to_screen(centre_of(cell)), colour);
        }
        OrderTask::Hold => {
            if let Duty::Hold(ground) = regiment.state.duty {
                marks::paint_brackets(painter, lens.place(cells_of(ground)), colour);
            }
        }
    }
}

/// `ground` includes its `max`.
fn cells_of(ground: IRect) -> Rect {
    let [first, last] = [ground.min, ground.max].map(|cell| pos2(cell.x as f32, cell.y as f32));
    Rect::from_min_max(first, last + Vec2::ONE)
}
