//! How sides and regiments are told apart: by hue, by lightness and by shape, so that no one of these is needed.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use egui_plot::{Line, LineStyle};

use super::art::Picture;
use super::chart;
use crate::rules::Side;
use crate::text::shortened;

/// Heroes are cool and arrays are warm.
const COLOURS: [[u32; 4]; 2] = [
    [0x58C4FF, 0xDDF6FF, 0x5468F0, 0x886B99],
    [0xFF9A26, 0xFFEC70, 0xE8442C, 0xB2AD7C],
];

/// That of a side's first, second or later group.
pub fn colour(side: Side, place: usize) -> Color32 {
    let colours = COLOURS[side as usize];
    let [_, red, green, blue] = colours[place % colours.len()].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// What a rout leaves of a regiment's colour.
pub fn paled(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::from_gray(165), 0.72)
}

pub fn title(side: Side) -> &'static str {
    match side {
        Side::Hero => "Heroes",
        Side::Array => "Arrays",
    }
}

/// A white disc for heroes and a white diamond for arrays, to be tinted.
pub fn token(side: Side) -> Picture {
    match side {
        Side::Hero => Picture::icon("hero_token"),
        Side::Array => Picture::icon("array_token"),
    }
}

/// The same shapes, flat, for a legend.
pub fn paint_key(painter: &Painter, centre: Pos2, radius: f32, side: Side, colour: Color32) {
    if side == Side::Hero {
        painter.circle_filled(centre, radius, colour);
    } else {
        let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT];
        let corners = corners.map(|corner| centre + corner * radius * 1.25);
        painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
    }
}

/// A chart's line for a group. The arrays' are dashed.
pub fn line(
    name: &str,
    points: impl IntoIterator<Item = [f64; 2]>,
    side: Side,
    place: usize,
) -> Line<'static> {
    let style = match side {
        Side::Hero => LineStyle::Solid,
        Side::Array => LineStyle::Dashed { length: 7.0 },
    };
    chart::line(&shortened(name, 24), points, colour(side, place)).style(style)
}

/// A group's line, as it is on the course that a war is not on.
pub fn faint(line: Line<'static>, side: Side, place: usize) -> Line<'static> {
    line.color(colour(side, place).gamma_multiply(0.4))
        .width(1.2)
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

    const CLEARLY_DIFFERENT: f32 = 55.0;

    fn as_seen(colour: Color32, sight: [[f32; 3]; 3]) -> [f32; 4] {
        let linear = Rgba::from(colour);
        let [red, green, blue] =
            sight.map(|mix| mix[0] * linear.r() + mix[1] * linear.g() + mix[2] * linear.b());
        let seen = Color32::from(Rgba::from_rgb(red, green, blue));
        seen.to_array().map(f32::from)
    }

    /// In the sight to which they are most alike.
    fn distance(one: Color32, other: Color32) -> f32 {
        let distances = SIGHTS.map(|sight| {
            let channels = as_seen(one, sight).into_iter().zip(as_seen(other, sight));
            channels.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        });
        distances.into_iter().fold(f32::MAX, f32::min)
    }

    #[test]
    fn any_two_regiments_differ_to_the_colour_blind() {
        let all: Vec<Color32> = Side::BOTH
            .into_iter()
            .flat_map(|side| (0..4).map(move |place| colour(side, place)))
            .collect();
        for (index, &one) in all.iter().enumerate() {
            for &other in &all[..index] {
                let distance = distance(one, other);
                assert!(distance > CLEARLY_DIFFERENT, "{one:?} and {other:?}");
            }
        }
    }

    #[test]
    fn a_red_and_a_green_of_one_lightness_would_not_pass() {
        let red = Color32::from_rgb(200, 90, 60);
        let green = Color32::from_rgb(110, 150, 60);
        assert!(distance(red, green) < CLEARLY_DIFFERENT);
    }
}
