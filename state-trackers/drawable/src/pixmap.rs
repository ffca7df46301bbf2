//! A native pixmap that both GL and X11 draw in.
//!
//! GL draws in an image of its own. The two are merged wherever EGL or GLX promises that one side sees the other's
//! work: a pixel that GL has changed since the last merge goes to the pixmap, and any other comes from it.

use tepui_pipe::{self as pipe, PixelLayout, PresentError, Region, TextureRef};
use tepui_present::{PixelFormat, Window as _, x11};

use crate::window::lost;

pub struct Pixmap {
    native: x11::Window,
    /// What both sides held after the last merge.
    agreed: Option<Vec<u8>>,
}

impl Pixmap {
    pub fn new(native: x11::Window) -> Self {
        Self { native, agreed: None }
    }

    /// `color` has the pixmap's size and order of colours, and one sample.
    pub fn merge(&mut self, context: &mut dyn pipe::Context, color: &TextureRef) -> Result<(), PresentError> {
        let (size, format) = (self.native.size(), color.desc().format);
        let theirs = self.native.read().map_err(lost)?;
        let frame = self.native.frame(size).map_err(lost)?;
        let layout =
            PixelLayout { format, row_stride: frame.row_stride, layer_stride: frame.pixels.len(), flipped: true };
        let region = Region { level: 0, origin: [0; 3], size: [size[0], size[1], 1] };
        context.read_texture(color, &region, &layout, frame.pixels)?;

        let bytes = format.info().bytes;
        let used = if frame.format == PixelFormat::Bgrx8 { 3 } else { bytes };
        let (mut drawn, mut taken) = (false, false);
        for (index, (ours, theirs)) in frame.pixels.chunks_mut(bytes).zip(theirs.chunks(bytes)).enumerate() {
            let (ours, theirs) = (&mut ours[..used], &theirs[..used]);
            if self.agreed.as_ref().is_some_and(|agreed| agreed[index * bytes..][..used] != *ours) {
                drawn = true;
            } else if ours != theirs {
                ours.copy_from_slice(theirs);
                taken = true;
            }
        }
        if taken {
            context.write_texture(color, &region, &layout, frame.pixels)?;
        }
        self.agreed = Some(frame.pixels.to_vec());
        if drawn { self.native.show(0).and_then(|()| self.native.synchronize()).map_err(lost) } else { Ok(()) }
    }
}
