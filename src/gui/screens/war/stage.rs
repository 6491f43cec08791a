//! The middle of the screen: the field, and what floats over it.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{
    Align, Align2, Button, CentralPanel, Color32, Frame, Key, Label, Layout, PointerButton, Pos2,
    ProgressBar, Rect, Response, RichText, Sense, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo,
    WidgetType, vec2,
};

use super::command::WarCommand;
use super::commanding::FieldCommander;
use super::field::{APPROACH_ZOOM, CameraInput, FieldMotion, FieldView};
use super::form::WarForm;
use super::inspection::WarInspector;
use super::lens::{Lens, rect_of, whole_field};
use super::running::{CurrentWar, RunningWar};
use super::sandbox::Sandbox;
use super::wording::describe_pause;
use super::worker::FieldOverlay;
use super::{banners, marks, notes, orders, overlay, story};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::Screen;
use crate::profile::PlayerProfile;
use crate::text::grouped;

/// A war of more creatures says that it is being set up, since that takes a while.
const SLOW_TO_SET_UP: u64 = 100_000;
/// A quicker seek shows no progress, which would only flicker.
const SLOW_SEEK: Duration = Duration::from_millis(200);
const ONE_FRAME: Duration = Duration::from_millis(16);

pub fn show(
    mut ui: ResMut<RootUi>,
    mut stage: WarStage,
    mut war_commands: MessageWriter<WarCommand>,
    mut pace: ResMut<Pace>,
    form: Res<WarForm>,
    screen: Res<State<Screen>>,
) {
    let lens_before = stage.field.lens;
    let panel = CentralPanel::default().frame(Frame::NONE.fill(theme::INK));
    panel.show_inside(&mut ui, |ui| {
        let sense = Sense::CLICK | Sense::DRAG;
        let (area, response) = ui.allocate_exact_size(ui.available_size(), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "The field"));
        ui.set_clip_rect(area);
        stage.show_field(ui, &response);

        let sandbox = &stage.sandbox;
        let error = match &sandbox.error {
            Some(error) if sandbox.is_open => Some(error),
            _ => form.error.as_ref(),
        };
        if let Some(error) = error {
            show_error(ui, area, error);
        } else if let Some(war) = &stage.current.0
            && !sandbox.is_open
        {
            show_setting_up(ui, area, war);
            show_seek(ui, area, war);
            show_pause(ui, area, war);
            let offers_start = !war.has_begun() && !stage.commander.is_on();
            if offers_start && show_start_button(ui, area, screen.is_changed()) {
                war_commands.write(WarCommand::Start);
            }
        }
    });

    // The war's thread hears of a new view in the next frame.
    if stage.field.lens != lens_before {
        pace.at_once();
    }
    // A thread that fails wakes nobody.
    let war = stage.current.0.as_ref();
    pace.poll_if(war.is_some_and(|war| war.report.is_none() || war.seek.is_some()));
    let life = war.and_then(|war| war.life_of(stage.inspector.panel.selected));
    pace.poll_if(life.is_some_and(|life| life.tracing.is_some()));
    if stage.field.ground.is_busy() {
        pace.within(ONE_FRAME);
    }
}

/// What the field is drawn from.
#[derive(SystemParam)]
pub struct WarStage<'w> {
    current: ResMut<'w, CurrentWar>,
    field: ResMut<'w, FieldView>,
    sandbox: ResMut<'w, Sandbox>,
    inspector: ResMut<'w, WarInspector>,
    commander: FieldCommander<'w>,
    keys: Res<'w, Hotkeys>,
    art: ResMut<'w, Art>,
    clock: Res<'w, Clock>,
    profile: Res<'w, PlayerProfile>,
}

impl WarStage<'_> {
    /// From the ground upwards.
    fn show_field(&mut self, ui: &mut Ui, response: &Response) {
        let Some(all_cells) = self.update_ground() else {
            return;
        };
        let war = self.current.0.as_ref();
        let selected = war.and_then(|war| war.place_of(self.inspector.panel.selected));
        let lens = self.steer_camera(ui, response, all_cells, selected);

        self.field.ground.show(ui, lens);
        let border = lens.place(all_cells);
        ui.painter()
            .rect_stroke(border, 0, (1.0, theme::HAZE), StrokeKind::Outside);
        self.show_war(ui, response, lens, selected);
        self.sandbox.edit_on_field(ui, lens, response);
        if let Some(pointer) = response.hover_pos() {
            self.name_ground(ui, lens, pointer);
        }

        if let Some(war) = &mut self.current.0
            && !lens.cells().contains_rect(all_cells)
            && let Some(cell) = war.minimap.show(ui, lens, &self.field.ground, all_cells)
        {
            self.field.camera.look_at(cell, lens.zoom);
        }

        if !self.sandbox.is_open
            && let Some(war) = &self.current.0
            && let Some(killer) = war.overlay.show_card(ui, lens, &war.population)
        {
            self.inspector.tell_story_of(Some(killer));
        }

        let top_right = UiBuilder::new()
            .max_rect(response.rect.shrink(12.0))
            .layout(Layout::right_to_left(Align::Min));
        ui.scope_builder(top_right, |ui| {
            self.show_camera_buttons(ui, lens, selected.is_some());
        });
    }

    fn name_ground(&self, ui: &Ui, lens: Lens, pointer: Pos2) {
        if let Some(draft) = self.sandbox.draft() {
            let rulebook = draft.library.rulebook();
            notes::show_ground(ui, lens, pointer, &draft.armies.terrain, rulebook, true);
        } else if let Some(war) = &self.current.0 {
            let rulebook = war.plan.scenario.rulebook();
            notes::show_ground(ui, lens, pointer, &war.armies.terrain, rulebook, false);
        }
    }

    /// Returns all of its cells. While a plan is unsound, the last ground stays.
    fn update_ground(&mut self) -> Option<Rect> {
        let war_terrain = self.current.0.as_ref().map(|war| &war.armies.terrain);
        let draft_terrain = self.sandbox.draft().map(|draft| &draft.armies.terrain);
        if let Some(terrain) = draft_terrain.or(war_terrain) {
            self.field.ground.set(terrain);
        }
        let size = self.field.ground.terrain.as_ref()?.size();
        Some(rect_of(&whole_field(size)))
    }

    fn steer_camera(
        &mut self,
        ui: &Ui,
        response: &Response,
        all_cells: Rect,
        selected: Option<Pos2>,
    ) -> Lens {
        let takes_drags = self.sandbox.takes_drags() || self.commander.is_on();
        let is_tool = takes_drags && response.dragged_by(PointerButton::Primary);
        let drag = if is_tool {
            Vec2::ZERO
        } else {
            response.drag_delta()
        };
        let glides = !self.profile.settings.reduce_motion;
        let input = CameraInput::read(ui, &self.keys, response, drag, glides);

        let lens = self.field.camera.steer(ui, &input, all_cells, selected);
        self.field.lens = Some(lens);
        lens
    }

    fn show_war(&mut self, ui: &Ui, response: &Response, lens: Lens, selected: Option<Pos2>) {
        let Some(war) = &mut self.current.0 else {
            return;
        };
        let motion = FieldMotion {
            now: self.clock.now,
            is_playing: war.is_playing(),
            is_reduced: self.profile.settings.reduce_motion,
        };
        war.animation
            .show(ui, lens, &war.population, &mut self.art, motion);
        war.overlay.paint(ui, lens);
        if let Some(life) = war.life_of(self.inspector.panel.selected) {
            story::paint_trail(ui, lens, life);
        }
        if let Some(cell) = selected {
            paint_selection_ring(ui, lens, cell);
        }
        if self.sandbox.is_open {
            return;
        }
        if self.commander.is_on() {
            return self.commander.show(ui, response, &mut self.field, war);
        }

        show_signs(ui, response, lens, war, self.field.pointed_regiment.take());
        if response.clicked()
            && let Some(point) = response.interact_pointer_pos()
        {
            war.controls.click_at(point, lens);
        }
    }

    fn show_camera_buttons(&mut self, ui: &mut Ui, lens: Lens, has_selection: bool) {
        let keys = &self.keys;
        if !self.sandbox.is_open && !self.commander.is_on() && self.current.0.is_some() {
            let shown = self.field.overlay;
            let (label, next) = overlay::label_and_next(shown);
            if widgets::keyed(ui, keys, label, Key::O, shown != FieldOverlay::None) {
                self.field.overlay = next;
            }
        }

        let camera = &mut self.field.camera;
        if !camera.shows_all() && widgets::keyed(ui, keys, "Whole field", Key::Num0, false) {
            camera.show_all();
        }
        if !self.sandbox.is_open
            && let Some(war) = &self.current.0
            && let Some(report) = &war.report
            && let Some(front) = report.front
            && widgets::keyed(ui, keys, "To the front", Key::G, false)
        {
            camera.look_at(front, lens.zoom.max(APPROACH_ZOOM));
        }
        if has_selection && widgets::keyed(ui, keys, "Follow", Key::F, camera.is_following) {
            camera.is_following = !camera.is_following;
        }
    }
}

/// All that explains the field. `pointed` is the regiment whose row the pointer is over.
fn show_signs(ui: &Ui, response: &Response, lens: Lens, war: &RunningWar, pointed: Option<usize>) {
    let banners = banners::lay_out(ui, lens, war);
    let pointed_flag = response.hover_pos().and_then(|pointer| {
        let banner = banners
            .iter()
            .find(|banner| banner.flag.contains(pointer))?;
        Some(banner.index)
    });

    if let Some(goal) = &war.armies.goal {
        marks::paint_goal(ui, lens, goal);
    }
    orders::show(ui, lens, war, pointed.or(pointed_flag));
    banners::paint(ui.painter(), &banners);
    if let Some(report) = &war.report {
        notes::show_news(ui, lens, &war.armies, report);
    }
}

/// White on black, so that it shows on any ground.
fn paint_selection_ring(ui: &Ui, lens: Lens, cell: Pos2) {
    let centre = lens.to_screen(cell);
    let radius = (lens.zoom * 0.72).max(9.0);
    for stroke in [(5.0, theme::INK), (2.5, Color32::WHITE)] {
        ui.painter().circle_stroke(centre, radius, stroke);
    }
}

fn at_foot_of(area: Rect, size: Vec2) -> Rect {
    let foot = area.center_bottom() - vec2(0.0, 22.0);
    Align2::CENTER_BOTTOM.anchor_size(foot, size)
}

fn show_error(ui: &mut Ui, area: Rect, error: &str) {
    let room = UiBuilder::new().max_rect(at_foot_of(area, vec2(560.0, 92.0)));
    ui.scope_builder(room, |ui| {
        let card = widgets::card().stroke((2.0, theme::CORAL));
        card.show(ui, |ui| widgets::error(ui, error));
    });
}

fn show_setting_up(ui: &Ui, area: Rect, war: &RunningWar) {
    let [heroes, arrays] = war.armies.counts();
    if war.report.is_none() && heroes + arrays > SLOW_TO_SET_UP {
        let font = theme::display(26.0);
        widgets::paint_outlined(ui, area.center(), "Mustering…", font, theme::PARCHMENT);
    }
}

fn show_seek(ui: &mut Ui, area: Rect, war: &RunningWar) {
    let Some(seek) = war
        .seek
        .as_ref()
        .filter(|seek| seek.since.elapsed() > SLOW_SEEK)
    else {
        return;
    };
    let share = seek.progress.done() as f32 / seek.progress.total().max(1) as f32;
    let text = match seek.tick {
        Some(tick) => format!("Going to tick {}", grouped(tick)),
        None => "Changing course".into(),
    };
    let room = UiBuilder::new().max_rect(at_foot_of(area, vec2(400.0, 44.0)));
    widgets::card()
        .inner_margin(8)
        .show(&mut ui.new_child(room), |ui| {
            ui.horizontal(|ui| {
                ui.add(ProgressBar::new(share).text(text).desired_width(280.0));
                if ui.button("Stop here").clicked() {
                    seek.progress.cancel();
                }
            });
        });
}

fn show_pause(ui: &mut Ui, area: Rect, war: &RunningWar) {
    let Some(pause) = &war.pause else { return };
    let text = describe_pause(&war.armies, &war.population, pause);
    let font = theme::body(14.5);
    let size = ui
        .painter()
        .layout_no_wrap(text.clone(), font, theme::GOLD)
        .size();
    let plate = at_foot_of(area, size + vec2(28.0, 14.0));
    ui.painter().rect(
        plate,
        9,
        theme::PLUM,
        (1.5, theme::GOLD),
        StrokeKind::Inside,
    );
    ui.put(
        plate,
        Label::new(RichText::new(text).color(theme::GOLD)).extend(),
    );
}

/// Returns whether it was pressed.
fn show_start_button(ui: &mut Ui, area: Rect, takes_focus: bool) -> bool {
    let text = widgets::title("Start the war", 21.0).color(theme::INK);
    let button = Button::new(text).fill(theme::GOLD).corner_radius(12);
    let button = ui.put(at_foot_of(area, vec2(210.0, 44.0)), button);
    if takes_focus {
        button.request_focus();
    }
    button.clicked()
}
