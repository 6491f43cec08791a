//! The art of the built-in creatures, and the portraits of users' own.

use std::collections::HashSet;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};

use crate::gui::look::art::{Art, Picture};
use crate::scenario::{Scenario, built_in_names};

const SIDE: u32 = 32;

fn pixels(picture: &Picture) -> Vec<u8> {
    Art::default().raster(picture, SIDE).rgba
}

fn is_drawn(rgba: &[u8]) -> bool {
    rgba.chunks(4).filter(|pixel| pixel[3] > 128).count() > 150
}

/// What shows for an Orc whose portrait can't.
fn stand_in() -> Vec<u8> {
    pixels(&Picture::Generated("Orc".into()))
}

/// The pixels of an Orc with this portrait, and any notice about it.
fn draw_portrait(name: &str, bytes: &[u8]) -> (Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();

    let mut art = Art::default();
    let raster = art.raster(&Picture::File(path, "Orc".into()), SIDE);
    (raster.rgba, art.take_problems().collect())
}

fn draw_svg(inside: &str) -> (Vec<u8>, String) {
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{inside}</svg>");
    draw_portrait("orc.svg", svg.as_bytes())
}

fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn every_built_in_has_art() {
    for name in built_in_names() {
        let scenario = Scenario::open(name).unwrap();
        let regiments = scenario.armies.iter().flat_map(|armies| armies.all());
        let groups = regiments.flat_map(|(_, regiment)| &regiment.groups);
        let soldiers = groups.map(|group| &group.creature);
        for creature in scenario.foes().chain([&scenario.hero]).chain(soldiers) {
            let picture = Picture::of_creature(&scenario, creature);
            assert!(matches!(picture, Picture::Asset(_)), "{}", creature.name);
            assert!(is_drawn(&pixels(&picture)), "{}", creature.name);
        }
        for item in &scenario.catalogue.items {
            assert_ne!(Picture::of_item(&item.key), Picture::of_item(""));
        }
    }
}

#[test]
fn each_name_gets_a_monster_of_its_own() {
    let monsters: HashSet<_> = (0..30)
        .map(|number| pixels(&Picture::Generated(format!("<Orc {number}>").into())))
        .collect();
    assert_eq!(monsters.len(), 30);
    assert!(monsters.iter().all(|rgba| is_drawn(rgba)));
}

#[test]
fn a_png_is_drawn_and_a_missing_one_gets_a_stand_in_and_a_notice() {
    let red = RgbImage::from_pixel(8, 8, [200, 0, 0].into());
    let (rgba, _) = draw_portrait("red.png", &encoded(&red, ImageFormat::Png));
    assert_eq!(rgba[..4], [200, 0, 0, 255]);

    let folder = tempfile::tempdir().unwrap();
    let missing = Picture::File(folder.path().join("missing.png"), "Orc".into());
    let mut art = Art::default();
    assert_eq!(art.raster(&missing, SIDE).rgba, stand_in());
    assert!(
        art.take_problems()
            .any(|notice| notice.contains("missing.png"))
    );
}

#[test]
fn what_is_left_out_of_an_svg_gets_a_notice() {
    let square = "<rect width='9' height='9' fill='red'/>";
    let text = "<text y='9'>Orc</text>";
    let picture = "<image href='data:image/png;base64,AAAA'/>";
    for (inside, why) in [(text, "text"), (picture, "picture inside"), ("", "blank")] {
        let (rgba, notice) = draw_svg(inside);
        assert_eq!(rgba, stand_in(), "{notice}");
        assert!(notice.contains("can't be shown"), "{notice}");
        assert!(notice.contains(why), "{notice}");
    }

    let (rgba, notice) = draw_svg(&[square, text].concat());
    assert_eq!(rgba[..4], [255, 0, 0, 255]);
    assert!(notice.contains("only in part"), "{notice}");

    let (_, notice) = draw_svg(square);
    assert_eq!(notice, "");
}

#[test]
fn a_jpeg_is_drawn_upright() {
    const TURN_CLOCKWISE: &[u8] =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let white_on_left = |x, _| [if x < SIDE / 2 { 255 } else { 0 }; 3].into();
    let halves = RgbImage::from_fn(SIDE, SIDE, white_on_left);
    let mut jpeg = encoded(&halves, ImageFormat::Jpeg);
    jpeg.splice(2..2, TURN_CLOCKWISE.iter().copied());

    let (rgba, _) = draw_portrait("turned.jpg", &jpeg);
    let red_at = |x: u32, y: u32| rgba[4 * (y * SIDE + x) as usize];
    assert!(red_at(SIDE - 1, 0) > 200);
    assert!(red_at(0, SIDE - 1) < 50);
}
