//! The field as one texture, and as figures where the view is close.

use bevy::prelude::World;
use egui::ecolor::Hsva;
use egui::{Color32, ColorImage, Pos2, Rect, pos2};

use crate::battle::{Cast, CreatureId, Identity, Life};
use crate::gui::look::theme;
use crate::rules::Side;
use crate::scenario::terrain::Tile;
use crate::war::{Position, War};

/// From this many points to a cell, creatures are drawn as portraits.
pub const PORTRAIT_ZOOM: f32 = 22.0;
const GROUND: Color32 = Color32::from_rgb(0x1B, 0x16, 0x2C);

/// What the window is looking at.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub cells: Rect,
    pub points_a_cell: f32,
    pub pixels_a_point: f32,
}

pub struct Soldier {
    pub at: Position,
    pub who: Identity,
    pub health: f32,
}

pub struct Painting {
    pub image: ColorImage,
    /// The cells that the image covers.
    pub cells: Rect,
    pub soldiers: Vec<Soldier>,
}

/// Heroes are cool and pale, and each kind of foe is a warm hue of its own.
pub fn colour(cast: &Cast, role: u32) -> Color32 {
    const HUES: [f32; 6] = [0.0, 0.09, 0.88, 0.15, 0.76, 0.05];
    const PALE: [[u8; 3]; 4] = [[0x9C, 0xF2, 0xE4], [0x8F, 0xB8, 0xFF], [0xF4, 0xF8, 0xFF], [0x4F, 0xC9, 0x9A]];
    if (Identity { role, ..Identity::HERO }).side() == Side::Hero {
        let [red, green, blue] = PALE[Identity::hero_regiment(role) % PALE.len()];
        return Color32::from_rgb(red, green, blue);
    }
    let kind = cast.role(role).template;
    let first_of_kind = (1..=role.min(64)).position(|foe| cast.role(foe).template == kind).unwrap_or(kind.0 as usize);
    Hsva::new(HUES[first_of_kind % HUES.len()], 0.92, 0.95, 1.0).into()
}

fn for_each_creature(world: &World, mut visit: impl FnMut(Position, Identity, Life)) {
    if let Some(mut creatures) = world.try_query::<(&Position, &Identity, &Life)>() {
        creatures.iter(world).for_each(|(&at, &who, &life)| visit(at, who, life));
    }
}

/// Each role's colour and starting life.
pub struct Palette(Vec<(Color32, f32)>);

impl Palette {
    pub fn new(cast: &Cast) -> Self {
        Self(cast.roles().map(|role| (colour(cast, role), cast.role(role).stats.life as f32)).collect())
    }

    pub fn paint(&self, war: &War, view: View) -> Painting {
        let (field, cast) = (war.field_size(), war.world().resource::<Cast>());
        // Whole blocks of cells, a power of two across, so that the picture holds still while panning.
        let shift = (1.0 / (view.points_a_cell * view.pixels_a_point)).max(1.0).log2().ceil() as u32;
        let span = |axis: usize| {
            let edge = |at: f32| (at.max(0.0) as usize).min(field[axis] - 1) >> shift;
            edge(view.cells.min[axis] - 2.0)..edge(view.cells.max[axis] + 2.0) + 1
        };
        let (columns, rows) = (span(0), span(1));
        let mut sums = vec![[0.0_f32; 4]; columns.len() * rows.len()];
        let mut soldiers = Vec::new();
        for_each_creature(war.world(), |at, who, life| {
            let (column, row) = (usize::from(at.x) >> shift, usize::from(at.y) >> shift);
            if !columns.contains(&column) || !rows.contains(&row) {
                return;
            }
            let (colour, full) = self.0[cast.place_of(who.role)];
            let health = (life.0 as f32 / full).min(1.0);
            if view.points_a_cell >= PORTRAIT_ZOOM {
                return soldiers.push(Soldier { at, who, health });
            }
            let (sum, glow) =
                (&mut sums[(row - rows.start) * columns.len() + column - columns.start], 0.35 + 0.65 * health);
            *sum = [
                sum[0] + f32::from(colour.r()) * glow,
                sum[1] + f32::from(colour.g()) * glow,
                sum[2] + f32::from(colour.b()) * glow,
                sum[3] + 1.0,
            ];
        });
        let corner = |column: usize, row: usize| pos2((column << shift) as f32, (row << shift) as f32);
        let (terrain, ground) = (war.terrain(), if view.points_a_cell >= PORTRAIT_ZOOM { theme::DUSK } else { GROUND });
        let texel = |(index, [red, green, blue, count]): (usize, [f32; 4])| {
            let cell = [columns.start + index % columns.len(), rows.start + index / columns.len()]
                .map(|at| (at << shift) as u32);
            match terrain.tiles[terrain.index_at(cell)] {
                _ if count > 0.0 => Color32::from_rgb((red / count) as u8, (green / count) as u8, (blue / count) as u8),
                Tile::Ground => ground,
                Tile::Crossing => Color32::from_rgb(0x3A, 0x36, 0x44),
                Tile::Wall => Color32::from_rgb(0x6E, 0x68, 0x7C),
                Tile::Water => Color32::from_rgb(0x1C, 0x3A, 0x6E),
            }
        };
        Painting {
            image: ColorImage::new([columns.len(), rows.len()], sums.into_iter().enumerate().map(texel).collect()),
            cells: Rect::from_min_max(corner(columns.start, rows.start), corner(columns.end, rows.end)),
            soldiers,
        }
    }
}

pub fn centre(at: Position) -> Pos2 {
    pos2(f32::from(at.x) + 0.5, f32::from(at.y) + 0.5)
}

/// The creature nearest a point, within `reach` cells.
pub fn nearest(world: &World, point: Pos2, reach: f32) -> Option<CreatureId> {
    let mut best = (reach * reach, None);
    for_each_creature(world, |at, who, _| {
        if centre(at).distance_sq(point) < best.0 {
            best = (centre(at).distance_sq(point), Some(who.id));
        }
    });
    best.1
}
