//! The foe's next move, on a plate at its feet.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{
    Color32, Galley, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use super::animation::Animation;
use super::layout::ArenaLayout;
use super::stage::show_stage;
use crate::battle::Cast;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::odds::{FightOdds, ShownIntent};
use crate::gui::screens::fight::state::{CurrentDuel, FightPanel, FightSummary};
use crate::rules::{Move, MoveRule, Rulebook, Side};
use crate::text::{printable, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_intent.after(show_stage).in_set(FightPanel::Arena),
    );
}

const LONGEST_NAME: usize = 24;
const LONGEST_LINE: usize = 90;
/// A lower arena has no room for the moves that follow.
const TALL_ARENA: f32 = 320.0;

#[derive(SystemParam)]
struct TurnOnStage<'w> {
    duel: Res<'w, CurrentDuel>,
    summary: Res<'w, FightSummary>,
    animation: Res<'w, Animation>,
    clock: Res<'w, Clock>,
}

impl TurnOnStage<'_> {
    /// Whether the turn is done, and the foe whose intent is known has stepped forward.
    fn is_foe_ready(&self) -> bool {
        let foe = self.summary.status.foe;
        !self.duel.is_mid_turn() && self.animation.foe_on_stage(foe, self.clock.now) == foe
    }
}

fn show_intent(
    ui: Res<RootUi>,
    turn: TurnOnStage,
    cast: Res<Cast>,
    odds: Res<FightOdds>,
    mut art: ResMut<Art>,
) {
    let Some(intent) = &odds.forecasts.intent else {
        return;
    };
    if !turn.is_foe_ready() {
        return;
    }

    let layout = ArenaLayout::of(&ui);
    let next = describe_next_move(intent, cast.rulebook());
    let later = describe_later_moves(intent, cast.rulebook());

    let mut lines = vec![lay_out_line(&ui, &next, 17.0, theme::PARCHMENT)];
    if layout.area.height() > TALL_ARENA
        && let Some(later) = &later
    {
        lines.push(lay_out_line(&ui, later, 14.5, theme::MIST));
    }
    let rule = cast.rulebook().rule(intent.next_move);
    let plate = paint_plate(&ui, &mut art, layout, rule, lines);

    let label = match &later {
        Some(later) => format!("{next}; {later}"),
        None => next,
    };
    let response = ui.interact(plate, ui.id().with("intent"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
    response.on_hover_ui(|ui| {
        ui.label("What the foe does after your move, as things stand now.");
        if let Some(later) = &later {
            ui.label(widgets::title(later, 13.0));
        }
    });
}

fn describe_next_move(intent: &ShownIntent, rulebook: &Rulebook) -> String {
    let effects = match &intent.summary {
        Some(summary) => summary.text(),
        None => "…".into(),
    };
    format!("Next: {} · {effects}", name_of(intent.next_move, rulebook))
}

fn describe_later_moves(intent: &ShownIntent, rulebook: &Rulebook) -> Option<String> {
    if intent.later_moves.is_empty() {
        return None;
    }
    let names: Vec<String> = intent
        .later_moves
        .iter()
        .map(|&later| name_of(later, rulebook))
        .collect();
    let ending = if intent.has_strategy {
        "unless it changes its mind"
    } else {
        "and round again"
    };
    Some(format!("then {}, {ending}", names.join(", ")))
}

fn name_of(choice: Move, rulebook: &Rulebook) -> String {
    shortened(&rulebook.rule(choice).name, LONGEST_NAME)
}

fn lay_out_line(ui: &Ui, text: &str, size: f32, colour: Color32) -> Arc<Galley> {
    let text = printable(&shortened(text, LONGEST_LINE)).into();
    ui.painter().layout_no_wrap(text, theme::body(size), colour)
}

/// Paints the move's picture with the lines beside it, and returns where.
fn paint_plate(
    ui: &Ui,
    art: &mut Art,
    layout: ArenaLayout,
    rule: &MoveRule,
    lines: Vec<Arc<Galley>>,
) -> Rect {
    let text_width = lines.iter().map(|line| line.size().x).fold(0.0, f32::max);
    let text_height: f32 = lines.iter().map(|line| line.size().y).sum();
    let picture_size = Vec2::splat(text_height);

    let size = vec2(text_width + picture_size.x + 30.0, text_height + 10.0);
    let left = layout.place_of(Side::Array).center().x - size.x / 2.0;
    let top = (layout.floor - 2.0).min(layout.area.bottom() - size.y - 3.0);
    let plate = Rect::from_min_size(pos2(left, top), size);
    let stroke = (1.5, theme::of_icon(rule.icon));
    ui.painter()
        .rect(plate, 14, theme::NIGHT, stroke, StrokeKind::Inside);

    let picture = Rect::from_min_size(plate.min + vec2(9.0, 5.0), picture_size);
    art.paint(ui, &Picture::of_move(rule), picture, Color32::WHITE);

    let mut corner = picture.right_top() + vec2(7.0, 0.0);
    for line in lines {
        let height = line.size().y;
        ui.painter().galley(corner, line, theme::PARCHMENT);
        corner.y += height;
    }
    plate
}
