//! Asynchronous queries.

use super::value::{Parameter, one};
use super::{generate_names, names_to_delete};
use crate::core::Context;
use crate::core::query::Channel;
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

fn channel(target: u32) -> Result<Channel> {
    Ok(match target {
        gl::ANY_SAMPLES_PASSED | gl::ANY_SAMPLES_PASSED_CONSERVATIVE => Channel::Occlusion,
        gl::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN => Channel::Primitives,
        gl::TIME_ELAPSED_EXT => Channel::Time,
        _ => bad_enum!(target, "a query target"),
    })
}

/// The name of the query that is active for exactly this target.
fn active(context: &Context, target: u32) -> Result<Option<u32>> {
    Ok(context.queries.active(channel(target)?).filter(|&(_, active)| active == target).map(|(name, _)| name))
}

fn check_reusable(context: &Context, name: u32, target: u32) -> Result {
    let queries = &context.queries;
    ensure!(queries.names.is_generated(name), INVALID_OPERATION, "there is no query {name}");
    ensure!(!queries.is_active(name), INVALID_OPERATION, "query {name} is active");
    let first_target = queries.names.get(name).map_or(target, |query| query.target);
    ensure!(first_target == target, INVALID_OPERATION, "query {name} is for {}", Named(first_target));
    Ok(())
}

pub fn gen_queries(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.queries.names, count, out)
}

pub fn delete_queries(context: &mut Context, count: i32, names: In<u32>) -> Result {
    for name in names_to_delete(count, names)? {
        context.queries.names.remove(name);
    }
    Ok(())
}

pub fn is_query(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.queries.names.is_object(name))
}

pub fn begin_query(context: &mut Context, target: u32, name: u32) -> Result {
    let channel = channel(target)?;
    ensure!(context.queries.active(channel).is_none(), INVALID_OPERATION, "a query of this kind is active already");
    check_reusable(context, name, target)?;
    context.begin_query(channel, target, name);
    Ok(())
}

pub fn end_query(context: &mut Context, target: u32) -> Result {
    ensure!(active(context, target)?.is_some(), INVALID_OPERATION, "no query is active for {}", Named(target));
    context.end_query(channel(target)?);
    Ok(())
}

pub fn query_counter(context: &mut Context, name: u32, target: u32) -> Result {
    if target != gl::TIMESTAMP_EXT {
        bad_enum!(target, "GL_TIMESTAMP_EXT");
    }
    check_reusable(context, name, target)?;
    context.query_timestamp(name);
    Ok(())
}

pub fn get_queryiv(context: &mut Context, target: u32, parameter: u32, out: Out<i32>) -> Result {
    let current = if target == gl::TIMESTAMP_EXT { None } else { active(context, target)? };
    match (parameter, target) {
        (gl::CURRENT_QUERY, _) => one(current.unwrap_or(0)),
        (gl::QUERY_COUNTER_BITS_EXT, gl::TIMESTAMP_EXT | gl::TIME_ELAPSED_EXT) => one(64),
        _ => bad_enum!(parameter, "a parameter of this query target"),
    }
    .write(out)
}

pub use self::{
    get_query_objectuiv as get_query_objectiv, get_query_objectuiv as get_query_objecti64v,
    get_query_objectuiv as get_query_objectui64v,
};

pub fn get_query_objectuiv<T: Parameter>(context: &mut Context, name: u32, parameter: u32, out: Out<T>) -> Result {
    ensure!(context.queries.names.is_object(name), INVALID_OPERATION, "there is no query {name}");
    ensure!(!context.queries.is_active(name), INVALID_OPERATION, "query {name} is active");
    match parameter {
        gl::QUERY_RESULT => one(i64::try_from(context.query_result(name, true).unwrap_or(0)).unwrap_or(i64::MAX)),
        gl::QUERY_RESULT_AVAILABLE => one(context.query_result(name, false).is_some()),
        _ => bad_enum!(parameter, "a query parameter"),
    }
    .write(out)
}
