//! Pans, zooms and follows. A zoom is the points to a cell.

use egui::{Key, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::super::lens::Lens;
use crate::gui::keys::Hotkeys;

const MAX_ZOOM: f32 = 110.0;
/// Close enough to watch one fight.
pub const APPROACH_ZOOM: f32 = 58.0;
/// The time in which a glide covers most of its way.
const GLIDE_SECONDS: f32 = 0.16;
const POINTS_A_KEY_PRESS: f32 = 80.0;
const ZOOM_A_KEY_PRESS: f32 = 1.6;
/// So much scrolling multiplies the zoom by e.
const SCROLL_POINTS: f32 = 150.0;
/// The points left round a field that is fitted to the screen.
const FITTED_MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct FieldCamera {
    /// Without one the whole field is fitted to the screen.
    placement: Option<CameraPlacement>,
    /// The zoom that it is gliding to.
    zoom_goal: Option<f32>,
    pub is_following: bool,
    /// The cells that it was last steered over.
    field: Option<Rect>,
}

#[derive(Clone, Copy)]
struct CameraPlacement {
    /// In cells.
    middle: Pos2,
    zoom: f32,
}

impl FieldCamera {
    pub fn show_all(&mut self) {
        *self = Self::default();
    }

    pub fn shows_all(&self) -> bool {
        self.placement.is_none()
    }

    pub fn look_at(&mut self, cell: Pos2, zoom: f32) {
        self.placement = Some(CameraPlacement { middle: cell, zoom });
        self.zoom_goal = None;
        self.is_following = false;
    }

    /// Goes up close to the selected creature, and stays with it.
    pub fn approach(&mut self) {
        self.zoom_goal = Some(match self.placement {
            Some(placement) => placement.zoom.max(APPROACH_ZOOM),
            None => APPROACH_ZOOM,
        });
        self.is_following = true;
    }

    /// Moves it for one frame, over a field of these cells.
    pub fn steer(
        &mut self,
        ui: &Ui,
        input: &CameraInput,
        field: Rect,
        selected: Option<Pos2>,
    ) -> Lens {
        if self.field.is_some_and(|last_field| last_field != field) {
            self.show_all();
        }
        self.field = Some(field);

        let fitted = CameraPlacement::fitting(field, input.screen);
        let before = self.placement.unwrap_or(fitted);
        let mut placement = before.moved_by(input, fitted.zoom);

        let is_panned = input.pan != Vec2::ZERO;
        if is_panned {
            self.is_following = false;
        }
        if input.zoom_factor != 1.0 || !self.is_following {
            self.zoom_goal = None;
        }

        let followed = if self.is_following { selected } else { None };
        if let Some(target) = followed {
            let zoom_goal = self.zoom_goal.unwrap_or(placement.zoom).max(fitted.zoom);
            placement.glide_to(ui, target, zoom_goal, input.glides);
        }

        let is_zoomed_right_out = input.zoom_factor < 1.0 && placement.zoom <= fitted.zoom;
        let has_moved = is_panned || placement.zoom != before.zoom || followed.is_some();
        if is_zoomed_right_out && followed.is_none() {
            self.placement = None;
            placement = fitted;
        } else if has_moved || self.placement.is_some() {
            placement.middle = field.clamp(placement.middle);
            self.placement = Some(placement);
        }

        Lens {
            screen: input.screen,
            middle: placement.middle,
            zoom: placement.zoom,
            pixels_a_point: ui.pixels_per_point(),
            field,
        }
    }
}

impl CameraPlacement {
    fn fitting(field: Rect, screen: Rect) -> Self {
        let room = screen.size() - Vec2::splat(2.0 * FITTED_MARGIN);
        let zoom = (room.max(Vec2::splat(1.0)) / field.size()).min_elem();
        Self {
            middle: field.center(),
            zoom: zoom.min(MAX_ZOOM),
        }
    }

    fn moved_by(self, input: &CameraInput, fitted_zoom: f32) -> Self {
        let min_zoom = fitted_zoom.min(self.zoom);
        let zoom = (self.zoom * input.zoom_factor).clamp(min_zoom, MAX_ZOOM);
        // The cell under the pointer stays under it.
        let shift_by_zoom = input.pivot * (1.0 / self.zoom - 1.0 / zoom);
        Self {
            middle: self.middle + (shift_by_zoom + input.pan / zoom),
            zoom,
        }
    }

    /// Goes one frame's part of the way, and asks for another frame until it is there.
    fn glide_to(&mut self, ui: &Ui, target: Pos2, zoom_goal: f32, glides: bool) {
        let is_centred = self.middle.distance(target) * self.zoom < 0.5;
        let has_arrived = is_centred && (zoom_goal / self.zoom - 1.0).abs() < 0.01;
        let part_of_way = if glides && !has_arrived {
            let seconds = ui.input(|input| input.stable_dt);
            1.0 - (-seconds / GLIDE_SECONDS).exp()
        } else {
            1.0
        };

        // On the screen the target slides straight to the middle, whatever the zoom does.
        let points_left = (self.middle - target) * (1.0 - part_of_way) * self.zoom;
        self.zoom *= (zoom_goal / self.zoom).powf(part_of_way);
        self.middle = target + points_left / self.zoom;
        if !has_arrived {
            ui.ctx().request_repaint();
        }
    }
}

/// What the user does to the camera in one frame. Lengths are in points.
pub struct CameraInput {
    screen: Rect,
    pan: Vec2,
    zoom_factor: f32,
    /// From the middle of the screen to the point that a zoom leaves in place.
    pivot: Vec2,
    /// Otherwise the camera jumps.
    glides: bool,
}

impl CameraInput {
    /// `drag` is how far the field has been pulled.
    pub fn read(ui: &Ui, keys: &Hotkeys, field: &Response, drag: Vec2, glides: bool) -> Self {
        let pressed = |key| f32::from(keys.pressed(ui, key));
        let eastward = pressed(Key::D) - pressed(Key::A);
        let southward = pressed(Key::S) - pressed(Key::W);
        let inward = pressed(Key::Plus).max(pressed(Key::Equals)) - pressed(Key::Minus);

        let mut zoom_factor = ZOOM_A_KEY_PRESS.powf(inward);
        let mut pivot = Vec2::ZERO;
        if let Some(pointer) = field.hover_pos() {
            let pinch = ui.input(|input| input.zoom_delta());
            let scroll = ui.input(|input| input.smooth_scroll_delta.y);
            zoom_factor *= pinch * (scroll / SCROLL_POINTS).exp();
            pivot = pointer - field.rect.center();
        }

        Self {
            screen: field.rect,
            pan: vec2(eastward, southward) * POINTS_A_KEY_PRESS - drag,
            zoom_factor,
            pivot,
            glides,
        }
    }
}
