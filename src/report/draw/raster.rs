//! SVG to PNG, with the embedded font alone, so that every machine gives the same bytes.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey};

use crate::report::font::FONTS;

const DOTS_PER_INCH: f32 = 300.0;

struct Embedded;

impl usvg::FontResolver for Embedded {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() > 400)))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(FONTS.get(key.0 as usize)?(), 0))
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let resolvers = usvg::Resolvers { font: &Embedded, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let zoom = DOTS_PER_INCH / 96.0;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|length| (length * zoom).round() as u32);
    let mut pixmap = Pixmap::new(width, height).filter(|_| height < 1 << 15).ok_or("the figure is too tall")?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());

    // Journals ask for no alpha channel.
    let mut pixels = pixmap.take();
    let count = pixels.len() / 4;
    for pixel in 0..count {
        pixels.copy_within(4 * pixel..4 * pixel + 4, 3 * pixel);
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let per_metre = (DOTS_PER_INCH / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels[..3 * count])?;
    writer.finish()?;
    Ok(bytes)
}
