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
        gl::SAMPLES_PASSED | gl::ANY_SAMPLES_PASSED | gl::ANY_SAMPLES_PASSED_CONSERVATIVE => Channel::Occlusion,
        gl::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN => Channel::Written,
        gl::PRIMITIVES_GENERATED => Channel::Generated,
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
    let is_known = queries.names.is_generated(name) || name != 0 && context.is_compatibility();
    ensure!(is_known, INVALID_OPERATION, "there is no query {name}");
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
        context.delete_query(name);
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
    let is_condition = context.condition.is_some_and(|(query, _)| query == name);
    ensure!(!is_condition, INVALID_OPERATION, "query {name} is the condition of rendering");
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
        (gl::QUERY_COUNTER_BITS, gl::ANY_SAMPLES_PASSED | gl::ANY_SAMPLES_PASSED_CONSERVATIVE)
            if context.is_desktop() =>
        {
            one(1)
        }
        (gl::QUERY_COUNTER_BITS, _) if context.is_desktop() => one(64),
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
        gl::QUERY_RESULT => {
            let result = context.query_result(name, true).unwrap_or(0);
            ensure!(!context.gpu.pipe.is_lost(), OUT_OF_MEMORY, "the context is lost");
            one(i64::try_from(result).unwrap_or(i64::MAX))
        }
        gl::QUERY_RESULT_AVAILABLE => one(context.query_result(name, false).is_some()),
        _ => bad_enum!(parameter, "a query parameter"),
    }
    .write(out)
}

/// Every mode waits for the result.
pub fn begin_conditional_render(context: &mut Context, name: u32, mode: u32) -> Result {
    ensure!(context.condition.is_none(), INVALID_OPERATION, "rendering is conditional already");
    let Some(query) = context.queries.names.get(name) else { bail!(INVALID_VALUE, "there is no query {name}") };
    if !matches!(mode, gl::QUERY_WAIT..=gl::QUERY_BY_REGION_NO_WAIT) {
        bad_enum!(mode, "a mode of conditional rendering");
    }
    ensure!(
        matches!(channel(query.target), Ok(Channel::Occlusion)),
        INVALID_OPERATION,
        "query {name} counts no samples"
    );
    ensure!(!context.queries.is_active(name), INVALID_OPERATION, "query {name} is active");
    context.condition = Some((name, context.query_result(name, true) != Some(0)));
    Ok(())
}

pub fn end_conditional_render(context: &mut Context) -> Result {
    ensure!(context.condition.take().is_some(), INVALID_OPERATION, "rendering is not conditional");
    Ok(())
}
