//! The trees of a forest, seen from above. They are laid over the ground's picture one by one.

use egui::{Color32, ColorImage, Pos2, Rect, Vec2, pos2, vec2};

use super::super::lens::white_noise;
use crate::scenario::GroundLook;
use crate::scenario::terrain::Terrain;

/// Close up, in cells.
const FINEST_SPACING: f32 = 2.0;
/// The spacing doubles as the view draws back, so that a tree can always be seen.
const MIN_TEXELS_APART: f32 = 8.0;
const SHADED_LEAVES: Color32 = Color32::from_rgb(0x12, 0x30, 0x26);
const LIT_LEAVES: Color32 = Color32::from_rgb(0x3C, 0x6E, 0x44);
/// The clumps of a crown from the bottom up, each with its offset and radius, in crowns' radii.
const CLUMPS: [(Vec2, f32); 4] = [
    (vec2(0.36, 0.24), 0.64),
    (vec2(-0.38, 0.26), 0.6),
    (vec2(0.14, -0.38), 0.6),
    (vec2(-0.16, -0.08), 0.56),
];

/// `image` shows `cells`.
pub fn plant(image: &mut ColorImage, terrain: &Terrain, cells: Rect) {
    if !terrain
        .kinds
        .iter()
        .any(|kind| kind.look == GroundLook::Forest)
    {
        return;
    }
    let scale = vec2(image.width() as f32, image.height() as f32) / cells.size();
    let doublings = (MIN_TEXELS_APART / FINEST_SPACING / scale.x)
        .log2()
        .ceil()
        .max(0.0);
    let spacing = FINEST_SPACING * doublings.exp2();
    let plots = cells.expand(spacing) / spacing;

    for row in plots.top() as u32..=plots.bottom() as u32 {
        for column in plots.left() as u32..=plots.right() as u32 {
            let in_plot = vec2(white_noise(column, row), white_noise(row, !column)) * 0.8;
            let trunk = (pos2(column as f32, row as f32) + in_plot) * spacing;
            if is_forest(terrain, trunk) {
                let vigour = white_noise(!column, row);
                let radius = spacing * scale.x * (0.42 + 0.22 * vigour);
                paint_tree(
                    image,
                    ((trunk - cells.min) * scale).to_pos2(),
                    radius,
                    vigour,
                );
            }
        }
    }
}

fn is_forest(terrain: &Terrain, point: Pos2) -> bool {
    let kind = terrain.kind_at([point.x as u32, point.y as u32]);
    kind.is_some_and(|kind| kind.look == GroundLook::Forest)
}

/// In texels. The moon is in the north-west.
fn paint_tree(image: &mut ColorImage, centre: Pos2, radius: f32, vigour: f32) {
    let shadow = Color32::from_black_alpha(80);
    paint_disc(image, centre + Vec2::splat(0.3 * radius), radius, |_| {
        shadow
    });

    let hand = if vigour < 0.5 {
        vec2(-1.0, 1.0)
    } else {
        Vec2::ONE
    };
    for (offset, size) in CLUMPS {
        let offset = offset * hand;
        paint_disc(
            image,
            centre + offset * radius,
            size * radius,
            |from_centre| {
                let south_eastward = (from_centre + offset).dot(Vec2::ONE);
                let light = 0.32 + 0.25 * vigour - 0.26 * south_eastward;
                SHADED_LEAVES.lerp_to_gamma(LIT_LEAVES, light.clamp(0.0, 1.0))
            },
        );
    }
}

/// `colour_at` takes the way from the centre, in radii.
fn paint_disc(
    image: &mut ColorImage,
    centre: Pos2,
    radius: f32,
    colour_at: impl Fn(Vec2) -> Color32,
) {
    let span = |middle: f32, length: usize| {
        (middle - radius) as usize..length.min((middle + radius + 1.0) as usize)
    };
    for y in span(centre.y, image.height()) {
        for x in span(centre.x, image.width()) {
            let from_centre = pos2(x as f32 + 0.5, y as f32 + 0.5) - centre;
            let cover = (radius + 0.5 - from_centre.length()).min(1.0);
            if cover > 0.0 {
                let colour = colour_at(from_centre / radius).gamma_multiply(cover);
                image[(x, y)] = image[(x, y)].blend(colour);
            }
        }
    }
}
