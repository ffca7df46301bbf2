//! Building, linking, binaries and what a kernel says about itself.

use std::ffi::CStr;
use std::fs;

use tepui_tests::opencl::*;

/// Stored by release 0.1.0: [`MAIN`] with `-DBASE=40`, and a library of [`HELPER`]. It must never be made again.
const VERSION_1: &[u8] = include_bytes!("version-1.bin");

const MAIN: &str = "#include \"inner/twice.h\"\nkernel void k(global int *x) { *x = BASE + twice(*x); }";
const HELPER: &str = "#include \"inner/twice.h\"\nint twice(int n) { return TWO * n; }";

fn result(rig: &Rig, program: Handle) -> i32 {
    let buffer = rig.buffer(&[1]);
    rig.launch(rig.kernel_of(program, &[buffer]), &[1], &[]).unwrap();
    rig.read(buffer)[0]
}

fn compile(rig: &Rig, source: &str, options: &CStr) -> Handle {
    let headers = ["#include \"two.h\"\nint twice(int);", "#define TWO 2"].map(|header| rig.source(header));
    let (program, mut names) = (rig.source(source), [c"inner/twice.h".as_ptr(), c"inner/two.h".as_ptr()]);
    let (headers, names) = (headers.as_ptr(), names.as_mut_ptr());
    let code =
        unsafe { cl!(clCompileProgram(program, 0, null(), options.as_ptr(), 2, headers, names, None, null_mut())) };
    assert_eq!(code, 0, "{}", rig.log(program));
    program
}

fn link(rig: &Rig, inputs: &[Handle], options: &CStr) -> (Handle, cl_int) {
    let (count, mut code) = (inputs.len() as u32, 1);
    let program = unsafe {
        cl!(clLinkProgram(
            rig.context,
            0,
            null(),
            options.as_ptr(),
            count,
            inputs.as_ptr(),
            None,
            null_mut(),
            &mut code
        ))
    };
    (program, code)
}

fn save(program: Handle) -> Vec<u8> {
    unsafe {
        let mut binary = vec![0; query!(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES)).unwrap().value()];
        ok!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, 8, output(&mut binary.as_mut_ptr()), null_mut()));
        binary
    }
}

fn load(rig: &Rig, binary: &[u8]) -> Result<Handle, cl_int> {
    let mut status = 1;
    let program = unsafe {
        new!(clCreateProgramWithBinary(rig.context, 1, &rig.device, &binary.len(), &mut binary.as_ptr(), &mut status))
    };
    assert_eq!(status, program.err().unwrap_or(0));
    program
}

fn binary_type(rig: &Rig, program: Handle) -> u32 {
    unsafe { query!(clGetProgramBuildInfo(program, rig.device, CL_PROGRAM_BINARY_TYPE)) }.unwrap().value()
}

#[test]
fn objects_and_libraries_link_whether_fresh_or_stored() {
    let rig = Rig::open();
    let stored = |program| load(&rig, &save(program)).unwrap();
    let (main, (library, _)) =
        (compile(&rig, MAIN, c"-DBASE=40"), link(&rig, &[compile(&rig, HELPER, c"")], c"-create-library"));
    for inputs in [[main, library], [stored(main), stored(library)]] {
        let (program, code) = link(&rig, &inputs, c"-cl-fast-relaxed-math");
        assert_eq!(code, 0, "{}", rig.log(program));
        let kinds =
            [CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_PROGRAM_BINARY_TYPE_EXECUTABLE];
        assert_eq!([inputs[0], inputs[1], program].map(|program| binary_type(&rig, program)), kinds);
        assert_eq!([program, rig.build(stored(program), "").unwrap()].map(|program| result(&rig, program)), [42; 2]);
    }
    let (failed, code) = link(&rig, &[main], c"");
    assert!(code == CL_LINK_PROGRAM_FAILURE && rig.log(failed).contains("twice"));
    assert_eq!(link(&rig, &[main, rig.source(HELPER)], c""), (null_mut(), CL_INVALID_OPERATION));
    assert_eq!(link(&rig, &[main], c"-enable-link-options"), (null_mut(), CL_INVALID_LINKER_OPTIONS));
}

#[test]
fn a_binary_needs_none_of_the_files_that_it_was_built_from() {
    let (rig, folder) = (Rig::open(), tempfile::Builder::new().prefix("two words").tempdir().unwrap());
    fs::write(folder.path().join("value.h"), b"\xef\xbb\xbf// caf\xe9\r\n#define VALUE 5\r\n").unwrap();
    let source = rig.source("#include <value.h>\nkernel void k(global int *x) { *x = VALUE * SCALE; }");
    let binary = save(rig.build(source, &format!("-I \"{}\" -D SCALE=3", folder.path().display())).unwrap());
    folder.close().unwrap();
    let loaded = rig.build(load(&rig, &binary).unwrap(), "").unwrap();
    assert_eq!((result(&rig, loaded), save(loaded)), (15, binary));
}

#[test]
fn a_binary_of_version_1_still_runs() {
    let rig = Rig::open();
    assert_eq!(result(&rig, rig.build(load(&rig, VERSION_1).unwrap(), "").unwrap()), 42);
}

#[test]
fn any_damage_to_a_binary_is_noticed() {
    let rig = Rig::open();
    for index in 0..VERSION_1.len() {
        let mut damaged = VERSION_1.to_vec();
        damaged[index] ^= 1 << (index % 8);
        for binary in [&damaged, &VERSION_1[..index.max(1)], &[VERSION_1, &[index as u8]].concat()] {
            assert_eq!(load(&rig, binary), Err(CL_INVALID_BINARY), "at {index}");
        }
    }
}

#[test]
fn a_program_is_built_again_only_once_its_kernels_are_gone() {
    let rig = Rig::open();
    let program = rig.source("kernel void k(global int *x) { *x = N; }\0\0");
    assert_eq!(rig.build(program, "").unwrap_err().0, CL_BUILD_PROGRAM_FAILURE);
    assert_eq!(unsafe { new!(clCreateKernel(program, c"k".as_ptr())) }, Err(CL_INVALID_PROGRAM_EXECUTABLE));
    let (code, log) = rig.build(program, "-nonesuch").unwrap_err();
    assert!(code == CL_INVALID_BUILD_OPTIONS && log.contains("-nonesuch"), "{log}");
    let kernel = rig.kernel_of(rig.build(program, "-DN=1").unwrap(), &[]);
    assert_eq!(rig.build(program, "-DN=2").unwrap_err().0, CL_INVALID_OPERATION);
    unsafe { ok!(clReleaseKernel(kernel)) };
    assert_eq!(result(&rig, rig.build(program, "-DN=2").unwrap()), 2);
}

#[test]
fn a_kernel_describes_its_arguments() {
    let rig = Rig::open();
    let source = "kernel void k(global const float4 *restrict a, local volatile unsigned *b, constant char *c,
        write_only image2d_t d, const long e) {}";
    let kernel = rig.kernel_of(rig.build(rig.source(source), "-cl-kernel-arg-info").unwrap(), &[]);
    let (none, constant) = (CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_CONST);
    let expected = [
        ("a", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL, none, constant | CL_KERNEL_ARG_TYPE_RESTRICT),
        ("b", "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, none, CL_KERNEL_ARG_TYPE_VOLATILE),
        ("c", "char*", CL_KERNEL_ARG_ADDRESS_CONSTANT, none, constant),
        ("d", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0),
        ("e", "long", CL_KERNEL_ARG_ADDRESS_PRIVATE, none, 0),
    ];
    for (index, expected) in (0..).zip(expected) {
        let ask = |name| unsafe { query!(clGetKernelArgInfo(kernel, index, name)) }.unwrap();
        let [name, type_name] = [CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME].map(|name| ask(name).text());
        let [address, access] =
            [CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ACCESS_QUALIFIER].map(|name| ask(name).value());
        let qualifiers = ask(CL_KERNEL_ARG_TYPE_QUALIFIER).value::<u64>() as u32;
        assert_eq!((&*name, &*type_name, address, access, qualifiers), expected);
    }
    let plain = rig.kernel(source, &[]);
    assert_eq!(
        unsafe { query!(clGetKernelArgInfo(plain, 0, CL_KERNEL_ARG_NAME)) },
        Err(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
    );
}
