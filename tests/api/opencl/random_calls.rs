//! Random calls with wild arguments: none may panic, crash or hang.
//!
//! The loader reads through a call's first handle, so only that one is always some object's, and host
//! memory is always large enough for any transfer that is accepted.

use fastrand::Rng;
use tepui_tests::child;
use tepui_tests::opencl::*;

use super::BUMP;
use super::images::{FLAT, create};

const ROUNDS: u64 = 40;
const CALLS_IN_EACH: u32 = 2500;
const HOST_SIZE: usize = 1 << 24;

const SOURCE: &str = "kernel void k(global int *a, int b) { a[get_global_id(0) * b] = b; }
    kernel void l(local int *a, image2d_t b, sampler_t c) { a[get_local_id(0)] = read_imagei(b, c, (int2)(*a)).x; }";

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

struct Wild {
    random: Rng,
    objects: [Vec<Handle>; 7],
    device: Handle,
    host: Handle,
}

impl Wild {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Usually of the right kind, though perhaps released.
    fn first(&mut self, kind: Kind) -> Handle {
        let objects = &self.objects[if self.random.u8(..20) == 0 { self.random.usize(..7) } else { kind as usize }];
        objects[if self.random.bool() { 0 } else { objects.len() - 1 - self.random.usize(..objects.len().min(6)) }]
    }

    fn any(&mut self, kind: Kind) -> Handle {
        if self.random.u8(..20) == 0 { self.pick(&[0usize, 8, 0xdead_beef]) as Handle } else { self.first(kind) }
    }

    fn small(&mut self) -> usize {
        self.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 4, 4, 8, 16, 128])
    }

    fn size(&mut self) -> usize {
        if self.random.u8(..12) == 0 {
            self.pick(&[3, 4097, 1 << 32, 1 << 63, usize::MAX - 3, usize::MAX])
        } else {
            self.small()
        }
    }

    fn triple(&mut self, usual: usize, other: fn(&mut Self) -> usize) -> *const usize {
        let values = [(); 3].map(|()| if self.random.u8(..3) == 0 { other(self) } else { usual });
        if self.random.u8(..40) == 0 { null() } else { values.to_vec().leak().as_ptr() }
    }

    fn origin(&mut self) -> *const usize {
        self.triple(0, Self::size)
    }

    fn region(&mut self) -> *const usize {
        self.triple(1, Self::size)
    }

    fn flags(&mut self) -> u64 {
        (0..self.random.u8(..3)).fold(0, |flags, _| flags | 1 << self.random.u8(..11))
    }

    fn host(&mut self) -> Handle {
        if self.random.u8(..10) == 0 { null_mut() } else { self.host }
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
            image_type: self.random.u32(CL_MEM_OBJECT_BUFFER..=CL_MEM_OBJECT_PIPE),
            image_width: self.size().saturating_add(1),
            image_height: self.size().saturating_add(1),
            image_depth: self.size(),
            image_array_size: self.size(),
            image_row_pitch: self.pick(&[0, 0, 0, 0, 64, usize::MAX - 15]),
            image_slice_pitch: self.pick(&[0, 0, 0, 0, 1024, usize::MAX - 63]),
            num_mip_levels: 0,
            num_samples: 0,
            buffer: if self.random.u8(..4) == 0 { self.any(Memory) } else { null_mut() },
        }
    }
}

type Call = (&'static str, fn(&mut Wild) -> cl_int);

/// First the calls that make an object of some kind, and then the others.
macro_rules! calls {
    ($w:ident; $($kind:ident = $make:expr;)* ; $($call:expr;)*) => {
        vec![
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
        cl!($name($($argument,)* $first + $w.random.u32(..12), $w.small(), $w.host(), &mut 0))
    };
}

#[rustfmt::skip]
fn table() -> Vec<Call> {
    const FORMATS: [[u32; 2]; 4] = [[CL_R, CL_SIGNED_INT8], [CL_R, CL_SIGNED_INT8], [CL_RG, CL_FLOAT], [CL_RGB, CL_FLOAT]];
    calls! { w;
        Queue = new!(clCreateCommandQueue(w.first(Context), w.device, w.flags()));
        Memory = new!(clCreateBuffer(w.first(Context), w.flags(), w.size(), w.pick(&[null_mut(), w.host])));
        Memory = new!(clCreateSubBuffer(w.first(Memory), w.flags(), CL_BUFFER_CREATE_TYPE_REGION, input(&[w.size(), w.size()])));
        Memory = new!(clCreateImage(w.first(Context), w.flags() & 0x387, input(&w.pick(&FORMATS)).cast(), &w.desc(), null_mut()));
        Memory = new!(clCreateImage2D(w.first(Context), w.flags(), input(&FORMATS[0]).cast(), w.small(), w.small(), w.small(), w.pick(&[null_mut(), w.host])));
        Sampler = new!(clCreateSampler(w.first(Context), w.small() as u32, CL_ADDRESS_NONE + w.small() as u32, CL_FILTER_NEAREST + w.small() as u32));
        Program = new!(clCreateProgramWithSource(w.first(Context), 1, &mut BUMP.as_ptr().cast(), &w.pick(&[9, BUMP.len()])));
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
        Event = enqueue!(clEnqueueUnmapMemObject(w.first(Queue), w.any(Memory), w.host()));
        Event = enqueue!(clEnqueueMigrateMemObjects(w.first(Queue), 2, [w.any(Memory), w.any(Memory)].as_ptr(), w.flags()));
        ;
        new!(clEnqueueMapBuffer(w.first(Queue), w.any(Memory), 1, w.flags(), w.size(), w.size(), 0, null(), null_mut())).err().unwrap_or(0);
        new!(clEnqueueMapImage(w.first(Queue), w.any(Memory), 0, w.flags(), w.origin(), w.region(), &mut 0, &mut 0, 0, null(), null_mut())).err().unwrap_or(0);
        cl!(clBuildProgram(w.first(Program), 0, null(), w.pick(&[null(), c"-w".as_ptr(), c"-D".as_ptr(), c"\"\xff".as_ptr()]), None, null_mut()));
        cl!(clSetKernelArg(w.first(Kernel), w.small() as u32, w.size(), w.host()));
        cl!(clSetKernelArg(w.first(Kernel), w.small() as u32, 8, input(&w.any(Memory))));
        cl!(clSetKernelArg(w.first(Kernel), 2, 8, input(&w.any(Sampler))));
        cl!(clWaitForEvents(1, &w.first(Event)));
        cl!(clFinish(w.first(Queue)));
        cl!(clSetCommandQueueProperty(w.first(Queue), w.flags(), w.small() as u32, &mut 0));
        cl!(clRetainMemObject(w.first(Memory)));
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
    }
}

#[test]
fn wild_calls_do_no_harm() {
    child::isolated(&[], || {
        let (table, host) = (table(), output(vec![0u8; HOST_SIZE].leak()));
        let mut successes = vec![0; table.len()];
        for seed in 0..ROUNDS {
            let rig = Rig::open().with_queue(CL_QUEUE_PROFILING_ENABLE);
            let (buffer, program) =
                (rig.buffer(&[0u8; 4096]), rig.build(rig.source(SOURCE), "-cl-kernel-arg-info").unwrap());
            let (kernel, event) = (rig.kernel_of(program, &[buffer]), rig.user_event());
            set_argument(kernel, 1, 1);
            let sampler = unsafe { new!(clCreateSampler(rig.context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST)) }.unwrap();
            unsafe { ok!(clSetUserEventStatus(event, if seed % 4 == 0 { -1 } else { CL_COMPLETE })) };
            let objects = [rig.context, rig.queue, buffer, sampler, program, kernel, event].map(|object| vec![object]);
            let mut wild = Wild { random: Rng::with_seed(seed), objects, device: rig.device, host };
            for _ in 0..3 {
                wild.keep(Memory, create(&rig, 0, [CL_R, CL_SIGNED_INT8], &FLAT.desc(), null_mut()));
            }
            for _ in 0..CALLS_IN_EACH {
                let index = wild.random.usize(..table.len());
                successes[index] += u32::from(table[index].1(&mut wild) == CL_SUCCESS);
            }
        }
        let never: Vec<_> =
            table.iter().zip(successes).filter(|(_, count)| *count == 0).map(|(call, _)| call.0).collect();
        assert!(never.is_empty(), "these never got past their checks: {never:#?}");

        let rig = Rig::open();
        let buffer = rig.buffer(&[1u32]);
        rig.launch(rig.kernel(BUMP, &[buffer]), &[1], &[]).unwrap();
        assert_eq!(rig.read::<u32>(buffer), [2]);
    });
}
