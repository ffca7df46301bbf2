//! A host whose allocations fail is told so, and can go on.

use std::fs;
use std::iter::from_fn;

use tepui_tests::opencl::*;
use tepui_tests::*;

use crate::faults::{compute, draw, robust_context};
use crate::guest::LOOPING;

/// Other arenas hold addresses that they do not use yet, which would blunt a limit.
const ONE_ARENA: &[(&str, &str)] = &[("TEPUI_THREADS", "3"), ("MALLOC_ARENA_MAX", "1")];

fn limit_memory(spare: u64) {
    let pages: u64 = fs::read_to_string("/proc/self/statm").unwrap().split(' ').next().unwrap().parse().unwrap();
    let rlim_cur = (pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64).saturating_add(spare);
    assert_eq!(
        unsafe { libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur, rlim_max: libc::RLIM_INFINITY }) },
        0
    );
}

#[test]
fn opencl_runs_out_of_memory_and_recovers() {
    child::isolated(ONE_ARENA, || unsafe {
        let rig = Rig::open();
        let out = rig.buffer(&[5u32; 256]);
        let source = "kernel void k(global uint *x) {
            uint own[100000], i = get_global_id(0);
            own[x[i]] = i;
            barrier(CLK_GLOBAL_MEM_FENCE);
            x[i] = own[x[i]];
        }";
        let kernel = rig.kernel(source, &[out]);
        limit_memory(48 << 20);
        assert_eq!(new!(clCreateBuffer(rig.context, 0, 1 << 30, null_mut())), Err(CL_MEM_OBJECT_ALLOCATION_FAILURE));
        let waited = rig.launch(kernel, &[256], &[256]).map(|event| cl!(clWaitForEvents(1, &event)));
        assert_ne!(waited, Ok(CL_SUCCESS));
        compute(&rig, 1).unwrap();
        limit_memory(1 << 40);
        rig.launch(kernel, &[256], &[256]).unwrap();
        assert_eq!(rig.read::<u32>(out), Vec::from_iter(0..256));
    });
}

#[test]
fn with_no_room_for_threads_the_caller_does_the_work() {
    child::isolated(&[("TEPUI_THREADS", "3"), ("RUST_MIN_STACK", "1073741824")], || {
        let (_context, rig) = (Context::with([400; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], None), Rig::open());
        let before = fs::read_dir("/proc/self/task").unwrap().count();
        limit_memory(256 << 20);
        program(QUAD_SHADER, &LOOPING.replace("color = sin(color)", "color = vec4(x / 255.0)"));
        unsafe { gl::Uniform1f(uniform("end"), 8.0) };
        draw_quad();
        assert_eq!((pixel(399, 399), compute(&rig, 1)), ([7; 4], Ok(())));
        assert_eq!(fs::read_dir("/proc/self/task").unwrap().count(), before);
    });
}

#[test]
fn small_opengl_objects_use_up_memory_and_give_it_back() {
    use tepui_tests::desktop as gl;
    type Kind = (fn() -> u32, fn(u32));
    let buffers: Kind = (
        || unsafe {
            let buffer = generate(gl::GenBuffers);
            gl::BindBuffer(gl::COPY_READ_BUFFER, buffer);
            gl::BufferData(gl::COPY_READ_BUFFER, 16, null(), gl::STATIC_DRAW);
            buffer
        },
        |buffer| unsafe { gl::DeleteBuffers(1, &buffer) },
    );
    let textures: Kind = (
        || unsafe {
            let image = texture(gl::TEXTURE_2D);
            gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, 1, 1);
            image
        },
        |image| unsafe { gl::DeleteTextures(1, &image) },
    );
    let shaders: Kind = (
        || unsafe {
            let shader = gl::CreateShader(gl::VERTEX_SHADER);
            gl::ShaderSource(shader, 1, &c"void main() { gl_Position = vec4(1); }".as_ptr(), null());
            gl::CompileShader(shader);
            shader
        },
        |shader| unsafe { gl::DeleteShader(shader) },
    );
    child::isolated(ONE_ARENA, || unsafe {
        let (_context, mut names) = (robust_context(), Vec::with_capacity(1 << 20));
        assert!(draw(1));
        limit_memory(8 << 20);
        for (make, delete) in [buffers, textures, shaders] {
            while gl::GetError() != gl::OUT_OF_MEMORY {
                names.push(make());
            }
            clear([0.0, 0.0, 1.0, 1.0]);
            assert_eq!((names.len() > 100, pixel(3, 3)), (true, [0, 0, 255, 255]));
            names.drain(..).for_each(delete);
            delete(make());
            assert!(draw(3));
        }
    });
}

#[test]
fn small_opencl_objects_use_up_memory_and_give_it_back() {
    child::isolated(ONE_ARENA, || unsafe {
        let (rig, mut events) = (Rig::open(), Vec::with_capacity(1 << 20));
        compute(&rig, 1).unwrap();
        // Looking it up allocates, and the test's own allocator has no reserve.
        let (create, mut refusal) = (function("clCreateUserEvent", |table| table.clCreateUserEvent), CL_SUCCESS);
        limit_memory(4 << 20);
        events.extend(from_fn(|| Some(create(rig.context, &mut refusal)).filter(|event| !event.is_null())));
        assert_eq!((refusal, events.len() > 100), (CL_OUT_OF_HOST_MEMORY, true));
        events.into_iter().for_each(|event| ok!(clReleaseEvent(event)));
        compute(&rig, 2).unwrap();
    });
}

#[test]
fn what_is_too_large_to_copy_or_compile_is_refused() {
    use tepui_tests::desktop as gl;
    child::isolated(ONE_ARENA, || unsafe {
        let (_context, rig) = (Context::compatibility(), Rig::open());
        let table = format!("constant int table[] = {{{}}};\0", "1,".repeat(3 << 20));
        let (program, long) = (rig.source(&table), " ".repeat(1 << 27));
        let list = gl::GenLists(1);
        gl::NewList(list, gl::COMPILE);
        gl::Begin(gl::TRIANGLE_STRIP);
        (0..1 << 21).for_each(|index| gl::Vertex2i(index, 0));
        gl::End();
        limit_memory(32 << 20);
        gl::EndList();
        assert_eq!(gl::GetError(), gl::OUT_OF_MEMORY);
        assert_eq!((gl::GenLists(1 << 24), gl::GetError()), (0, gl::OUT_OF_MEMORY));
        assert!(rig.build(program, "").unwrap_err().1.contains("memory"));
        let created = new!(clCreateProgramWithSource(rig.context, 1, &mut long.as_ptr().cast(), &long.len()));
        assert_eq!(created, Err(CL_OUT_OF_HOST_MEMORY));
        compute(&rig, 1).unwrap();
    });
}
