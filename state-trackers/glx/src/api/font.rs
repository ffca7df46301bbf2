//! GLX 1.4, section 3.3.11: display lists of an X font's glyphs, made through GL's own entry points.

use std::ffi::c_void;
use std::mem;

use tepui_gl::Api;
use tepui_present::x11::{Font, Glyph};

use crate::core::context::binding;
use crate::core::display::Display;
use crate::error::{Result, bad, require};
use crate::ffi::Xid;

const GL_LIST_INDEX: u32 = 0x0B33;
const GL_COMPILE: u32 = 0x1300;
const GL_PIXEL_UNPACK_BUFFER: u32 = 0x88EC;
const GL_PIXEL_UNPACK_BUFFER_BINDING: u32 = 0x88EF;

/// `GL_UNPACK_LSB_FIRST`, `_ROW_LENGTH`, `_SKIP_ROWS`, `_SKIP_PIXELS` and `_ALIGNMENT`, as [`bitmap`] needs them.
const PACKING: [(u32, i32); 5] = [(0x0CF1, 0), (0x0CF2, 0), (0x0CF3, 0), (0x0CF4, 0), (0x0CF5, 1)];

macro_rules! gl {
    ($name:ident($($argument:expr => $type:ty),*)) => {{
        type Function = extern "C" fn($($type),*);
        let address = tepui_drawable::gl_proc_address(stringify!($name));
        // SAFETY: that is the function's signature.
        let function = unsafe { mem::transmute::<*const c_void, Option<Function>>(address) };
        function.expect("the compatibility profile has it")($($argument),*)
    }};
}

fn integer(name: u32) -> i32 {
    let mut value = 0;
    gl!(glGetIntegerv(name => u32, &mut value => &mut i32));
    value
}

/// Sets how GL finds a bitmap's bits, and returns how it did.
fn replace_packing(buffer: i32, parameters: [(u32, i32); 5]) -> (i32, [(u32, i32); 5]) {
    let old = (integer(GL_PIXEL_UNPACK_BUFFER_BINDING), parameters.map(|(name, _)| (name, integer(name))));
    gl!(glBindBuffer(GL_PIXEL_UNPACK_BUFFER => u32, buffer => i32));
    for (name, value) in parameters {
        gl!(glPixelStorei(name => u32, value => i32));
    }
    old
}

/// Bottom row first, each row in whole bytes, from the highest bit.
fn bitmap(glyph: &Glyph) -> Vec<u8> {
    let byte = |pixels: &[bool]| pixels.iter().enumerate().map(|(bit, &ink)| u8::from(ink) << (7 - bit)).sum();
    glyph.ink.rchunks(glyph.size[0].max(1).into()).flat_map(|row| row.chunks(8).map(byte)).collect()
}

fn compile(list: u32, glyph: &Glyph) {
    let (bits, [width, height], [x, y]) = (bitmap(glyph), glyph.size.map(i32::from), glyph.origin.map(f32::from));
    gl!(glNewList(list => u32, GL_COMPILE => u32));
    if !bits.is_empty() || glyph.advance != 0 {
        gl!(glBitmap(
            width => i32, height => i32, x => f32, y => f32, glyph.advance.into() => f32, 0.0 => f32,
            bits.as_ptr() => *const u8
        ));
    }
    gl!(glEndList());
}

pub fn use_font(id: Xid, first: i32, count: i32, base: i32) -> Result<()> {
    let Some(binding) = binding() else { return Ok(()) };
    let has_lists = binding.context.gl.desc().api == Api::GlCompatibility;
    require!(has_lists, GlxContextState, "the context has no display lists");
    require!(integer(GL_LIST_INDEX) == 0, GlxContextState, "a display list is being compiled");
    let display = Display::get(binding.dpy)?;
    let unusable = |reason: tepui_present::Error| bad!(Font @ id, "the font cannot be used: {reason}");
    let open = || Font::open(display.connection(), id.try_into()?);
    let font = open().map_err(unusable)?;

    let (buffer, parameters) = replace_packing(0, PACKING);
    let result = (0..count).try_for_each(|index| {
        let code = u16::try_from(first.wrapping_add(index));
        let glyph = code.map_or_else(|_| Ok(Glyph::default()), |code| font.glyph(code)).map_err(unusable)?;
        compile(base.wrapping_add(index) as u32, &glyph);
        Ok(())
    });
    replace_packing(buffer, parameters);
    result
}
