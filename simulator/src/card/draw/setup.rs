//! The setup unit: it culls primitives, and turns them into shapes with planes.

use std::rc::Rc;

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::assembly::{Assembled, Provoking, Topology};
use super::clip::{Clipper, Point};
use super::depth_offset::DepthOffset;
use super::exports::Vertex;
use super::lines::{Lines, Stipple};
use super::pixel::PixelStage;
use super::planes::{Corner, Planes};
use super::provoking;
use super::quad::Primitive;
use super::shape::{SUBPIXELS, Shape, doubled_area};
use super::viewport::{VIEWPORTS, Viewport};
use crate::card::{Fault, Gpu, Registers};

pub struct Setup {
    topology: Topology,
    provoking: Provoking,
    clipper: Clipper,
    /// Each is decoded when it is first used, as is `lines`, since a driver need not set the others.
    viewports: [Option<Rc<Viewport>>; VIEWPORTS],
    lines: Option<Lines>,
    clockwise_is_front: bool,
    /// Back, then front.
    faces: [Face; 2],
    pixels: PixelStage,
}

#[derive(Clone, Copy)]
struct Face {
    culled: bool,
    mode: Mode,
    offset: DepthOffset,
}

#[derive(Clone, Copy)]
enum Mode {
    Points,
    Lines,
    Filled,
}

/// What all the shapes of one primitive share.
struct Whole<'a> {
    vertices: [&'a Vertex; 3],
    provoking: &'a Vertex,
    viewport: Rc<Viewport>,
    starts_run: bool,
    front: bool,
    depth_offset: f64,
}

impl Face {
    fn new(registers: &Registers, front: bool, topology: Topology) -> Result<Self, Fault> {
        use PA_SU_SC_MODE_CNTL::*;
        if !topology.has_faces() {
            // R600 takes points, lines and rectangles for front faces when it culls.
            let culled = registers.generation() == Generation::R600 && registers.flag(CULL_FRONT)?;
            return Ok(Self {
                culled,
                mode: Mode::Filled,
                offset: DepthOffset::new(registers, POLY_OFFSET_PARA_ENABLE, true)?,
            });
        }
        let [cull, mode, offset] = match front {
            true => [CULL_FRONT, POLYMODE_FRONT_PTYPE, POLY_OFFSET_FRONT_ENABLE],
            false => [CULL_BACK, POLYMODE_BACK_PTYPE, POLY_OFFSET_BACK_ENABLE],
        };
        let mode = match (registers.flag(POLY_MODE)?, registers.get(mode)?) {
            (false, _) | (true, 2) => Mode::Filled,
            (true, 1) => Mode::Lines,
            (true, 0) => Mode::Points,
            (true, code) => return Err(Fault::invalid(mode, code)),
        };
        Ok(Self { culled: registers.flag(cull)?, mode, offset: DepthOffset::new(registers, offset, front)? })
    }
}

impl Setup {
    pub fn new(gpu: &mut Gpu, topology: Topology) -> Result<Self, Fault> {
        let registers = &gpu.registers;
        Ok(Self {
            topology,
            provoking: provoking(registers)?,
            clipper: if topology == Topology::Rectangles { Clipper::default() } else { Clipper::new(registers)? },
            viewports: Default::default(),
            lines: None,
            clockwise_is_front: registers.flag(PA_SU_SC_MODE_CNTL::FACE)?,
            faces: [Face::new(registers, false, topology)?, Face::new(registers, true, topology)?],
            pixels: PixelStage::new(gpu)?,
        })
    }

    pub fn primitive(&mut self, gpu: &mut Gpu, primitive: &Assembled, shaded: &[Vertex]) -> Result<(), Fault> {
        let count = primitive.vertices().len();
        let vertices = [0, 1, 2].map(|number| &shaded[primitive.vertices()[number.min(count - 1)] as usize]);
        let provoking = vertices[if self.provoking == Provoking::First { 0 } else { 2 }];
        let edge = |n: usize| primitive.outline[n] && (vertices[n].edge || !self.topology.has_edge_flags());
        let mut points: Vec<_> = (0..count).map(|n| Point::new(vertices[n], n, edge(n))).collect();
        self.clipper.clip(&mut points);
        let viewport = self.viewport(&gpu.registers, provoking.viewport)?;
        let ws = [1, 2].map(|number| vertices[number].position[3]);
        let (points, corners): (Vec<&Point>, Vec<Corner>) =
            points.iter().filter_map(|point| Some((point, viewport.project(point, ws)?))).unzip();
        gpu.counters.clipper_invocations += 1;
        if corners.len() < count {
            return Ok(());
        }
        gpu.counters.clipper_primitives += (corners.len() + 1 - count) as u64;

        let clockwise = || doubled_area(&corners.iter().map(|corner| corner.spot).collect::<Vec<_>>()) > 0;
        let front = !self.topology.has_faces() || clockwise() == self.clockwise_is_front;
        let face = self.faces[usize::from(front)];
        if face.culled {
            return Ok(());
        }
        let slope = if count == 3 { Planes::new(widest_triangle(&corners)).depth_slope() } else { 0.0 };
        let depth_offset = face.offset.of(slope, &corners);
        let whole = Whole { vertices, provoking, viewport, starts_run: primitive.starts_run, front, depth_offset };
        let mut outline = (0..corners.len()).filter(|&index| points[index].edge);
        match (count, face.mode) {
            (1, _) => self.point(gpu, &whole, corners[0], 0),
            (2, _) => self.lines(gpu, &whole, [(corners[0], corners[1])]),
            _ if self.topology == Topology::Rectangles => self.rectangle(gpu, &whole, widest_triangle(&corners)),
            (_, Mode::Filled) => fan(&corners).try_for_each(|triangle| {
                let shape = Shape::new(&triangle.map(|corner| corner.spot));
                self.fill(gpu, &whole, shape, Planes::new(triangle), None, None)
            }),
            (_, Mode::Lines) => {
                self.lines(gpu, &whole, outline.map(|n| (corners[n], corners[(n + 1) % corners.len()])))
            }
            (_, Mode::Points) => outline.try_for_each(|n| {
                points[n].vertex.map_or(Ok(()), |vertex| self.point(gpu, &whole, corners[n], vertex))
            }),
        }
    }

    pub fn finish(self, gpu: &mut Gpu) -> Result<(), Fault> {
        self.pixels.finish(gpu)
    }

    fn viewport(&mut self, registers: &Registers, index: u32) -> Result<Rc<Viewport>, Fault> {
        let index = if (index as usize) < VIEWPORTS { index } else { 0 };
        Ok(match &mut self.viewports[index as usize] {
            Some(viewport) => viewport.clone(),
            slot => slot.insert(Rc::new(Viewport::new(registers, index)?)).clone(),
        })
    }

    /// A square. Its barycentric coordinates run from its top left corner, across and down.
    fn point(&mut self, gpu: &mut Gpu, whole: &Whole, centre: Corner, vertex: usize) -> Result<(), Fault> {
        // The registers hold half sizes, in sixteenths of a pixel.
        let radius = |field| gpu.registers.get(field).map(|sixteenths| i64::from(sixteenths) * SUBPIXELS / 16);
        let [across, down] = match whole.vertices[vertex].point_size {
            Some(size) => {
                let asked = (size * 8.0) as i32 as i64 * SUBPIXELS / 16;
                [asked.max(radius(PA_SU_POINT_MINMAX::MIN_SIZE)?).min(radius(PA_SU_POINT_MINMAX::MAX_SIZE)?); 2]
            }
            None => [radius(PA_SU_POINT_SIZE::WIDTH)?, radius(PA_SU_POINT_SIZE::HEIGHT)?],
        };
        let corners = [([-across, -down], [0.0, 0.0]), ([across, -down], [1.0, 0.0]), ([-across, down], [0.0, 1.0])]
            .map(|(by, shares)| Corner { perspective: shares, linear: shares, ..centre.moved(by) });
        let shape = Shape::rectangle(corners[0].spot, centre.moved([across, down]).spot);
        self.fill(gpu, whole, shape, Planes::new(corners), Some(vertex), None)
    }

    fn lines(
        &mut self,
        gpu: &mut Gpu,
        whole: &Whole,
        ends: impl IntoIterator<Item = (Corner, Corner)>,
    ) -> Result<(), Fault> {
        let mut lines = self.lines.take().map_or_else(|| Lines::new(&gpu.registers, self.pixels.multisampled()), Ok)?;
        lines.start_primitive(whole.starts_run);
        for (shape, planes, stipple) in ends.into_iter().filter_map(|(from, to)| lines.line(from, to)) {
            self.fill(gpu, whole, Some(shape), planes, None, stipple)?;
        }
        self.lines = Some(lines);
        Ok(())
    }

    /// Any three of its corners are given.
    fn rectangle(&mut self, gpu: &mut Gpu, whole: &Whole, corners: [Corner; 3]) -> Result<(), Fault> {
        let [a, b, c] = corners.map(|corner| corner.spot);
        let extreme = |pick: fn(i64, i64) -> i64| [0, 1].map(|axis| pick(pick(a[axis], b[axis]), c[axis]));
        self.fill(gpu, whole, Shape::rectangle(extreme(i64::min), extreme(i64::max)), Planes::new(corners), None, None)
    }

    /// `point` is the vertex that the shape stands for, if it is one.
    fn fill(
        &mut self,
        gpu: &mut Gpu,
        whole: &Whole,
        shape: Option<Shape>,
        planes: Planes,
        point: Option<usize>,
        stipple: Option<Stipple>,
    ) -> Result<(), Fault> {
        let Some(mut shape) = shape else { return Ok(()) };
        shape.bounds = shape.bounds.within(&whole.viewport.area);
        let vertices = point.map_or(whole.vertices, |vertex| [whole.vertices[vertex]; 3]);
        let primitive = Primitive {
            planes: planes.with_depth_offset(whole.depth_offset),
            parameters: self.pixels.routing().parameters(vertices, whole.provoking, point.is_some()),
            front: whole.front,
            layer: whole.provoking.layer,
            depth_range: whole.viewport.depth_range,
        };
        self.pixels.scan(gpu, &shape, stipple, Rc::new(primitive))
    }
}

fn fan(corners: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
}

/// The part of a polygon that tells its plane best.
fn widest_triangle(corners: &[Corner]) -> [Corner; 3] {
    let area = |triangle: &[Corner; 3]| doubled_area(&triangle.map(|corner| corner.spot)).abs();
    fan(corners).max_by_key(area).unwrap_or([corners[0]; 3])
}
