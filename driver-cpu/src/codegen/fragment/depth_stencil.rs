//! The stencil and depth tests, for one sample of a block.

use std::mem::offset_of;

use tepui_ir::{Val, Vals};
use tepui_pipe::format::Numeric;
use tepui_pipe::{Compare, DepthStencil, Format, Framebuffer, StencilOp};

use crate::abi::{DEPTH_TARGET, FixedData, STENCIL_TARGET, StencilData, TargetData};
use crate::codegen::block::BlockPlace;
use crate::codegen::compare;
use crate::codegen::pixel::{extract, insert, to_unorm};
use crate::codegen::record::Record;

#[derive(Clone, Copy, PartialEq)]
struct DepthKey {
    format: Format,
    compare: Compare,
    write: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct FaceKey {
    compare: Compare,
    /// For failing the stencil test, for failing the depth test, and for passing both.
    ops: [StencilOp; 3],
}

#[derive(Clone, Copy, PartialEq)]
struct StencilKey {
    format: Format,
    /// [`DEPTH_TARGET`] if one image holds both.
    target: usize,
    faces: [FaceKey; 2],
}

/// A test that can neither fail nor write is absent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct DepthStencilKey {
    depth: Option<DepthKey>,
    stencil: Option<StencilKey>,
}

/// What the tests need to know of a block.
pub struct Fragments<'b> {
    pub place: BlockPlace<'b>,
    pub targets: Record<'b>,
    pub fixed: Record<'b>,
    pub front_facing: Val<'b>,
}

impl DepthStencilKey {
    pub fn new(framebuffer: &Framebuffer, state: &DepthStencil) -> Self {
        let depth = framebuffer.depth.as_ref().filter(|_| state.depth_write || state.depth_compare != Compare::Always);
        let depth = depth.map(|image| DepthKey {
            format: image.format(),
            compare: state.depth_compare,
            write: state.depth_write,
        });
        let stencil = framebuffer.stencil.as_ref().zip(state.stencil).map(|(image, faces)| StencilKey {
            format: image.format(),
            target: if framebuffer.stencil == framebuffer.depth { DEPTH_TARGET } else { STENCIL_TARGET },
            faces: faces.map(|face| FaceKey {
                compare: face.compare,
                ops: if face.write_mask == 0 { [StencilOp::Keep; 3] } else { [face.fail, face.depth_fail, face.pass] },
            }),
        });
        Self { depth, stencil }
    }

    pub fn is_active(&self) -> bool {
        self.depth.is_some() || self.stencil.is_some()
    }

    /// Whether a fragment that fails now would also fail after any others have been drawn.
    pub fn failures_are_final(&self) -> bool {
        !self.writes_stencil() && self.depth.is_none_or(|depth| !depth.write || depth.compare != Compare::NotEqual)
    }

    pub fn writes_depth(&self) -> bool {
        self.depth.is_some_and(|depth| depth.write)
    }

    pub fn writes_stencil(&self) -> bool {
        self.stencil.is_some_and(|stencil| stencil.faces.iter().any(|face| face.ops != [StencilOp::Keep; 3]))
    }

    /// The targets that the tests read.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.depth.map(|_| DEPTH_TARGET).into_iter().chain(self.stencil.map(|stencil| stencil.target))
    }

    /// The image that the tests read first.
    pub fn first_image(&self) -> Option<(usize, Format)> {
        self.depth
            .map(|depth| (DEPTH_TARGET, depth.format))
            .or(self.stencil.map(|stencil| (stencil.target, stencil.format)))
    }

    /// Returns which of the `covered` lanes pass. Nothing is written unless `commit`.
    pub fn apply<'b>(
        &self,
        fragments: &Fragments<'b>,
        sample: usize,
        covered: Val<'b>,
        z: Val<'b>,
        commit: bool,
    ) -> Val<'b> {
        let open = |target: usize, format| {
            let pixels =
                fragments.place.in_target(fragments.targets.part(target * size_of::<TargetData>()), format, sample);
            let words = pixels.load();
            (pixels, words)
        };
        let mut depth_image = self.depth.map(|depth| open(DEPTH_TARGET, depth.format));
        let depth_test = self.depth.zip(depth_image.as_ref()).map(|(depth, (_, words))| depth.test(words, z));
        let depth_passes = depth_test.as_ref().map_or(covered.like(1), |test| test.0);
        let mut passes = covered & depth_passes;
        let writes_depth = commit && self.writes_depth();

        let mut stencil_words = None;
        if let Some(stencil) = self.stencil {
            let mut own_image = None;
            let shares = stencil.target == DEPTH_TARGET && depth_image.is_some();
            let image = if shares { &mut depth_image } else { &mut own_image };
            let (pixels, words) = image.get_or_insert_with(|| open(stencil.target, stencil.format));
            let info = stencil.format.info();
            let channel = info.stencil.expect("a stencil format");
            let old = extract(words, channel);
            let (stencil_passes, new) = stencil.test(fragments, old, depth_passes);
            passes = passes & stencil_passes;
            if commit && self.writes_stencil() {
                let mut words = words.clone();
                insert(&mut words, channel, covered.select(new, old), info.bytes);
                if shares && writes_depth {
                    stencil_words = Some(words);
                } else {
                    pixels.store(&words);
                }
            }
        }
        if let (true, Some(depth), Some((_, value)), Some((pixels, words))) =
            (writes_depth, self.depth, depth_test, depth_image)
        {
            let old = stencil_words.unwrap_or(words);
            pixels.merge(passes, &depth.write(&old, value), &old);
        }
        passes
    }
}

impl DepthKey {
    /// Returns the verdict, and the depth as it would be stored.
    fn test<'b>(self, words: &[Val<'b>], z: Val<'b>) -> (Val<'b>, Val<'b>) {
        let info = self.format.info();
        let channel = info.depth.expect("a depth format");
        if info.numeric == Numeric::Float {
            (compare(self.compare, z.saturate(), words[0].float_from_bits()), z.saturate().bits())
        } else {
            let value = to_unorm(z, channel.bits);
            (compare(self.compare, value, extract(words, channel)), value)
        }
    }

    fn write<'b>(self, old: &[Val<'b>], value: Val<'b>) -> Vals<'b> {
        let info = self.format.info();
        let channel = info.depth.expect("a depth format");
        let mut words: Vals<'b> =
            old.iter().map(|&word| if info.stencil.is_some() { word } else { word.like(0) }).collect();
        insert(&mut words, channel, value, info.bytes);
        words
    }
}

impl StencilKey {
    /// Returns the verdict, and the value to store.
    fn test<'b>(self, fragments: &Fragments<'b>, old: Val<'b>, depth_passes: Val<'b>) -> (Val<'b>, Val<'b>) {
        let front = fragments.front_facing;
        let number = |field: usize| {
            let faces = fragments.fixed.part(offset_of!(FixedData, stencil));
            front.select(faces.i32(field), faces.i32(size_of::<StencilData>() + field))
        };
        let reference = number(offset_of!(StencilData, reference));
        let read_mask = number(offset_of!(StencilData, read_mask));
        let [(front_passes, front_value), (back_passes, back_value)] = self.faces.map(|face| {
            let passes = compare(face.compare, reference & read_mask, old & read_mask);
            let [fail, depth_fail, pass] = face.ops.map(|op| match op {
                StencilOp::Keep => old,
                StencilOp::Zero => old.like(0),
                StencilOp::Replace => reference,
                StencilOp::Increment => (old + 1).min(255),
                StencilOp::Decrement => (old - 1).max(0),
                // The write mask drops the high bits of these.
                StencilOp::Invert => !old,
                StencilOp::IncrementWrap => old + 1,
                StencilOp::DecrementWrap => old - 1,
            });
            (passes, passes.select(depth_passes.select(pass, depth_fail), fail))
        });
        let changed = (front.select(front_value, back_value) ^ old) & number(offset_of!(StencilData, write_mask));
        (front.select(front_passes, back_passes), old ^ changed)
    }
}
