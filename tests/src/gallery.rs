//! Pictures that must be near Mesa's, and the same to the bit however Tepui is set up.

use std::fs::{self, File};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Component, Context, child, gl, loader, read_pixels};

/// How far a picture may be from Mesa's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tolerance {
    absolute: f64,
    relative: f64,
    outliers: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self::within(0.0);
    /// For a picture that Mesa cannot draw. It is still compared among Tepui's settings.
    pub const NO_REFERENCE: Self = Self::EXACT.except(1.0);

    /// For each component, in the units that it is read in.
    pub const fn within(absolute: f64) -> Self {
        Self { absolute, relative: 0.0, outliers: 0.0 }
    }

    /// Adds a part of Mesa's value.
    pub const fn relative(self, relative: f64) -> Self {
        Self { relative, ..self }
    }

    /// Lets a part of the pixels be anything, where the specification leaves an edge's place open.
    pub const fn except(self, outliers: f64) -> Self {
        Self { outliers, ..self }
    }

    fn allows(self, ours: f64, theirs: f64) -> bool {
        let near = (ours - theirs).abs() <= self.absolute + self.relative * theirs.abs();
        ours == theirs || (near && theirs.is_finite()) || (ours.is_nan() && theirs.is_nan())
    }
}

#[derive(Serialize, Deserialize)]
struct Picture {
    name: String,
    width: usize,
    pixels: Vec<[f64; 4]>,
    tolerance: Tolerance,
}

impl Picture {
    fn difference(&self, other: &Self, tolerance: Tolerance) -> Option<String> {
        let pairs = self.pixels.iter().zip(&other.pixels).enumerate();
        let wrong: Vec<_> = pairs.filter(|(_, (a, b))| !(0..4).all(|c| tolerance.allows(a[c], b[c]))).collect();
        let error = |a: &[f64; 4], b: &[f64; 4]| (0..4).map(|c| (a[c] - b[c]).abs()).fold(0.0, f64::max);
        let &(at, (a, b)) = wrong.iter().max_by(|(_, x), (_, y)| error(x.0, x.1).total_cmp(&error(y.0, y.1)))?;
        let (count, total, x, y) = (wrong.len(), self.pixels.len(), at % self.width, at / self.width);
        let [a, b] = [a, b].map(|pixel| pixel.map(|component| component as f32));
        (count as f64 > tolerance.outliers * total as f64)
            .then(|| format!("{}: {count} of {total} pixels differ; at {x},{y} {a:?} against {b:?}", self.name))
    }

    /// Writes both side by side, scaled so that the other's largest value is white.
    fn save_beside(&self, other: &Self) {
        let peak = other.pixels.as_flattened().iter().filter(|v| v.is_finite()).fold(1.0, |peak, v| v.max(peak));
        let rows = self.pixels.chunks(self.width).zip(other.pixels.chunks(self.width)).rev();
        let pixels = rows.flat_map(|(left, right)| left.iter().chain(right));
        let bytes: Vec<_> = pixels.flat_map(|pixel| &pixel[..3]).map(|value| (value / peak * 255.0) as u8).collect();
        fs::create_dir_all(failures_folder()).unwrap();
        let name = self.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let file = File::create(failures_folder().join(format!("{name}.png"))).unwrap();
        let mut encoder = png::Encoder::new(file, 2 * self.width as u32, (self.pixels.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    }
}

fn failures_folder() -> PathBuf {
    loader::profile_folder().join("failures").join(child::test_name().replace("::", "-"))
}

/// The pictures of one test.
#[derive(Default, Serialize, Deserialize)]
pub struct Gallery(Vec<Picture>);

impl Gallery {
    /// Adds what the read buffer has in the viewport.
    #[track_caller]
    pub fn add<T: Component>(&mut self, name: impl ToString, tolerance: Tolerance) {
        let (name, mut viewport) = (name.to_string(), [0; 4]);
        assert_eq!(unsafe { gl::GetError() }, gl::NO_ERROR, "{name}");
        unsafe { gl::GetIntegerv(gl::VIEWPORT, viewport.as_mut_ptr()) };
        let pixels = read_pixels::<T>(viewport).into_iter().map(|pixel| pixel.map(T::into)).collect();
        self.0.push(Picture { name, width: viewport[2] as usize, pixels, tolerance });
    }

    fn differences(&self, other: &Self, tolerance: impl Fn(&Picture) -> Tolerance) -> Vec<String> {
        assert!(self.0.iter().map(|picture| &picture.name).eq(other.0.iter().map(|picture| &picture.name)));
        let pairs = self.0.iter().zip(&other.0);
        pairs.filter_map(|(a, b)| a.difference(b, tolerance(a)).inspect(|_| a.save_beside(b))).collect()
    }
}

/// Runs `draw` in an OpenGL ES 3 context on Mesa and on each of [`child::variants`], and compares the pictures.
pub fn compare_with_mesa(draw: impl FnOnce(&mut Gallery)) {
    compare_in(Context::es3, draw);
}

/// As [`compare_with_mesa`], in any context.
pub fn compare_in(context: impl FnOnce() -> Context, draw: impl FnOnce(&mut Gallery)) {
    const SHOWN: usize = 12;
    let variants = child::variants();
    let galleries = child::results(&[&[child::mesa()], &variants[..]].concat(), || {
        let (_context, mut gallery) = (context(), Gallery::default());
        unsafe { gl::Disable(gl::DITHER) };
        draw(&mut gallery);
        gallery
    });
    let (mesa, ours) = (&galleries[0], &galleries[1]);
    let varied = |picture: &Picture| picture.pixels.iter().any(|pixel| *pixel != picture.pixels[0]);
    assert!(mesa.0.iter().any(varied), "the pictures show nothing");

    let mut report = String::new();
    let mut note = |against: &str, differences: Vec<String>| {
        if !differences.is_empty() {
            let shown = differences[..differences.len().min(SHOWN)].join("\n  ");
            report +=
                &format!("{} of {} pictures differ from {against}:\n  {shown}\n", differences.len(), ours.0.len());
        }
    };
    for (variant, gallery) in variants.iter().zip(&galleries[1..]).skip(1) {
        note(&format!("{variant:?}"), ours.differences(gallery, |_| Tolerance::EXACT));
    }
    note("Mesa's", ours.differences(mesa, |picture| picture.tolerance));
    assert!(report.is_empty(), "with {:?}, {report}See {}", variants[0], failures_folder().display());
}
