//! How sides and regiments are told apart: by hue, by lightness and by shape, so that no one of these is needed.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use super::art::Picture;
use crate::rules::Side;

/// Heroes are cool and arrays are warm.
const COLOURS: [[u32; 4]; 2] = [
    [0x58C4FF, 0xDDF6FF, 0x5468F0, 0x886B99],
    [0xFF9A26, 0xFFEC70, 0xE8442C, 0xB2AD7C],
];

/// That of a side's first, second or later group.
pub fn colour(side: Side, rank: usize) -> Color32 {
    let [_, red, green, blue] = COLOURS[side as usize][rank % 4].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn title(side: Side) -> &'static str {
    ["Heroes", "Arrays"][side as usize]
}

/// A white disc for heroes and a white diamond for arrays, to be tinted.
pub fn token(side: Side) -> Picture {
    Picture::icon(["hero_token", "array_token"][side as usize])
}

/// The same shapes, flat, for a legend.
pub fn paint_key(painter: &Painter, centre: Pos2, radius: f32, side: Side, colour: Color32) {
    if side == Side::Hero {
        painter.circle_filled(centre, radius, colour);
    } else {
        let corners = [
            vec2(0.0, -1.0),
            vec2(1.0, 0.0),
            vec2(0.0, 1.0),
            vec2(-1.0, 0.0),
        ];
        let corners = corners.map(|corner| centre + corner * radius * 1.25);
        painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
    }
}

/// A chart's line for a group. The arrays' are dashed.
pub fn line(
    name: &str,
    points: impl IntoIterator<Item = [f64; 2]>,
    side: Side,
    rank: usize,
) -> egui_plot::Line<'static> {
    let style = [
        egui_plot::LineStyle::Solid,
        egui_plot::LineStyle::Dashed { length: 7.0 },
    ][side as usize];
    super::chart::line(
        &crate::text::shortened(name, 24),
        points,
        colour(side, rank),
    )
    .style(style)
}

#[cfg(test)]
mod tests {
    use egui::Rgba;

    use super::*;

    /// Roughly how each kind of dichromat mixes linear red, green and blue, after ordinary sight.
    const SIGHTS: [[[f32; 3]; 3]; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.15, 1.05, -0.2], [0.11, 0.79, 0.1], [0.0, -0.05, 1.05]],
        [[0.37, 0.86, -0.23], [0.28, 0.67, 0.05], [-0.01, 0.04, 0.97]],
        [[1.26, -0.08, -0.18], [-0.08, 0.93, 0.15], [0.0, 0.7, 0.3]],
    ];

    /// The least distance between two colours, in any sight.
    fn distance(pair: [Color32; 2]) -> f32 {
        let within = |sight: [[f32; 3]; 3]| {
            let [a, b] = pair.map(Rgba::from).map(|it| {
                let [red, green, blue] =
                    sight.map(|mix| mix[0] * it.r() + mix[1] * it.g() + mix[2] * it.b());
                Color32::from(Rgba::from_rgb(red, green, blue))
                    .to_array()
                    .map(f32::from)
            });
            a.into_iter()
                .zip(b)
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f32>()
                .sqrt()
        };
        SIGHTS.map(within).into_iter().fold(f32::MAX, f32::min)
    }

    #[test]
    fn any_two_regiments_differ_to_the_colour_blind() {
        let all: Vec<Color32> = Side::BOTH
            .into_iter()
            .flat_map(|side| (0..4).map(move |rank| colour(side, rank)))
            .collect();
        for (index, &one) in all.iter().enumerate() {
            all[..index]
                .iter()
                .for_each(|&other| assert!(distance([one, other]) > 55.0, "{one:?} and {other:?}"));
        }
        assert!(
            distance([
                Color32::from_rgb(200, 90, 60),
                Color32::from_rgb(110, 150, 60)
            ]) < 55.0
        );
    }
}
