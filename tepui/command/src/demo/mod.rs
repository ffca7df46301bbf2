//! `tepui demo`: table mountains above the clouds, and a kernel, both through the library's C API.

mod landscape;
mod primes;
mod scene;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::api::Api;
use crate::environment::Choice;
use crate::opencl::OpenCl;
use scene::{SAMPLES, SIZE, Scene};

const DURATION: Duration = Duration::from_secs(2);
/// The scene's clock does not follow the real one, so that every machine draws the same frames.
const SECONDS_PER_FRAME: f32 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Where to write the picture
    #[arg(long, short, value_name = "FILE", default_value = "tepui.png")]
    output: PathBuf,
}

pub fn run(Arguments { choice, output }: &Arguments) -> Result<()> {
    let library = choice.open()?;
    let scene = Scene::new(Api::load(&library)?)?;
    // This frame also compiles the shaders, so it is not timed.
    scene.draw(0.0)?;
    fs::write(output, encode(&scene.pixels())?).with_context(|| format!("cannot write {}", output.display()))?;

    let (start, mut frames) = (Instant::now(), 0);
    while start.elapsed() < DURATION {
        frames += 1;
        scene.draw(frames as f32 * SECONDS_PER_FRAME)?;
    }
    let rate = f64::from(frames) / start.elapsed().as_secs_f64();
    let ([width, height], triangles) = (SIZE, scene.triangles());
    let mut out = io::stdout();
    writeln!(out, "{}", scene.renderer())?;
    writeln!(
        out,
        "{rate:.1} frames per second: {width}x{height}, {SAMPLES} samples, {triangles} triangles with shadows"
    )?;
    let report = OpenCl::open(&library)?.as_ref().map(primes::run).transpose()?;
    writeln!(out, "{}", report.as_deref().unwrap_or("This device runs no OpenCL kernels"))?;
    Ok(writeln!(out, "Wrote {}", output.display())?)
}

/// `pixels` has the bottom row first.
fn encode(pixels: &[[u8; 4]]) -> Result<Vec<u8>> {
    let rows = pixels.chunks(SIZE[0] as usize).rev();
    let rgb: Vec<_> = rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE[0] as u32, SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(rgb.as_flattened())?;
    Ok(file)
}
