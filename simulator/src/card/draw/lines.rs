//! Lines. Each is a parallelogram whose ends lie across its major axis. Without multisampling, the diamond-exit rule
//! chooses its first and last pixel.

use tepui_r600::registers::*;

use super::planes::{Corner, Planes};
use super::require;
use super::shape::{SUBPIXELS, Shape, Spot};
use crate::card::{Fault, Registers};

const HALF: i64 = SUBPIXELS / 2;

pub struct Lines {
    half_width: i64,
    /// Whether the width is measured at a right angle to the line, and not along its minor axis.
    expands: bool,
    /// Whether a pixel whose centre the line passes is drawn though the line does not leave its diamond.
    draws_last_pixel: bool,
    multisampled: bool,
    stipple: Option<Stipple>,
    /// The value of `AUTO_RESET_CNTL`.
    reset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Stipple {
    pattern: u16,
    repeat: i64,
    /// How many pixels came before this line.
    count: i64,
    axis: usize,
    /// Along that axis.
    first_pixel: i64,
}

impl Stipple {
    pub fn keeps(&self, pixel: [i64; 2]) -> bool {
        let count = self.count + (pixel[self.axis] - self.first_pixel).abs();
        self.pattern >> (count / self.repeat % 16) & 1 != 0
    }
}

impl Lines {
    pub fn new(registers: &Registers, multisampled: bool) -> Result<Self, Fault> {
        use PA_SC_LINE_STIPPLE::*;
        require(registers, &[(PA_SC_LINE_CNTL::PERPENDICULAR_ENDCAP_ENA, 0)])?;
        let (mut stipple, mut reset) = (None, 0);
        if registers.flag(PA_SC_MODE_CNTL::LINE_STIPPLE_ENABLE)? {
            let pattern = registers.get(LINE_PATTERN)? as u16;
            let pattern = if registers.flag(PATTERN_BIT_ORDER)? { pattern.reverse_bits() } else { pattern };
            let repeat = i64::from(registers.get(REPEAT_COUNT)?) + 1;
            stipple = Some(Stipple { pattern, repeat, count: 0, axis: 0, first_pixel: 0 });
            reset = registers.get(AUTO_RESET_CNTL)?;
        }
        Ok(Self {
            half_width: i64::from(registers.get(PA_SU_LINE_CNTL::WIDTH)?) * SUBPIXELS / 16,
            expands: registers.flag(PA_SC_LINE_CNTL::EXPAND_LINE_WIDTH)?,
            draws_last_pixel: registers.flag(PA_SC_LINE_CNTL::LAST_PIXEL)?,
            multisampled,
            stipple,
            reset,
        })
    }

    pub fn start_primitive(&mut self, starts_run: bool) {
        if let Some(stipple) = &mut self.stipple
            && (self.reset == 1 || self.reset == 2 && starts_run)
        {
            stipple.count = 0;
        }
    }

    /// `None` if it has no length or no width.
    pub fn line(&mut self, from: Corner, to: Corner) -> Option<(Shape, Planes, Option<Stipple>)> {
        let steps = [0, 1].map(|axis| to.spot[axis] - from.spot[axis]);
        let major = usize::from(steps[1].abs() > steps[0].abs());
        let direction = Some(steps[major].signum()).filter(|&direction| direction != 0)?;
        let across = |distance| if major == 0 { [0, distance] } else { [distance, 0] };
        let stretch = if self.expands { (steps[1 - major] as f64 / steps[major] as f64).hypot(1.0) } else { 1.0 };
        let half_width = (self.half_width as f64 * stretch) as i64;

        // The pixel that an end is in, or else the next one whose centre the line passes; and whether that
        // centre lies before the end.
        let pixel_at = |end: Spot| {
            let pixel = end[major].div_euclid(SUBPIXELS);
            let off_centre = [end[major], end[1 - major] - half_width + HALF].map(|at| at.rem_euclid(SUBPIXELS) - HALF);
            let in_diamond = off_centre[0].abs() + off_centre[1].abs() < HALF || off_centre == [0, -HALF];
            let past_centre = off_centre[0] * direction > 0;
            let is_left_behind = !in_diamond && off_centre[0] * direction >= 0;
            (if is_left_behind { pixel + direction } else { pixel }, in_diamond && past_centre)
        };
        let ((first, _), (end, covers_end)) = (pixel_at(from.spot), pixel_at(to.spot));
        let stipple = self.stipple.as_mut().map(|stipple| {
            let before = Stipple { axis: major, first_pixel: first, ..*stipple };
            stipple.count += (end - first).abs();
            before
        });

        // An aliased line is made longer, and its bounds then cut it.
        let margin = if self.multisampled { 0 } else { SUBPIXELS / steps[major].abs() + 1 };
        let [start, stop] = [(from, -margin), (to, margin)].map(|(end, by)| end.moved(steps.map(|step| step * by)));
        let sides = [(start, -half_width), (stop, -half_width), (stop, half_width), (start, half_width)];
        let mut shape = Shape::new(&sides.map(|(end, by)| end.moved(across(by)).spot))?;
        if !self.multisampled {
            let end = end + direction * i64::from(self.draws_last_pixel && covers_end);
            shape.bounds.0[major] = if direction > 0 { first..end } else { end + 1..first + 1 };
        }
        Some((shape, Planes::new([from, to, from.moved(across(SUBPIXELS))]), stipple))
    }
}
