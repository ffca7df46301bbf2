//! The glyphs of the server's own fonts.

use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{
    Charinfo, ConnectionExt as _, CreateGCAux, GcontextWrapper, ImageFormat, PixmapWrapper, QueryFontReply, Rectangle,
};

use super::Connection;
use crate::Result;

pub struct Font<'a> {
    connection: &'a Connection,
    id: u32,
    metrics: QueryFontReply,
}

#[derive(Default)]
pub struct Glyph {
    pub size: [u16; 2],
    /// Where the pen is, from the lower left corner.
    pub origin: [i16; 2],
    pub advance: i16,
    /// Whether each pixel has ink, top row first.
    pub ink: Vec<bool>,
}

impl<'a> Font<'a> {
    pub fn open(connection: &'a Connection, id: u32) -> Result<Self> {
        Ok(Self { connection, id, metrics: connection.xcb.query_font(id)?.reply()? })
    }

    fn metrics_of(&self, code: u16) -> Option<Charinfo> {
        let font = &self.metrics;
        let (row, column) = if font.max_byte1 == 0 { (0, code) } else { (code >> 8, code & 0xff) };
        let (rows, columns) =
            (font.min_byte1.into()..=font.max_byte1.into(), font.min_char_or_byte2..=font.max_char_or_byte2);
        if !rows.contains(&row) || !columns.contains(&column) {
            return None;
        }
        let index = usize::from(row - rows.start()) * columns.len() + usize::from(column - columns.start());
        Some(font.char_infos.get(index).copied().unwrap_or(font.max_bounds))
    }

    /// An empty one if the font lacks the character.
    pub fn glyph(&self, code: u16) -> Result<Glyph> {
        let Some(metrics) = self.metrics_of(code) else { return Ok(Glyph::default()) };
        let Charinfo { left_side_bearing: left, right_side_bearing: right, ascent, descent, .. } = metrics;
        let size = [right.saturating_sub(left), ascent.saturating_add(descent)].map(|extent| extent.max(0) as u16);
        let origin = [left.saturating_neg(), descent];
        let ink = if size.contains(&0) { Vec::new() } else { self.draw(code, size, [origin[0], ascent])? };
        Ok(Glyph { size, origin, advance: metrics.character_width, ink })
    }

    /// In a pixmap of whole bytes, which spares the order of a bitmap's bits.
    fn draw(&self, code: u16, [width, height]: [u16; 2], [x, y]: [i16; 2]) -> Result<Vec<bool>> {
        let xcb = &*self.connection.xcb;
        let visual = self.connection.visuals().next().ok_or("the screen has no supported visual")?;
        let root = self.connection.screen().root;
        let (pixmap, created) = PixmapWrapper::create_pixmap_and_get_cookie(xcb, visual.depth, root, width, height)?;
        created.check()?;
        let pen = |color| {
            GcontextWrapper::create_gc(xcb, pixmap.pixmap(), &CreateGCAux::new().foreground(color).font(self.id))
        };
        let (paper, ink) = (pen(0)?, pen(1)?);
        xcb.poly_fill_rectangle(pixmap.pixmap(), paper.gcontext(), &[Rectangle { x: 0, y: 0, width, height }])?
            .ignore_error();
        let [high, low] = code.to_be_bytes();
        // One character, with no space before it.
        xcb.poly_text16(pixmap.pixmap(), ink.gcontext(), x, y, &[1, 0, high, low])?.ignore_error();
        let image = xcb.get_image(ImageFormat::Z_PIXMAP, pixmap.pixmap(), 0, 0, width, height, 1)?.reply()?;
        drop((paper, ink, pixmap));
        xcb.flush()?;
        let rows = image.data.chunks(visual.row_stride(width));
        let pixels = rows.flat_map(|row| row.iter().step_by(visual.pixel_bytes()).take(width.into()));
        Ok(pixels.map(|&low_byte| low_byte != 0).collect())
    }
}
