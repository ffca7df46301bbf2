//! OpenCL through the system's loader. Objects are plain handles, which a test need not release.

use std::ffi::{CString, c_void};
pub use std::ptr::{null, null_mut};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use opencl_sys::cl_icd::cl_icd_dispatch;
pub use opencl_sys::*;

pub use crate::{cl, enqueue, new, ok, query};

pub type Handle = *mut c_void;

/// True if the tests' expectations are being tried on whatever driver the environment selects.
pub fn is_peer() -> bool {
    std::env::var_os("TEPUI_TEST_PEER").is_some()
}

/// The dispatch table of a stack that is linked in. Once it is set, no loader is used.
pub static LINKED: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// The loader's function of this name, with the type of its slot in the dispatch table.
pub fn function<F: Copy>(name: &str, slot: fn(&cl_icd_dispatch) -> Option<F>) -> F {
    static LOADER: LazyLock<libloading::Library> = LazyLock::new(|| {
        crate::loader::select();
        unsafe { libloading::Library::new("libOpenCL.so.1") }.expect("an OpenCL loader is installed")
    });
    LINKED.get().map_or_else(|| unsafe { *LOADER.get(name).unwrap() }, |table| slot(table).unwrap())
}

/// Calls a function.
#[macro_export]
macro_rules! cl {
    ($name:ident($($argument:expr),*)) => {
        $crate::opencl::function(stringify!($name), |table| table.$name)($($argument),*)
    };
}

/// Calls a function that must succeed.
#[macro_export]
macro_rules! ok {
    ($($call:tt)*) => { assert_eq!($crate::cl!($($call)*), 0, "{}", stringify!($($call)*)) };
}

/// Calls a function whose last argument takes the error, and gives a `Result`.
#[macro_export]
macro_rules! new {
    ($name:ident($($argument:expr),*)) => {{
        let mut code = 1;
        let object = $crate::cl!($name($($argument,)* &mut code));
        if code == 0 { Ok(object) } else { Err(code) }
    }};
}

/// Enqueues a command, perhaps after some events, and gives a `Result` with its own.
#[macro_export]
macro_rules! enqueue {
    ($name:ident($($argument:expr),*) $(, $wait:expr)*) => {{
        let (waits, mut event): (&[$crate::opencl::Handle], _) = (&[$($wait),*], std::ptr::null_mut());
        let list = if waits.is_empty() { std::ptr::null() } else { waits.as_ptr() };
        let code = $crate::cl!($name($($argument,)* waits.len() as u32, list, &mut event));
        if code == 0 { Ok(event) } else { Err(code) }
    }};
}

/// Asks for the size of an answer and then for the answer, and gives a `Result` with an [`Answer`].
#[macro_export]
macro_rules! query {
    ($name:ident($($argument:expr),*)) => {
        $crate::opencl::Answer::of(|room, value, size| $crate::cl!($name($($argument,)* room, value, size)))
    };
}

#[derive(Debug, PartialEq)]
pub struct Answer(pub Vec<u8>);

impl Answer {
    pub fn of(ask: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<Self, cl_int> {
        let (check, mut size) = (|code| if code == 0 { Ok(()) } else { Err(code) }, usize::MAX);
        check(ask(0, null_mut(), &mut size))?;
        let mut bytes = vec![0; size];
        check(ask(size, bytes.as_mut_ptr().cast(), null_mut())).map(|()| Self(bytes))
    }

    pub fn value<T: Pod>(&self) -> T {
        bytemuck::pod_read_unaligned(&self.0)
    }

    pub fn handle(&self) -> Handle {
        self.value::<usize>() as Handle
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.0.strip_suffix(&[0]).expect("text ends in a zero")).into_owned()
    }
}

pub fn input<T: ?Sized>(value: &T) -> *const c_void {
    std::ptr::from_ref(value).cast()
}

pub fn output<T: ?Sized>(value: &mut T) -> *mut c_void {
    std::ptr::from_mut(value).cast()
}

pub fn set_argument<T>(kernel: Handle, index: u32, value: T) {
    unsafe { ok!(clSetKernelArg(kernel, index, size_of::<T>(), input(&value))) }
}

/// The limit tells a hang from a slow machine.
#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn status(event: Handle) -> cl_int {
    unsafe { query!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)) }.unwrap().value()
}

/// A context with one in-order queue.
#[derive(Clone, Copy)]
pub struct Rig {
    pub platform: Handle,
    pub device: Handle,
    pub context: Handle,
    pub queue: Handle,
}

unsafe impl Send for Rig {}
unsafe impl Sync for Rig {}

impl Rig {
    pub fn open() -> Self {
        let (mut platform, mut device) = (null_mut(), null_mut());
        unsafe {
            ok!(clGetPlatformIDs(1, &mut platform, null_mut()));
            let name = query!(clGetPlatformInfo(platform, CL_PLATFORM_NAME)).unwrap().text();
            assert!(name.starts_with("Tepui") || is_peer(), "the platform is {name}");
            ok!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &mut device, null_mut()));
            let context = new!(clCreateContext(null(), 1, &device, None, null_mut())).unwrap();
            Self { platform, device, context, queue: null_mut() }.with_queue(0)
        }
    }

    pub fn with_queue(self, bits: u64) -> Self {
        Self { queue: unsafe { new!(clCreateCommandQueue(self.context, self.device, bits)) }.unwrap(), ..self }
    }

    pub fn buffer<T: Pod>(&self, contents: &[T]) -> Handle {
        let (size, host) = (size_of_val(contents), input(contents).cast_mut());
        unsafe { new!(clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, size, host)) }.unwrap()
    }

    pub fn read<T: Pod>(&self, buffer: Handle) -> Vec<T> {
        unsafe {
            let size: usize = query!(clGetMemObjectInfo(buffer, CL_MEM_SIZE)).unwrap().value();
            let mut contents = vec![T::zeroed(); size / size_of::<T>()];
            ok!(clEnqueueReadBuffer(self.queue, buffer, 1, 0, size, output(&mut contents[..]), 0, null(), null_mut()));
            contents
        }
    }

    pub fn user_event(&self) -> Handle {
        unsafe { new!(clCreateUserEvent(self.context)) }.unwrap()
    }

    pub fn source(&self, source: impl AsRef<[u8]>) -> Handle {
        let source = source.as_ref();
        unsafe { new!(clCreateProgramWithSource(self.context, 1, &mut source.as_ptr().cast(), &source.len())) }.unwrap()
    }

    pub fn log(&self, program: Handle) -> String {
        unsafe { query!(clGetProgramBuildInfo(program, self.device, CL_PROGRAM_BUILD_LOG)) }.unwrap().text()
    }

    /// The error is the code and the log.
    pub fn build(&self, program: Handle, options: &str) -> Result<Handle, (cl_int, String)> {
        let options = CString::new(options).unwrap();
        let code = unsafe { cl!(clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut())) };
        if code == 0 { Ok(program) } else { Err((code, self.log(program))) }
    }

    /// The kernel named `k` in a built program, with its first arguments set.
    pub fn kernel_of(&self, program: Handle, objects: &[Handle]) -> Handle {
        let kernel = unsafe { new!(clCreateKernel(program, c"k".as_ptr())) }.unwrap();
        (0..).zip(objects).for_each(|(index, &object)| set_argument(kernel, index, object));
        kernel
    }

    #[track_caller]
    pub fn kernel(&self, source: &str, objects: &[Handle]) -> Handle {
        let program = self.build(self.source(source), "").unwrap_or_else(|(code, log)| panic!("{code}: {log}"));
        let kernel = self.kernel_of(program, objects);
        unsafe { ok!(clReleaseProgram(program)) };
        kernel
    }

    /// An empty `local` leaves the choice to the driver.
    pub fn launch(&self, kernel: Handle, global: &[usize], local: &[usize]) -> Result<Handle, cl_int> {
        let (axes, local) = (global.len() as u32, if local.is_empty() { null() } else { local.as_ptr() });
        unsafe { enqueue!(clEnqueueNDRangeKernel(self.queue, kernel, axes, null(), global.as_ptr(), local)) }
    }

    pub fn finish(&self) {
        unsafe { ok!(clFinish(self.queue)) }
    }
}
