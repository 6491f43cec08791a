//! Pans, zooms and follows.

use egui::{Key, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::super::lens::Lens;
use crate::gui::keys::Hotkeys;

/// In points to a cell.
const CLOSEST: f32 = 110.0;
pub const APPROACH: f32 = 58.0;
/// The time in which a glide covers most of its way.
const GLIDE_SECONDS: f32 = 0.16;

#[derive(Default)]
pub struct Camera {
    /// The cell in the middle, and the points to a cell. Without them the whole field is fitted.
    placed: Option<(Pos2, f32)>,
    /// The zoom that it is gliding to.
    goal: Option<f32>,
    pub is_following: bool,
    /// The cells that it was last steered over.
    field: Option<Rect>,
}

impl Camera {
    pub fn show_all(&mut self) {
        *self = Self::default();
    }

    pub fn shows_all(&self) -> bool {
        self.placed.is_none()
    }

    pub fn look_at(&mut self, cell: Pos2, zoom: f32) {
        (self.placed, self.goal, self.is_following) = (Some((cell, zoom)), None, false);
    }

    /// Goes up close to the selected creature, and stays with it.
    pub fn approach(&mut self) {
        (self.goal, self.is_following) = (
            Some(self.placed.map_or(APPROACH, |(_, zoom)| zoom.max(APPROACH))),
            true,
        );
    }

    /// `drag` is how far the field has been pulled. Without `glides` the camera jumps.
    pub fn steer(
        &mut self,
        ui: &Ui,
        keys: &Hotkeys,
        (response, drag): (&Response, Vec2),
        field: Rect,
        followed: Option<Pos2>,
        glides: bool,
    ) -> Lens {
        if self
            .field
            .replace(field)
            .is_some_and(|before| before != field)
        {
            *self = Self {
                field: Some(field),
                ..Self::default()
            };
        }
        let screen = response.rect;
        let fitted = (((screen.size() - Vec2::splat(20.0)).max(Vec2::splat(1.0)) / field.size())
            .min_elem())
        .min(CLOSEST);
        let (mut middle, before) = self.placed.unwrap_or((field.center(), fitted));
        let pressed = |key| f32::from(keys.pressed(ui, key));
        let pan = vec2(
            pressed(Key::D) - pressed(Key::A),
            pressed(Key::S) - pressed(Key::W),
        ) * 80.0
            - drag;
        let pointer = response.hover_pos();
        let wheel = pointer.map_or(1.0, |_| {
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp())
        });
        let change = wheel
            * 1.6_f32.powf(pressed(Key::Plus).max(pressed(Key::Equals)) - pressed(Key::Minus));
        let mut zoom = (before * change).clamp(fitted.min(before), CLOSEST);
        // The cell under the pointer stays under it.
        let pivot = pointer.map_or(Vec2::ZERO, |pointer| pointer - screen.center());
        middle += pivot * (1.0 / before - 1.0 / zoom) + pan / zoom;
        self.is_following &= pan == Vec2::ZERO;
        self.goal = self.goal.filter(|_| change == 1.0 && self.is_following);

        let followed = followed.filter(|_| self.is_following);
        if let Some(target) = followed {
            let goal = self.goal.unwrap_or(zoom).max(fitted);
            let is_near = middle.distance(target) * zoom < 0.5 && (goal / zoom - 1.0).abs() < 0.01;
            let part = if glides && !is_near {
                1.0 - (-ui.input(|input| input.stable_dt) / GLIDE_SECONDS).exp()
            } else {
                1.0
            };
            let closer = zoom * (goal / zoom).powf(part);
            // On the screen the target slides straight to the middle, whatever the zoom does.
            (middle, zoom) = (
                target + (middle - target) * (1.0 - part) * zoom / closer,
                closer,
            );
            if !is_near {
                ui.ctx().request_repaint();
            }
        }
        if change < 1.0 && zoom <= fitted && followed.is_none() {
            (self.placed, middle, zoom) = (None, field.center(), fitted);
        } else if self.placed.is_some() || pan != Vec2::ZERO || zoom != before || followed.is_some()
        {
            middle = field.clamp(middle);
            self.placed = Some((middle, zoom));
        }
        Lens {
            screen,
            middle,
            zoom,
            pixels_a_point: ui.pixels_per_point(),
        }
    }
}
