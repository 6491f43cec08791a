//! One trial's tile: its last foe, its story, and its best win or its lock.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, Response, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::profile::{Win, mark_words};
use crate::scenario::Scenario;
use crate::text::plural;

/// From the left of the tile's contents to the text beside the portrait.
const TEXT_INDENT: f32 = 92.0;
const STORY_LINE_HEIGHT: f32 = 14.0;
const FOOTER_ICON_SIZE: f32 = 18.0;

pub struct TrialTile<'a> {
    pub title: String,
    pub scenario: &'a Arc<Scenario>,
    pub is_open: bool,
    /// Whether the focus starts on it.
    pub is_next: bool,
    pub win: Option<&'a Win>,
}

struct TileFooter {
    icon: &'static str,
    text: String,
    colour: Color32,
}

impl TrialTile<'_> {
    pub fn show(&self, ui: &mut Ui, art: &mut Art, size: Vec2) -> Response {
        let accent = if self.win.is_some() {
            theme::TEAL
        } else {
            theme::GOLD
        };
        let tile = widgets::tile(ui, size, &self.title, accent, self.is_open);
        let inner = tile.rect.shrink(11.0);
        let text_area = inner.with_min_x(inner.left() + TEXT_INDENT);

        self.paint_portrait(ui, art, inner);
        self.paint_title_and_story(ui, text_area);
        if let Some(footer) = self.footer() {
            footer.paint(ui, art, text_area);
            let label = format!("{}: {}", self.title, footer.text);
            tile.widget_info(|| WidgetInfo::labeled(WidgetType::Button, self.is_open, &label));
        }
        tile
    }

    fn paint_portrait(&self, ui: &Ui, art: &mut Art, inner: Rect) {
        let last_foe = self
            .scenario
            .array
            .last()
            .expect("a built-in scenario has a foe");
        let picture = Picture::of_creature(self.scenario, &last_foe.creature);
        let rect = Rect::from_center_size(inner.left_center() + vec2(40.0, 0.0), Vec2::splat(84.0));
        let tint = if self.is_open {
            Color32::WHITE
        } else {
            Color32::from_gray(60)
        };
        art.paint(ui, &picture, rect, tint);
    }

    fn paint_title_and_story(&self, ui: &Ui, area: Rect) {
        let at = (area.min, Align2::LEFT_TOP);
        let font = theme::display(15.0);
        let colour = if self.is_open {
            theme::PARCHMENT
        } else {
            theme::MIST
        };
        let title_rect = widgets::paint_text(ui, at, &self.title, font, colour, (area.width(), 2));

        if self.is_open
            && let Some(story) = &self.scenario.blueprint.story
        {
            let room_below = if self.win.is_some() { 24.0 } else { 4.0 };
            let height = area.bottom() - title_rect.bottom() - room_below;
            let rows = (height / STORY_LINE_HEIGHT) as usize;

            let at = (title_rect.left_bottom() + vec2(0.0, 4.0), Align2::LEFT_TOP);
            let room = (area.width(), rows.max(1));
            widgets::paint_text(ui, at, story, theme::body(12.0), theme::MIST, room);
        }
    }

    fn footer(&self) -> Option<TileFooter> {
        if let Some(win) = self.win {
            let turns = plural(win.turns, "turn");
            let mut parts = vec![turns.as_str()];
            parts.extend(mark_words(win.marks, false));
            Some(TileFooter {
                icon: "star",
                text: parts.join(", "),
                colour: theme::GOLD,
            })
        } else if !self.is_open {
            Some(TileFooter {
                icon: "lock",
                text: "Locked".into(),
                colour: theme::MIST,
            })
        } else {
            None
        }
    }
}

impl TileFooter {
    /// At the foot of `area`.
    fn paint(&self, ui: &Ui, art: &mut Art, area: Rect) {
        let size = Vec2::splat(FOOTER_ICON_SIZE);
        let icon = Align2::LEFT_BOTTOM.anchor_size(area.left_bottom(), size);
        art.paint(ui, &Picture::icon(self.icon), icon, Color32::WHITE);

        let at = (icon.right_center() + vec2(5.0, 0.0), Align2::LEFT_CENTER);
        let room = (area.width() - FOOTER_ICON_SIZE - 5.0, 1);
        widgets::paint_text(ui, at, &self.text, theme::body(12.5), self.colour, room);
    }
}
