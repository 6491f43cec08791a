//! Turns SVG, PNG and JPEG into pixels.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, imageops};
use resvg::usvg::roxmltree;
use resvg::{tiny_skia, usvg};

use crate::gui::platform::files;

/// Pixels, with alpha not multiplied in.
pub struct Raster {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Raster {
    pub fn is_blank(&self) -> bool {
        self.rgba.chunks(4).all(|pixel| pixel[3] == 0)
    }
}

#[derive(Clone, Copy)]
pub enum Canvas {
    OwnShape,
    /// The picture keeps its shape, and stands in the middle of the bottom edge.
    Square,
}

pub fn from_svg(bytes: &[u8], width: u32, canvas: Canvas) -> Result<Raster, Box<dyn Error>> {
    // A user's SVG reaches no other file.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)?;

    let own = tree.size();
    let scale = match canvas {
        Canvas::OwnShape => width as f32 / own.width(),
        Canvas::Square => width as f32 / own.width().max(own.height()),
    };
    let height = match canvas {
        Canvas::OwnShape => (own.height() * scale).round() as u32,
        Canvas::Square => width,
    };
    let left = (width as f32 - own.width() * scale) / 2.0;
    let top = height as f32 - own.height() * scale;

    let transform = tiny_skia::Transform::from_scale(scale, scale).post_translate(left, top);
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Ok(Raster {
        size: [width, height],
        rgba: pixmap.take_demultiplied(),
    })
}

/// A user's portrait as a square, with a word on any part of it that is left out.
pub fn from_file(path: &Path, side: u32) -> Result<(Raster, Option<&'static str>), Box<dyn Error>> {
    let bytes = files::read(path)?;
    let is_svg = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg {
        Ok((from_svg(&bytes, side, Canvas::Square)?, left_out(&bytes)))
    } else {
        Ok((from_bitmap(&bytes, side)?, None))
    }
}

fn from_bitmap(bytes: &[u8], side: u32) -> Result<Raster, Box<dyn Error>> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder()?;
    // Taking the decoder skips the reader's own check on the size.
    image::Limits::default().reserve(decoder.total_bytes())?;
    // A picture whose tags are damaged still shows.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);

    let whole = DynamicImage::from_decoder(decoder)?;
    let mut fitted = whole.resize(side, side, imageops::FilterType::Triangle);
    fitted.apply_orientation(orientation);

    let left = (side - fitted.width()) / 2;
    let top = side - fitted.height();
    let mut square = RgbaImage::new(side, side);
    imageops::replace(&mut square, &fitted.to_rgba8(), left.into(), top.into());
    Ok(Raster {
        size: [side; 2],
        rgba: square.into_raw(),
    })
}

/// resvg is built without its text shaper and picture decoders, and passes over both in silence.
fn left_out(svg: &[u8]) -> Option<&'static str> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    // resvg has read it already, so these two fail only for one that is compressed.
    let text = std::str::from_utf8(svg).ok()?;
    let document = roxmltree::Document::parse_with_options(text, options).ok()?;

    document
        .descendants()
        .find_map(|node| match node.tag_name().name() {
            "text" | "flowRoot" | "foreignObject" => {
                Some("an SVG's text isn't drawn; turn it into paths, or use a PNG")
            }
            "image" => Some("a picture inside an SVG isn't drawn; use a PNG or a JPEG"),
            _ => None,
        })
}
