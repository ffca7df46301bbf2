//! Evaluators.

use tepui_pipe::Topology;

pub use self::{
    get_mapfv as get_mapdv, get_mapfv as get_mapiv, getn_mapfv as getn_mapdv, getn_mapfv as getn_mapiv,
    map_grid1f as map_grid1d, map_grid2f as map_grid2d, map1f as map1d, map2f as map2d,
};
use super::immediate::{Component, completed};
use super::value::{Parameter, Value, Values, many, one};
use crate::core::Context;
use crate::core::evaluators::{Grid, KINDS, MAX_ORDER, Map};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

/// How many axes a target has, and which of [`KINDS`] it is.
fn map_target(target: u32) -> Option<(usize, usize)> {
    match target {
        gl::MAP1_COLOR_4..=gl::MAP1_VERTEX_4 => Some((1, (target - gl::MAP1_COLOR_4) as usize)),
        gl::MAP2_COLOR_4..=gl::MAP2_VERTEX_4 => Some((2, (target - gl::MAP2_COLOR_4) as usize)),
        _ => None,
    }
}

/// Given the stride and the order along each axis: the kind of map, and how many values are read.
fn checked_shape(target: u32, axes: &[[i32; 2]]) -> Result<(usize, usize)> {
    let Some((_, kind)) = map_target(target).filter(|&(count, _)| count == axes.len()) else {
        bad_enum!(target, "a map of this command")
    };
    let mut count = KINDS[kind].1;
    for &[stride, order] in axes {
        ensure!(stride >= KINDS[kind].1 as i32, INVALID_VALUE, "stride {stride} is less than a point's size");
        ensure!((1..=MAX_ORDER as i32).contains(&order), INVALID_VALUE, "order {order} is not from 1 to {MAX_ORDER}");
        count += stride as usize * (order as usize - 1);
    }
    Ok((kind, count))
}

/// For a display list.
pub fn control_values(target: u32, axes: &[[i32; 2]]) -> i64 {
    checked_shape(target, axes).map_or(0, |(_, count)| count as i64)
}

fn define<T: Component>(
    context: &mut Context,
    target: u32,
    domains: [[f32; 2]; 2],
    axes: &[[i32; 2]],
    values: In<T>,
) -> Result {
    let (kind, _) = checked_shape(target, axes)?;
    ensure!(domains.iter().all(|[start, end]| start != end), INVALID_VALUE, "a domain is empty");
    ensure!(context.active_unit == 0, INVALID_OPERATION, "the active texture unit is not the first");
    let [[u_stride, u_order], [v_stride, v_order]] =
        [axes[0], *axes.get(1).unwrap_or(&[0, 1])].map(|axis| axis.map(|n| n as usize));
    let point = |index: usize| {
        let start = index / v_order * u_stride + index % v_order * v_stride;
        let mut point = [0.0, 0.0, 0.0, 1.0];
        let given = values.as_bytes().plus(start * size_of::<T>()).cast::<T>().values(KINDS[kind].1)?;
        point.iter_mut().zip(given).for_each(|(part, value)| *part = value.float());
        Ok(point)
    };
    let points = (0..u_order * v_order).map(point).collect::<Result<_>>()?;
    *context.evaluators.map(axes.len(), kind) = Map { orders: [u_order, v_order], domains, points };
    Ok(())
}

pub fn map1f<T: Component>(
    context: &mut Context,
    target: u32,
    u1: T,
    u2: T,
    stride: i32,
    order: i32,
    points: In<T>,
) -> Result {
    define(context, target, [[u1.float(), u2.float()], [0.0, 1.0]], &[[stride, order]], points)
}

pub fn map2f<T: Component>(
    context: &mut Context,
    target: u32,
    u1: T,
    u2: T,
    u_stride: i32,
    u_order: i32,
    v1: T,
    v2: T,
    v_stride: i32,
    v_order: i32,
    points: In<T>,
) -> Result {
    let domains = [[u1, u2], [v1, v2]].map(|domain| domain.map(T::float));
    define(context, target, domains, &[[u_stride, u_order], [v_stride, v_order]], points)
}

fn grid<T: Component>(steps: i32, domain: [T; 2]) -> Result<Grid> {
    ensure!(steps > 0, INVALID_VALUE, "a grid cannot have {steps} steps");
    Ok(Grid { steps, domain: domain.map(T::float) })
}

pub fn map_grid1f<T: Component>(context: &mut Context, steps: i32, u1: T, u2: T) -> Result {
    context.evaluators.settings.grids[0][0] = grid(steps, [u1, u2])?;
    Ok(())
}

pub fn map_grid2f<T: Component>(
    context: &mut Context,
    u_steps: i32,
    u1: T,
    u2: T,
    v_steps: i32,
    v1: T,
    v2: T,
) -> Result {
    context.evaluators.settings.grids[1] = [grid(u_steps, [u1, u2])?, grid(v_steps, [v1, v2])?];
    Ok(())
}

pub fn eval_coord<const N: usize>(context: &mut Context, given: [f32; N]) -> Result {
    let [u, v, ..] = completed(given);
    context.evaluate(N, [u, v])
}

fn eval_point(context: &mut Context, axes: usize, [i, j]: [i32; 2]) -> Result {
    let [u, v] = context.evaluators.settings.grids[axes - 1];
    context.evaluate(axes, [u.at(i), v.at(j)])
}

pub fn eval_point1(context: &mut Context, i: i32) -> Result {
    eval_point(context, 1, [i, 0])
}

pub fn eval_point2(context: &mut Context, i: i32, j: i32) -> Result {
    eval_point(context, 2, [i, j])
}

fn draw_points(
    context: &mut Context,
    topology: Topology,
    axes: usize,
    mut points: impl Iterator<Item = [i32; 2]>,
) -> Result {
    context.unrecorded(|context| {
        context.primitive(topology, |context| points.try_for_each(|point| eval_point(context, axes, point)))
    })
}

pub fn eval_mesh1(context: &mut Context, mode: u32, first: i32, last: i32) -> Result {
    let topology = match mode {
        gl::POINT => Topology::Points,
        gl::LINE => Topology::LineStrip,
        _ => bad_enum!(mode, "GL_POINT or GL_LINE"),
    };
    draw_points(context, topology, 1, (first..=last).map(|i| [i, 0]))
}

pub fn eval_mesh2(context: &mut Context, mode: u32, i1: i32, i2: i32, j1: i32, j2: i32) -> Result {
    let row = |j| (i1..=i2).map(move |i| [i, j]);
    match mode {
        gl::POINT => draw_points(context, Topology::Points, 2, (j1..=j2).flat_map(row)),
        gl::LINE => {
            (j1..=j2).try_for_each(|j| draw_points(context, Topology::LineStrip, 2, row(j)))?;
            (i1..=i2).try_for_each(|i| draw_points(context, Topology::LineStrip, 2, (j1..=j2).map(|j| [i, j])))
        }
        gl::FILL => (j1..j2).try_for_each(|j| {
            draw_points(context, Topology::QuadStrip, 2, row(j).flat_map(|[i, j]| [[i, j], [i, j + 1]]))
        }),
        _ => bad_enum!(mode, "a polygon mode"),
    }
}

pub fn getn_mapfv<T: Parameter>(
    context: &mut Context,
    target: u32,
    name: u32,
    capacity: i32,
    mut out: Out<T>,
) -> Result {
    let Some((axes, kind)) = map_target(target) else { bad_enum!(target, "a map") };
    let map = context.evaluators.map(axes, kind);
    let values: Vec<f32> = match name {
        gl::COEFF => map.points.iter().flat_map(|point| &point[..KINDS[kind].1]).copied().collect(),
        gl::ORDER => map.orders[..axes].iter().map(|&order| order as f32).collect(),
        gl::DOMAIN => map.domains[..axes].concat(),
        _ => bad_enum!(name, "a parameter of a map"),
    };
    let bytes = values.len() * size_of::<T>();
    ensure!(bytes as i64 <= capacity.into(), INVALID_OPERATION, "{bytes} bytes do not fit in {capacity}");
    out.extend(values.into_iter().map(|value| Value::Float(value).to()));
    Ok(())
}

pub fn get_mapfv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    getn_mapfv(context, target, name, i32::MAX, out)
}

pub(super) fn evaluator_switch(context: &mut Context, name: u32) -> Option<&mut bool> {
    let settings = &mut context.evaluators.settings;
    match name {
        gl::AUTO_NORMAL => Some(&mut settings.auto_normal),
        _ => map_target(name).map(|(axes, kind)| &mut settings.enabled[axes - 1][kind]),
    }
}

pub(super) fn evaluator_state(context: &Context, name: u32) -> Option<Values> {
    let [[curve, _], surface] = context.evaluators.settings.grids;
    Some(match name {
        gl::MAX_EVAL_ORDER => one(MAX_ORDER),
        gl::MAP1_GRID_DOMAIN => many(curve.domain),
        gl::MAP1_GRID_SEGMENTS => one(curve.steps),
        gl::MAP2_GRID_DOMAIN => many(surface.iter().flat_map(|grid| grid.domain)),
        gl::MAP2_GRID_SEGMENTS => many(surface.map(|grid| grid.steps)),
        _ => return None,
    })
}
