//! One battle's tile: its name, its map, who fights it, and the best win of it.

use egui::{Align2, Color32, Rect, Ui, Vec2, vec2};

use super::map;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::gui::shared::battles::describe_win;
use crate::rules::Side;
use crate::scenario::{Armies, Scenario};
use crate::text::grouped;
use crate::war::generalship::BattleWin;

const TITLE_HEIGHT: f32 = 36.0;
/// The tile's number stands there.
const TITLE_INDENT: f32 = 36.0;
const TIP_HEIGHT: f32 = 60.0;
const FOOTER_HEIGHT: f32 = 20.0;
const PORTRAIT_SIZE: f32 = 62.0;

pub struct BattleTile<'a> {
    pub scenario: &'a Scenario,
    pub win: Option<BattleWin>,
}

impl BattleTile<'_> {
    pub fn label(&self) -> String {
        format!("{}: {}", self.scenario.name(), self.footer())
    }

    pub fn accent(&self) -> Color32 {
        match self.win {
            Some(_) => theme::TEAL,
            None => theme::GOLD,
        }
    }

    pub fn paint(&self, ui: &Ui, art: &mut Art, tile: Rect) {
        let inner = tile.shrink(12.0);
        let at = (inner.min + vec2(TITLE_INDENT, 12.0), Align2::LEFT_CENTER);
        let room = (inner.width() - TITLE_INDENT, 1);
        let font = theme::display(19.0);
        widgets::paint_text(ui, at, self.scenario.name(), font, theme::PARCHMENT, room);

        let footer = inner.with_min_y(inner.bottom() - FOOTER_HEIGHT);
        let scene = inner
            .with_min_y(inner.top() + TITLE_HEIGHT)
            .with_max_y(footer.top() - TIP_HEIGHT);
        map::paint(
            ui.painter(),
            scene.shrink2(vec2(PORTRAIT_SIZE + 4.0, 0.0)),
            self.armies(),
        );
        for side in Side::BOTH {
            self.paint_army(ui, art, scene, side);
        }

        if let Some(tip) = &self.scenario.blueprint.tip {
            let at = (scene.left_bottom() + vec2(0.0, 7.0), Align2::LEFT_TOP);
            let room = (inner.width(), 3);
            widgets::paint_text(ui, at, tip, theme::body(13.5), theme::MIST, room);
        }
        self.paint_footer(ui, art, footer);
    }

    fn armies(&self) -> &Armies {
        let armies = self.scenario.armies.as_ref();
        armies.expect("a built-in battle has a [war] table")
    }

    /// Its vital regiment's portrait or else its first's, beside the map, with its number below.
    fn paint_army(&self, ui: &Ui, art: &mut Art, scene: Rect, side: Side) {
        let regiments = &self.armies().regiments[side as usize];
        let vital = regiments.iter().find(|regiment| regiment.is_vital);
        let creature = &vital.unwrap_or(&regiments[0]).groups[0].creature;
        let align = match side {
            Side::Hero => Align2::LEFT_CENTER,
            Side::Array => Align2::RIGHT_CENTER,
        };
        let rect = align.align_size_within_rect(Vec2::splat(PORTRAIT_SIZE), scene);
        let rect = rect.translate(vec2(0.0, -9.0));
        let picture = Picture::of_creature(self.scenario, creature);
        art.paint(ui, &picture, rect, Color32::WHITE);

        let count = grouped(self.armies().counts()[side as usize]);
        let at = (rect.center_bottom() + vec2(0.0, 3.0), Align2::CENTER_TOP);
        let room = (PORTRAIT_SIZE + 8.0, 1);
        widgets::paint_text(ui, at, &count, theme::body(13.5), theme::PARCHMENT, room);
    }

    fn footer(&self) -> String {
        match self.win {
            Some(win) => format!("Won: {}", describe_win(win)),
            None => "Not won yet".into(),
        }
    }

    fn paint_footer(&self, ui: &Ui, art: &mut Art, footer: Rect) {
        let (tint, colour) = match self.win {
            Some(_) => (Color32::WHITE, theme::GOLD),
            None => (Color32::from_gray(70), theme::MIST),
        };
        let star = Rect::from_min_size(footer.min, Vec2::splat(FOOTER_HEIGHT));
        art.paint(ui, &Picture::icon("star"), star, tint);

        let at = (star.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER);
        let room = (footer.width() - FOOTER_HEIGHT - 6.0, 1);
        widgets::paint_text(ui, at, &self.footer(), theme::body(14.0), colour, room);
    }
}
