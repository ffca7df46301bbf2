//! Every function's C signature. A failure gives zero or null.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{iter, mem};

use tepui_drawable::{current, device, gl_proc_address, lock};

use crate::Result;
use crate::constants::*;
use crate::context::{Context, Handle};
use crate::image::Buffer;

type Out<'a, T> = Option<&'a mut T>;

macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            run(stringify!($name), || $body)
        })*

        fn address(name: &str) -> *const c_void {
            match name {
                $(stringify!($name) => $name as _,)*
                _ => gl_proc_address(name),
            }
        }
    };
}

fn run<T: Default>(name: &str, body: impl FnOnce() -> Result<T>) -> T {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| Err("an internal error in Tepui".into()));
    result.inspect_err(|reason| log::warn!("{name}: {reason}")).unwrap_or_default()
}

fn set<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        *out = value;
    }
}

fn create(order: i32, [depth, stencil, accumulation]: [i32; 3], share: Handle) -> Result<Handle> {
    let attributes = [(FORMAT, order), (DEPTH_BITS, depth), (STENCIL_BITS, stencil), (ACCUM_BITS, accumulation)];
    Context::create(attributes.into_iter(), share)
}

fn describe(context: &Context, size: [Out<'_, i32>; 2]) -> Result<Buffer> {
    let buffer = lock(&context.image.storage).buffer;
    size.into_iter().zip(buffer.size).for_each(|(out, side)| set(out, side as i32));
    if buffer.address == 0 { Err("the context has never been current".into()) } else { Ok(buffer) }
}

functions! {
    OSMesaCreateContext(order: i32, share: Handle) -> Handle {
        create(order, [24, 8, 0], share)
    }

    OSMesaCreateContextExt(order: i32, depth: i32, stencil: i32, accumulation: i32, share: Handle) -> Handle {
        create(order, [depth, stencil, accumulation], share)
    }

    OSMesaCreateContextAttribs(list: *const i32, share: Handle) -> Handle {
        let mut next = list;
        // SAFETY: the list is null, or has pairs until a name is zero.
        let attributes = iter::from_fn(|| unsafe {
            let pair = (*next.as_ref().filter(|&&name| name != 0)?, *next.add(1));
            next = next.add(2);
            Some(pair)
        });
        Context::create(attributes, share)
    }

    OSMesaDestroyContext(context: Handle) -> () {
        Context::get(context).map(Context::destroy)
    }

    OSMesaMakeCurrent(context: Handle, address: usize, kind: i32, width: u32, height: u32) -> bool {
        if context != 0 || address != 0 {
            Context::get(context)?.make_current(Buffer { address, kind, size: [width, height] })?;
        } else if Context::current().is_some() {
            current::release();
        }
        Ok(true)
    }

    OSMesaGetCurrentContext() -> Handle {
        Ok(Context::current().map_or(0, |context| context.handle()))
    }

    OSMesaPixelStore(name: i32, value: i32) -> () {
        let context = Context::current().ok_or("no context is current")?;
        let mut storage = lock(&context.image.storage);
        match name {
            ROW_LENGTH => storage.row_length = value.try_into()?,
            Y_UP => storage.is_flipped = value == 0,
            _ => return Err(format!("there is no parameter {name:#x}").into()),
        }
        Ok(())
    }

    OSMesaGetIntegerv(name: i32, value: Out<'_, i32>) -> () {
        if matches!(name, MAX_WIDTH | MAX_HEIGHT) {
            set(value, device::get()?.caps().max_texture_size as i32);
            return Ok(());
        }
        let context = Context::current().ok_or("no context is current")?;
        let storage = *lock(&context.image.storage);
        let found = match name {
            WIDTH => storage.buffer.size[0] as i32,
            HEIGHT => storage.buffer.size[1] as i32,
            FORMAT => context.image.order,
            TYPE => storage.buffer.kind,
            ROW_LENGTH => storage.row_length as i32,
            Y_UP => (!storage.is_flipped).into(),
            _ => return Err(format!("there is no parameter {name:#x}").into()),
        };
        set(value, found);
        Ok(())
    }

    OSMesaGetColorBuffer(
        context: Handle, width: Out<'_, i32>, height: Out<'_, i32>, order: Out<'_, i32>, address: Out<'_, usize>
    ) -> bool {
        let context = Context::get(context)?;
        set(address, describe(&context, [width, height])?.address);
        set(order, context.image.order);
        Ok(!context.is_current() || current::mirror())
    }

    OSMesaGetDepthBuffer(
        context: Handle, width: Out<'_, i32>, height: Out<'_, i32>, bytes: Out<'_, i32>, address: Out<'_, usize>
    ) -> bool {
        let context = Context::get(context)?;
        describe(&context, [width, height])?;
        let depths = context.depths()?;
        set(bytes, depths.0 as i32);
        set(address, depths.1);
        Ok(true)
    }

    OSMesaGetProcAddress(name: *const c_char) -> usize {
        // SAFETY: the application gives null or a C string.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }).ok_or("the name is null")?;
        Ok(address(name.to_str()?).expose_provenance())
    }

    OSMesaColorClamp(enable: u8) -> () {
        // SAFETY: that is its signature.
        let clamp = unsafe { mem::transmute::<*const c_void, extern "C" fn(u32, u32)>(gl_proc_address("glClampColor")) };
        clamp(CLAMP_FRAGMENT_COLOR, if enable == 0 { FIXED_ONLY } else { 1 });
        Ok(())
    }

    OSMesaPostprocess(_context: Handle, _filter: *const c_char, _enable: u32) -> () {
        Err("there are no filters".into())
    }
}
