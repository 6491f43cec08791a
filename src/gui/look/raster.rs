//! Turns SVG, PNG and JPEG into pixels.

use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, imageops};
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

type Drawn<T = Raster> = Result<T, Box<dyn std::error::Error>>;

/// A `square` picture keeps its shape, and stands on the bottom edge.
pub fn from_svg(bytes: &[u8], width: u32, square: bool) -> Drawn {
    // A user's SVG reaches no other file.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)?;
    let (across, down) = (tree.size().width(), tree.size().height());
    let scale = width as f32 / if square { across.max(down) } else { across };
    let height = if square {
        width
    } else {
        (down * scale).round() as u32
    };
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    let offset = [
        (width as f32 - across * scale) / 2.0,
        height as f32 - down * scale,
    ];
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(scale, scale).post_translate(offset[0], offset[1]),
        &mut pixmap.as_mut(),
    );
    Ok(Raster {
        size: [width, height],
        rgba: pixmap.take_demultiplied(),
    })
}

/// A user's portrait as a square, with a word on any part of it that is left out.
pub fn from_file(path: &Path, side: u32) -> Drawn<(Raster, Option<&'static str>)> {
    let bytes = files::read(path)?;
    if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    {
        return Ok((from_svg(&bytes, side, true)?, left_out(&bytes)));
    }
    let mut decoder = ImageReader::new(std::io::Cursor::new(&bytes))
        .with_guessed_format()?
        .into_decoder()?;
    // Taking the decoder skips the reader's own check on the size.
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder
        .orientation()
        .unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut fitted =
        DynamicImage::from_decoder(decoder)?.resize(side, side, imageops::FilterType::Triangle);
    fitted.apply_orientation(orientation);
    let (mut square, left, top) = (
        RgbaImage::new(side, side),
        (side - fitted.width()) / 2,
        side - fitted.height(),
    );
    imageops::replace(&mut square, &fitted.to_rgba8(), left.into(), top.into());
    Ok((
        Raster {
            size: [side; 2],
            rgba: square.into_raw(),
        },
        None,
    ))
}

/// resvg is built without its text shaper and picture decoders, and passes over both in silence.
fn left_out(svg: &[u8]) -> Option<&'static str> {
    let options = usvg::roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document =
        usvg::roxmltree::Document::parse_with_options(std::str::from_utf8(svg).ok()?, options)
            .ok()?;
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
