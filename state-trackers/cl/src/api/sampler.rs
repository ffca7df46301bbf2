//! Samplers.

use std::sync::Arc;

use opencl_sys::*;

use super::properties;
use crate::core::registry::{Identity, Object, publish};
use crate::core::{Context, Sampler};
use crate::error::{Result, UNKNOWN_QUERY, require};
use crate::ffi::{Handle, In, Reply};

pub fn create(context: Arc<Context>, normalized: bool, addressing: u32, filter: u32) -> Result<Handle> {
    create_checked(context, [normalized.into(), addressing, filter], Vec::new())
}

pub fn create_with_properties(context: Arc<Context>, list: In<u64>) -> Result<Handle> {
    let list = list.properties();
    let names = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    let given = properties(&list, names.map(u64::from), CL_INVALID_VALUE)?;
    let defaults = [CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST];
    let value = |index: usize| given[index].map_or(defaults[index], |value| value.try_into().unwrap_or(u32::MAX));
    create_checked(context, std::array::from_fn(value), list)
}

fn create_checked(
    context: Arc<Context>,
    [normalized, addressing, filter]: [u32; 3],
    properties: Vec<u64>,
) -> Result<Handle> {
    require!(normalized <= CL_TRUE, CL_INVALID_VALUE, "a flag is neither true nor false");
    require!(
        matches!(addressing, CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT),
        CL_INVALID_VALUE,
        "no such addressing"
    );
    require!(matches!(filter, CL_FILTER_NEAREST | CL_FILTER_LINEAR), CL_INVALID_VALUE, "there is no such filter");
    let normalized = normalized == CL_TRUE;
    Ok(publish(Sampler { identity: Identity::default(), context, normalized, addressing, filter, properties }))
}

pub fn query(sampler: Arc<Sampler>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_SAMPLER_REFERENCE_COUNT => reply.value(sampler.references()),
        CL_SAMPLER_CONTEXT => reply.handle(sampler.context.handle()),
        CL_SAMPLER_NORMALIZED_COORDS => reply.flag(sampler.normalized),
        CL_SAMPLER_ADDRESSING_MODE => reply.value(sampler.addressing),
        CL_SAMPLER_FILTER_MODE => reply.value(sampler.filter),
        CL_SAMPLER_PROPERTIES => reply.list(&sampler.properties),
        _ => Err(UNKNOWN_QUERY),
    }
}
