//! What follows the checksum in a CL program binary, loaded and built. It reads only the headers that it holds.

#![no_main]

use std::sync::LazyLock;

use tepui_tests::opencl::*;

static RIG: LazyLock<Rig> = LazyLock::new(Rig::open);

libfuzzer_sys::fuzz_target!(init: tepui_fuzz::linked::cl(), |body: &[u8]| {
    let (rig, binary) = (*RIG, tepui_fuzz::sealed(b"TEPUI-CL", body));
    // SAFETY: each list has one element.
    unsafe {
        match new!(clCreateProgramWithBinary(rig.context, 1, &rig.device, &binary.len(), &mut binary.as_ptr(), &mut 0)) {
            Ok(program) => {
                _ = rig.build(program, "");
                tepui_fuzz::check_log(&rig.log(program));
                ok!(clReleaseProgram(program));
            }
            Err(code) => assert_eq!(code, CL_INVALID_BINARY),
        }
    }
});
