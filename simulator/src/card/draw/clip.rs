//! The clipper, after Sutherland and Hodgman. It carries no parameters, only the shares of a primitive's vertices.

use tepui_r600::registers::*;

use super::exports::Vertex;
use super::{require, try_array};
use crate::card::{Fault, Registers};

/// A place in a primitive, in clip space.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: [f64; 4],
    /// Of the primitive's second and third vertex.
    pub shares: [f64; 2],
    /// Whether the edge that starts here belongs to the outline.
    pub edge: bool,
    /// Which vertex it is, unless clipping made it.
    pub vertex: Option<usize>,
    distances: [f64; 8],
}

impl Point {
    pub fn new(vertex: &Vertex, number: usize, edge: bool) -> Self {
        Self {
            position: vertex.position.map(f64::from),
            shares: [1, 2].map(|other| f64::from(number == other)),
            edge,
            vertex: Some(number),
            distances: vertex.distances.map(f64::from),
        }
    }
}

/// The inside is where the distance is not negative.
#[derive(Clone, Copy, Debug)]
enum Boundary {
    Plane([f64; 4]),
    Exported(usize),
}

impl Boundary {
    fn distance(&self, point: &Point) -> f64 {
        match self {
            Self::Plane(plane) => plane.iter().zip(point.position).map(|(factor, value)| factor * value).sum(),
            Self::Exported(index) => point.distances[*index].clamp(f32::MIN.into(), f32::MAX.into()),
        }
    }

    fn keeps(&self, point: &Point) -> bool {
        self.distance(point) >= 0.0
    }

    /// Always from the inside, so that the triangles on both sides of an edge get the same point.
    fn crossing(&self, inside: &Point, outside: &Point, edge: bool) -> Point {
        fn mix<const N: usize>(from: [f64; N], to: [f64; N], share: f64) -> [f64; N] {
            std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
        }
        let share = self.distance(inside) / (self.distance(inside) - self.distance(outside));
        Point {
            position: mix(inside.position, outside.position, share),
            shares: mix(inside.shares, outside.shares, share),
            edge,
            vertex: None,
            distances: mix(inside.distances, outside.distances, share),
        }
    }
}

#[derive(Default)]
pub struct Clipper {
    /// A primitive is cut at these.
    cutting: Vec<Boundary>,
    /// A primitive that lies wholly outside one of these is dropped.
    culling: Vec<Boundary>,
    outlines_cuts: bool,
}

impl Clipper {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        use PA_CL_CLIP_CNTL::*;
        if registers.flag(CLIP_DISABLE)? {
            return Ok(Self::default());
        }
        require(registers, &[(VTE_VPORT_PROVOKE_DISABLE, 0)])?;
        let sides = |across, down| -> Result<_, Fault> {
            let (x, y) = (registers.float(across)?.into(), registers.float(down)?.into());
            let planes = [[1.0, 0.0, 0.0, x], [-1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, -1.0, 0.0, y]];
            Ok(Vec::from(planes.map(Boundary::Plane)))
        };
        let mut cutting = sides(PA_CL_GB_HORZ_CLIP_ADJ, PA_CL_GB_VERT_CLIP_ADJ)?;
        let mut culling = sides(PA_CL_GB_HORZ_DISC_ADJ, PA_CL_GB_VERT_DISC_ADJ)?;
        if !registers.flag(ZCLIP_NEAR_DISABLE)? {
            cutting.push(Boundary::Plane([0.0, 0.0, 1.0, f64::from(!registers.flag(DX_CLIP_SPACE_DEF)?)]));
        }
        if !registers.flag(ZCLIP_FAR_DISABLE)? {
            cutting.push(Boundary::Plane([0.0, 0.0, -1.0, 1.0]));
        }
        let chosen = |field| registers.get(field).map(|mask| (0..8).filter(move |index| mask >> index & 1 != 0));
        for index in chosen(UCP_ENA)? {
            let words = [PA_CL_UCP_X, PA_CL_UCP_Y, PA_CL_UCP_Z, PA_CL_UCP_W];
            let plane = try_array(|axis| registers.float(words[axis].at(index as u32)).map(f64::from))?;
            if registers.flag(UCP_CULL_ONLY_ENA)? { &mut culling } else { &mut cutting }.push(Boundary::Plane(plane));
        }
        cutting.extend(chosen(PA_CL_VS_OUT_CNTL::CLIP_DIST_ENA)?.map(Boundary::Exported));
        culling.extend(chosen(PA_CL_VS_OUT_CNTL::CULL_DIST_ENA)?.map(Boundary::Exported));
        Ok(Self { cutting, culling, outlines_cuts: registers.flag(BOUNDARY_EDGE_FLAG_ENA)? })
    }

    /// Leaves what is inside of a point, a line or a triangle, which may be nothing.
    pub fn clip(&self, points: &mut Vec<Point>) {
        let is_line = points.len() == 2;
        if self.culling.iter().any(|boundary| !points.iter().any(|point| boundary.keeps(point))) {
            points.clear();
        }
        for boundary in &self.cutting {
            match points.iter().filter(|point| boundary.keeps(point)).count() {
                0 => points.clear(),
                kept if kept == points.len() => {}
                _ if is_line => {
                    let outside = usize::from(boundary.keeps(&points[0]));
                    points[outside] = boundary.crossing(&points[1 - outside], &points[outside], true);
                }
                _ => *points = self.cut_polygon(boundary, points),
            }
        }
        if !points.iter().flat_map(|point| point.position).all(f64::is_finite) {
            points.clear();
        }
    }

    fn cut_polygon(&self, boundary: &Boundary, points: &[Point]) -> Vec<Point> {
        let mut kept = Vec::with_capacity(points.len() + 1);
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            match (boundary.keeps(from), boundary.keeps(to)) {
                (true, true) => kept.push(*from),
                (true, false) => kept.extend([*from, boundary.crossing(from, to, self.outlines_cuts)]),
                (false, true) => kept.push(boundary.crossing(to, from, from.edge)),
                (false, false) => {}
            }
        }
        kept
    }
}
