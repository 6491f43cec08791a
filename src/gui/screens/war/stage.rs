//! The middle of the screen: the field, and what floats over it.

use bevy::prelude::*;
use egui::{
    Align, Align2, CentralPanel, Color32, Frame, Key, Layout, PointerButton, Rect, Sense,
    StrokeKind, Ui, UiBuilder, Vec2, vec2,
};

use super::command::WarCommand;
use super::field::{APPROACH, Field, Motion};
use super::form::WarForm;
use super::inspection::WarInspector;
use super::lens::{Lens, rect_of, whole};
use super::running::{CurrentWar, RunningWar};
use super::sandbox::Sandbox;
use crate::gui::inspector::InspectorView;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{sides, theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::shared::navigation::Screen;
use crate::survey::Grouping;
use crate::text::{grouped, shortened};

const MOST_BANNERS: usize = 16;
/// Closer than so many points to a cell, creatures speak for themselves.
const BANNER_ZOOM: f32 = 12.0;

pub fn show(
    mut commands: Commands,
    (mut ui, mut view, mut pace): (ResMut<RootUi>, InspectorView, ResMut<Pace>),
    (mut current, mut field): (ResMut<CurrentWar>, ResMut<Field>),
    (mut sandbox, form, inspector): (ResMut<Sandbox>, Res<WarForm>, Res<WarInspector>),
    screen: Res<State<Screen>>,
) {
    let ((keys, art, flash), field) = (view.parts(), &mut *field);
    CentralPanel::default()
        .frame(Frame::NONE.fill(theme::INK))
        .show_inside(&mut ui, |ui| {
            let (area, response) =
                ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The field")
            });
            ui.set_clip_rect(area);
            if let Some(terrain) = sandbox
                .terrain()
                .or(current.0.as_ref().map(|war| &war.armies.terrain))
            {
                field.ground.set(terrain);
            }
            if let Some(size) = field.ground.terrain.as_ref().map(|terrain| terrain.size()) {
                let cells = rect_of(&whole(size));
                let marker = current
                    .0
                    .as_ref()
                    .and_then(|war| war.scene.marker(inspector.panel.selected));
                let is_tool = sandbox.takes_drags() && response.dragged_by(PointerButton::Primary);
                let drag = if is_tool {
                    Vec2::ZERO
                } else {
                    response.drag_delta()
                };
                let lens =
                    field
                        .camera
                        .steer(ui, keys, (&response, drag), cells, marker, flash.fades);
                if field.lens.replace(lens) != Some(lens) {
                    pace.at_once();
                }
                field.ground.show(ui, lens);
                ui.painter().rect_stroke(
                    lens.place(cells),
                    0,
                    (1.0, theme::HAZE),
                    StrokeKind::Outside,
                );
                if let Some(war) = &mut current.0 {
                    let motion = Motion {
                        now: flash.now,
                        is_playing: war.is_playing(),
                        is_reduced: !flash.fades,
                    };
                    war.scene.show(ui, lens, &war.population, art, motion);
                    for (width, colour) in [(5.0, theme::INK), (2.5, Color32::WHITE)] {
                        marker.into_iter().for_each(|at| {
                            _ = ui.painter().circle_stroke(
                                lens.to_screen(at),
                                (lens.zoom * 0.72).max(9.0),
                                (width, colour),
                            )
                        });
                    }
                    if !sandbox.is_open {
                        show_banners(ui, lens, war);
                        if let Some(point) = response
                            .interact_pointer_pos()
                            .filter(|_| response.clicked())
                        {
                            war.wishes.click = (
                                war.wishes.click.0 + 1,
                                lens.to_cell(point),
                                (14.0 / lens.zoom).max(0.75),
                            );
                        }
                    }
                }
                sandbox.edit_on_field(ui, lens, &response);
                if let Some(war) = current
                    .0
                    .as_mut()
                    .filter(|_| !lens.cells().contains_rect(cells))
                    && let Some(cell) = war.minimap.show(ui, lens, &field.ground, cells)
                {
                    field.camera.look_at(cell, lens.zoom);
                }
                let front = current
                    .0
                    .as_ref()
                    .and_then(|war| war.scene.front())
                    .filter(|_| !lens.is_close());
                show_camera_buttons(ui, area, keys, field, marker.is_some(), front);
            }
            let error = sandbox
                .error
                .as_ref()
                .filter(|_| sandbox.is_open)
                .or(form.error.as_ref());
            if show_invitation(
                ui,
                area,
                current.0.as_ref().filter(|_| !sandbox.is_open),
                error,
                screen.is_changed(),
            ) {
                commands.write_message(WarCommand::Start);
            }
        });
    // A thread that fails wakes nobody.
    pace.poll_if(current.0.as_ref().is_some_and(|war| war.report.is_none()));
    if field.ground.is_busy() {
        pace.within(std::time::Duration::from_millis(16));
    }
}

fn show_camera_buttons(
    ui: &mut Ui,
    area: Rect,
    keys: &Hotkeys,
    field: &mut Field,
    has_marker: bool,
    front: Option<egui::Pos2>,
) {
    let camera = &mut field.camera;
    ui.scope_builder(
        UiBuilder::new()
            .max_rect(area.shrink(12.0))
            .layout(Layout::right_to_left(Align::Min)),
        |ui| {
            if !camera.shows_all() && widgets::keyed(ui, keys, "Whole field", Key::Num0, false) {
                camera.show_all();
            }
            if let Some(front) =
                front.filter(|_| widgets::keyed(ui, keys, "To the front", Key::G, false))
            {
                camera.look_at(front, APPROACH);
            }
            camera.is_following ^=
                has_marker && widgets::keyed(ui, keys, "Follow", Key::F, camera.is_following);
        },
    );
}

/// The button that starts the war, or why there is none. Returns whether it was pressed.
fn show_invitation(
    ui: &mut Ui,
    area: Rect,
    war: Option<&RunningWar>,
    error: Option<&String>,
    takes_focus: bool,
) -> bool {
    let foot = area.center_bottom() - vec2(0.0, 22.0);
    if let Some(error) = error {
        let room = Align2::CENTER_BOTTOM.anchor_size(foot, vec2(560.0, 92.0));
        ui.scope_builder(UiBuilder::new().max_rect(room), |ui| {
            widgets::card()
                .stroke((2.0, theme::CORAL))
                .show(ui, |ui| widgets::error(ui, error))
        });
        return false;
    }
    if war.is_some_and(|war| {
        war.report.is_none() && war.armies.counts().iter().sum::<u64>() > 100_000
    }) {
        widgets::paint_outlined(
            ui,
            area.center(),
            "Mustering…",
            theme::display(26.0),
            theme::PARCHMENT,
        );
    }
    war.is_some_and(|war| !war.has_begun()) && {
        let button = egui::Button::new(widgets::title("Start the war", 21.0).color(theme::INK))
            .fill(theme::GOLD);
        let button = ui.put(
            Align2::CENTER_BOTTOM.anchor_size(foot, vec2(210.0, 44.0)),
            button.corner_radius(12),
        );
        if takes_focus {
            button.request_focus();
        }
        button.clicked()
    }
}

/// Each regiment's name and number, over the thick of it.
fn show_banners(ui: &Ui, lens: Lens, war: &RunningWar) {
    let Some(report) = war
        .report
        .as_ref()
        .filter(|_| lens.zoom < BANNER_ZOOM && war.wishes.lit.is_none())
    else {
        return;
    };
    let mut taken: Vec<Rect> = Vec::new();
    for (regiment, group) in report
        .regiments
        .iter()
        .zip(war.population.groups(Grouping::Regiment))
        .take(MOST_BANNERS)
    {
        let Some(at) = regiment
            .banner
            .filter(|_| regiment.census.standing() > 0)
            .map(|at| lens.to_screen(at))
        else {
            continue;
        };
        if !lens.screen.contains(at) {
            continue;
        }
        let text = format!(
            "{}  {}",
            shortened(&group.name, 20),
            grouped(regiment.census.standing())
        );
        let galley = ui
            .painter()
            .layout_no_wrap(text, theme::body(12.5), theme::PARCHMENT);
        let size = galley.size() + vec2(28.0, 7.0);
        // Heroes fly theirs to the west and arrays to the east, and higher while another is in the way.
        let lean = [-0.3, 0.3][group.side as usize] * size.x;
        let flags = (0..3).map(|level| {
            Rect::from_center_size(at + vec2(lean, -34.0 - 25.0 * level as f32), size)
        });
        let room = lens.screen.shrink(4.0).shrink2(size / 2.0);
        let mut flags = flags
            .map(|flag| Rect::from_center_size(flag.center().min(room.max).max(room.min), size));
        let Some(flag) = flags.find(|flag| taken.iter().all(|other| !other.intersects(*flag)))
        else {
            continue;
        };
        let colour = sides::colour(group.side, group.rank);
        ui.painter().vline(
            at.x,
            flag.center().y..=at.y,
            (3.0, theme::INK.gamma_multiply(0.7)),
        );
        ui.painter()
            .vline(at.x, flag.center().y..=at.y, (1.2, colour));
        ui.painter()
            .rect(flag, 6, theme::INK, (1.2, colour), StrokeKind::Inside);
        sides::paint_key(
            ui.painter(),
            flag.left_center() + vec2(11.0, 0.0),
            4.5,
            group.side,
            colour,
        );
        ui.painter()
            .galley(flag.min + vec2(21.0, 3.5), galley, theme::PARCHMENT);
        taken.push(flag);
    }
}
