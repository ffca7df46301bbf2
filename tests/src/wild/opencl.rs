//! Calls of OpenCL.
//!
//! The loader reads through a call's first handle, so only that one is always some object's, and host
//! memory is always large enough for any transfer that is accepted.

use std::sync::LazyLock;

use super::Choices;
use crate::opencl::*;

/// The address of the host's memory, which outlives every command.
static HOST: LazyLock<usize> = LazyLock::new(|| output(vec![0u8; 1 << 24].leak()) as usize);

const SOURCE: &str = "kernel void k(global int *a, int b) { a[get_global_id(0) * b] = b; }
    kernel void l(local int *a, image2d_t b, sampler_t c) { a[get_local_id(0)] = read_imagei(b, c, (int2)(*a)).x; }";

const FORMATS: [[u32; 2]; 4] = [[CL_R, CL_SIGNED_INT8], [CL_R, CL_SIGNED_INT8], [CL_RG, CL_FLOAT], [CL_RGB, CL_FLOAT]];

#[derive(Clone, Copy)]
enum Kind {
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
}

use Kind::*;

/// A context and its objects, which are released when it is dropped.
pub struct Wild {
    pub choices: Choices,
    /// By kind, once for each reference that was taken.
    objects: [Vec<Handle>; 7],
    device: Handle,
    host: Handle,
    /// The last buffer that was mapped, and where.
    mapping: (Handle, Handle),
    /// Room for the arrays of one call.
    triples: [[usize; 3]; 4],
    triples_made: usize,
}

impl Wild {
    pub fn new(mut choices: Choices) -> Self {
        let rig = Rig::open();
        let (buffer, program) =
            (rig.buffer(&[0u8; 4096]), rig.build(rig.source(SOURCE), "-cl-kernel-arg-info").unwrap());
        let (kernel, event) = (rig.kernel_of(program, &[buffer]), rig.user_event());
        set_argument(kernel, 1, 1);
        unsafe {
            ok!(clSetCommandQueueProperty(rig.queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, null_mut()));
            ok!(clSetUserEventStatus(event, if choices.one_in(4) { -1 } else { CL_COMPLETE }));
            let sampler = new!(clCreateSampler(rig.context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST)).unwrap();
            let mut objects =
                [rig.context, rig.queue, buffer, sampler, program, kernel, event].map(|first| vec![first]);
            let image =
                |()| new!(clCreateImage2D(rig.context, 0, input(&FORMATS[0]).cast(), 8, 4, 0, null_mut())).unwrap();
            objects[Memory as usize].extend([(); 3].map(image));
            Self {
                choices,
                objects,
                device: rig.device,
                host: *HOST as Handle,
                mapping: (buffer, null_mut()),
                triples: [[0; 3]; 4],
                triples_made: 0,
            }
        }
    }

    /// Makes one of [`CALLS`], and gives its index and its outcome.
    pub fn call_any(&mut self) -> (usize, cl_int) {
        let index = self.choices.below(CALLS.len());
        (index, CALLS[index].1(self))
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        self.choices.pick(values)
    }

    /// Usually of the right kind, though perhaps released.
    fn first(&mut self, kind: Kind) -> Handle {
        let objects = &self.objects[if self.choices.one_in(20) { self.choices.below(7) } else { kind as usize }];
        objects[if self.choices.one_in(2) { 0 } else { objects.len() - 1 - self.choices.below(objects.len().min(6)) }]
    }

    fn any(&mut self, kind: Kind) -> Handle {
        if self.choices.one_in(20) { self.pick(&[0usize, 8, 0xdead_beef]) as Handle } else { self.first(kind) }
    }

    fn small(&mut self) -> usize {
        self.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 4, 4, 8, 16, 128])
    }

    fn size(&mut self) -> usize {
        if self.choices.one_in(12) {
            self.pick(&[3, 4097, 1 << 32, 1 << 63, usize::MAX - 3, usize::MAX])
        } else {
            self.small()
        }
    }

    fn triple(&mut self, usual: usize, other: fn(&mut Self) -> usize) -> *const usize {
        let values = [(); 3].map(|()| if self.choices.one_in(3) { other(self) } else { usual });
        self.triples_made += 1;
        let room = &mut self.triples[self.triples_made % 4];
        *room = values;
        if self.choices.one_in(40) { null() } else { room.as_ptr() }
    }

    fn origin(&mut self) -> *const usize {
        self.triple(0, Self::size)
    }

    fn region(&mut self) -> *const usize {
        self.triple(1, Self::size)
    }

    fn flags(&mut self) -> u64 {
        (0..self.choices.below(3)).fold(0, |flags, _| flags | 1 << self.choices.below(11))
    }

    fn host(&mut self) -> Handle {
        if self.choices.one_in(10) { null_mut() } else { self.host }
    }

    fn keep(&mut self, kind: Kind, made: Result<Handle, cl_int>) -> cl_int {
        self.objects[kind as usize].extend(made);
        made.err().unwrap_or(CL_SUCCESS)
    }

    /// The first of each kind stays, so that later calls have something to work on.
    fn spare(&mut self, kind: Kind) -> Handle {
        let object = self.first(kind);
        if self.objects.iter().any(|objects| objects[0] == object) { self.device } else { object }
    }

    fn desc(&mut self) -> cl_image_desc {
        cl_image_desc {
            image_type: CL_MEM_OBJECT_BUFFER + self.choices.below(8) as u32,
            image_width: self.size().saturating_add(1),
            image_height: self.size().saturating_add(1),
            image_depth: self.size(),
            image_array_size: self.size(),
            image_row_pitch: self.pick(&[0, 0, 0, 0, 64, usize::MAX - 15]),
            image_slice_pitch: self.pick(&[0, 0, 0, 0, 1024, usize::MAX - 63]),
            num_mip_levels: 0,
            num_samples: 0,
            buffer: if self.choices.one_in(4) { self.any(Memory) } else { null_mut() },
        }
    }
}

impl Drop for Wild {
    fn drop(&mut self) {
        let releases: [fn(Handle) -> cl_int; 7] = [
            |object| unsafe { cl!(clReleaseContext(object)) },
            |object| unsafe { cl!(clFinish(object)) | cl!(clReleaseCommandQueue(object)) },
            |object| unsafe { cl!(clReleaseMemObject(object)) },
            |object| unsafe { cl!(clReleaseSampler(object)) },
            |object| unsafe { cl!(clReleaseProgram(object)) },
            |object| unsafe { cl!(clReleaseKernel(object)) },
            |object| unsafe { cl!(clReleaseEvent(object)) },
        ];
        for (objects, release) in self.objects.iter().zip(releases) {
            objects.iter().for_each(|&object| _ = release(object));
        }
    }
}

type Call = (&'static str, fn(&mut Wild) -> cl_int);

/// First the calls that make an object of some kind, and then the others.
macro_rules! calls {
    ($w:ident; $($kind:ident = $make:expr;)* ; $($call:expr;)*) => {
        &[
            $((stringify!($make), |$w| {
                let made = unsafe { $make };
                $w.keep($kind, made)
            }),)*
            $((stringify!($call), |$w| unsafe { $call }),)*
        ]
    };
}

macro_rules! ask {
    ($w:ident, $name:ident($($argument:expr),*), $first:expr) => {
        cl!($name($($argument,)* $first + $w.choices.below(12) as u32, $w.small(), $w.host(), &mut 0))
    };
}

#[rustfmt::skip]
pub const CALLS: &[Call] = calls! { w;
    Queue = new!(clCreateCommandQueue(w.first(Context), w.device, w.flags()));
    Memory = new!(clCreateBuffer(w.first(Context), w.flags(), w.size(), w.pick(&[null_mut(), w.host])));
    Memory = new!(clCreateSubBuffer(w.first(Memory), w.flags(), CL_BUFFER_CREATE_TYPE_REGION, input(&[w.size(), w.size()])));
    Memory = new!(clCreateImage(w.first(Context), w.flags() & 0x387, input(&w.pick(&FORMATS)).cast(), &w.desc(), null_mut()));
    Memory = new!(clCreateImage2D(w.first(Context), w.flags(), input(&FORMATS[0]).cast(), w.small(), w.small(), w.small(), w.pick(&[null_mut(), w.host])));
    Memory = { let object = w.first(Memory); Some(cl!(clRetainMemObject(object))).filter(|&code| code != 0).map_or(Ok(object), Err) };
    Sampler = new!(clCreateSampler(w.first(Context), w.small() as u32, CL_ADDRESS_NONE + w.small() as u32, CL_FILTER_NEAREST + w.small() as u32));
    Program = new!(clCreateProgramWithSource(w.first(Context), 1, &mut SOURCE.as_ptr().cast(), &w.pick(&[9, SOURCE.len()])));
    Kernel = new!(clCreateKernel(w.first(Program), w.pick(&[c"k".as_ptr(), c"l".as_ptr(), c"".as_ptr(), null()])));
    Kernel = new!(clCloneKernel(w.first(Kernel)));
    Event = enqueue!(clEnqueueMarkerWithWaitList(w.first(Queue)), w.any(Event), w.any(Event));
    Event = enqueue!(clEnqueueBarrierWithWaitList(w.first(Queue)));
    Event = enqueue!(clEnqueueNDRangeKernel(w.first(Queue), w.any(Kernel), w.small() as u32, w.origin(), w.triple(4, Wild::small), w.region()), w.any(Event));
    Event = enqueue!(clEnqueueTask(w.first(Queue), w.any(Kernel)));
    Event = enqueue!(clEnqueueReadBuffer(w.first(Queue), w.any(Memory), w.small() as u32, w.size(), w.size(), w.host()));
    Event = enqueue!(clEnqueueWriteBuffer(w.first(Queue), w.any(Memory), 0, w.size(), w.size(), w.host()), w.any(Event));
    Event = enqueue!(clEnqueueCopyBuffer(w.first(Queue), w.any(Memory), w.any(Memory), w.size(), w.size(), w.size()));
    Event = enqueue!(clEnqueueFillBuffer(w.first(Queue), w.any(Memory), w.host(), w.size(), w.size(), w.size()));
    Event = enqueue!(clEnqueueReadBufferRect(w.first(Queue), w.any(Memory), 0, w.origin(), w.triple(0, Wild::small), w.region(), w.size(), w.size(), w.small(), w.small(), w.host()));
    Event = enqueue!(clEnqueueCopyBufferRect(w.first(Queue), w.any(Memory), w.any(Memory), w.origin(), w.origin(), w.region(), w.size(), w.size(), w.size(), w.size()));
    Event = enqueue!(clEnqueueWriteImage(w.first(Queue), w.any(Memory), 0, w.origin(), w.region(), w.small(), w.small(), w.host()));
    Event = enqueue!(clEnqueueCopyImage(w.first(Queue), w.any(Memory), w.any(Memory), w.origin(), w.origin(), w.region()));
    Event = enqueue!(clEnqueueCopyImageToBuffer(w.first(Queue), w.any(Memory), w.any(Memory), w.origin(), w.region(), w.size()));
    Event = enqueue!(clEnqueueFillImage(w.first(Queue), w.any(Memory), w.host(), w.origin(), w.region()));
    Event = { let (last, other) = (w.mapping, (w.any(Memory), w.host())); let (object, address) = w.pick(&[last, other]); enqueue!(clEnqueueUnmapMemObject(w.first(Queue), object, address)) };
    Event = enqueue!(clEnqueueMigrateMemObjects(w.first(Queue), 2, [w.any(Memory), w.any(Memory)].as_ptr(), w.flags()));
    ;
    { let object = w.any(Memory); new!(clEnqueueMapBuffer(w.first(Queue), object, 1, w.flags(), w.size(), w.size(), 0, null(), null_mut())).map(|address| w.mapping = (object, address)).err().unwrap_or(0) };
    new!(clEnqueueMapImage(w.first(Queue), w.any(Memory), 0, w.flags(), w.origin(), w.region(), &mut 0, &mut 0, 0, null(), null_mut())).err().unwrap_or(0);
    cl!(clBuildProgram(w.first(Program), 0, null(), w.pick(&[null(), c"-w".as_ptr(), c"-D".as_ptr(), c"\"\xff".as_ptr()]), None, null_mut()));
    cl!(clSetKernelArg(w.first(Kernel), w.small() as u32, w.size(), w.host()));
    cl!(clSetKernelArg(w.first(Kernel), w.small() as u32, 8, input(&w.any(Memory))));
    cl!(clSetKernelArg(w.first(Kernel), 2, 8, input(&w.any(Sampler))));
    cl!(clWaitForEvents(1, &w.first(Event)));
    cl!(clFinish(w.first(Queue)));
    cl!(clSetCommandQueueProperty(w.first(Queue), w.flags(), w.small() as u32, &mut 0));
    cl!(clReleaseMemObject(w.spare(Memory)));
    cl!(clReleaseCommandQueue(w.spare(Queue)));
    cl!(clReleaseProgram(w.spare(Program)));
    cl!(clReleaseKernel(w.spare(Kernel)));
    cl!(clReleaseEvent(w.spare(Event)));
    ask!(w, clGetMemObjectInfo(w.first(Memory)), CL_MEM_TYPE);
    ask!(w, clGetImageInfo(w.first(Memory)), CL_IMAGE_FORMAT);
    ask!(w, clGetProgramBuildInfo(w.first(Program), w.device), CL_PROGRAM_BUILD_STATUS);
    ask!(w, clGetKernelArgInfo(w.first(Kernel), w.size() as u32), CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    ask!(w, clGetKernelWorkGroupInfo(w.first(Kernel), w.device), CL_KERNEL_WORK_GROUP_SIZE);
    ask!(w, clGetEventInfo(w.first(Event)), CL_EVENT_COMMAND_QUEUE);
    ask!(w, clGetEventProfilingInfo(w.first(Event)), CL_PROFILING_COMMAND_QUEUED);
};
