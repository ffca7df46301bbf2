//! Wrong calls get the specification's codes.

use tepui_tests::opencl::*;

use super::BUMP;
use super::images::{FLAT, RGBA_FLOAT, create};

/// Checks every row before it fails, which helps when trying the list on another driver.
macro_rules! expect {
    ($($code:ident: $result:expr;)*) => {
        let rows = [$((stringify!($result), $code, Code::code($result)),)*];
        let wrong: Vec<_> = rows.into_iter().filter(|(_, expected, code)| expected != code).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    };
}

trait Code {
    fn code(self) -> cl_int;
}

impl Code for cl_int {
    fn code(self) -> cl_int {
        self
    }
}

impl<T> Code for Result<T, cl_int> {
    fn code(self) -> cl_int {
        self.err().unwrap_or(CL_SUCCESS)
    }
}

#[test]
fn of_platforms_contexts_and_queues() {
    let Rig { platform, device, context, queue } = Rig::open();
    let with = |list: &[isize]| unsafe { new!(clCreateContext(list.as_ptr(), 1, &device, None, null_mut())) };
    let queue_with = |name: u32, value| unsafe {
        new!(clCreateCommandQueueWithProperties(context, device, [name.into(), value, 0].as_ptr()))
    };
    let own = platform as isize;
    unsafe {
        expect! {
            CL_INVALID_VALUE: cl!(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 1, output(&mut 0u8), null_mut()));
            CL_INVALID_VALUE: query!(clGetDeviceInfo(device, CL_PLATFORM_NAME));
            CL_INVALID_DEVICE_TYPE: cl!(clGetDeviceIDs(platform, 1 << 20, 0, null_mut(), &mut 0));
            CL_DEVICE_NOT_FOUND: cl!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, null_mut(), &mut 0));
            CL_INVALID_PROPERTY: with(&[CL_CONTEXT_PLATFORM, own, 1, 1, 0]);
            CL_INVALID_PROPERTY: with(&[CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0]);
            CL_INVALID_VALUE: new!(clCreateContext(null(), 1, &device, None, queue));
            CL_INVALID_VALUE: new!(clCreateCommandQueue(context, device, 1 << 20));
            CL_INVALID_VALUE: queue_with(1, 1);
            CL_INVALID_QUEUE_PROPERTIES: queue_with(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
            CL_INVALID_COMMAND_QUEUE: query!(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE));
            CL_INVALID_VALUE: new!(clCreateSampler(context, 0, 0, CL_FILTER_LINEAR));
        }
    }
}

#[test]
fn of_buffers_and_images() {
    let (rig @ Rig { context, queue, .. }, other) = (Rig::open(), Rig::open());
    let (buffer, host, zero) = (rig.buffer(&[0u8; 64]), output(vec![0u8; 4096].leak()), [0usize; 3].as_ptr());
    let image_with = |format, desc| create(&rig, 0, format, &desc, null_mut());
    let [image, narrow] = [RGBA_FLOAT, [CL_RGBA, CL_UNORM_INT8]].map(|format| image_with(format, FLAT.desc()).unwrap());
    let (one, all) = ([1usize; 3].as_ptr(), FLAT.size.as_ptr());
    unsafe {
        let hidden = new!(clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 64, null_mut())).unwrap();
        let map =
            |buffer, flags, size| new!(clEnqueueMapBuffer(queue, buffer, 1, flags, 0, size, 0, null(), null_mut()));
        expect! {
            CL_INVALID_BUFFER_SIZE: new!(clCreateBuffer(context, 0, 0, null_mut()));
            CL_INVALID_BUFFER_SIZE: new!(clCreateBuffer(context, 0, usize::MAX, null_mut()));
            CL_INVALID_VALUE: new!(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, null_mut()));
            CL_INVALID_HOST_PTR: new!(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, null_mut()));
            CL_INVALID_HOST_PTR: new!(clCreateBuffer(context, 0, 4, host));
            CL_INVALID_PROPERTY: new!(clCreateBufferWithProperties(context, [1, 1, 0].as_ptr(), 0, 4, null_mut()));
            CL_INVALID_VALUE: enqueue!(clEnqueueReadBuffer(queue, buffer, 1, 61, 4, host));
            CL_INVALID_VALUE: enqueue!(clEnqueueReadBuffer(queue, buffer, 1, usize::MAX, 4, host));
            CL_INVALID_VALUE: enqueue!(clEnqueueWriteBuffer(queue, buffer, 1, 0, 4, null()));
            CL_INVALID_OPERATION: enqueue!(clEnqueueReadBuffer(queue, hidden, 1, 0, 4, host));
            CL_INVALID_CONTEXT: enqueue!(clEnqueueReadBuffer(other.queue, buffer, 1, 0, 4, host));
            CL_INVALID_MEM_OBJECT: enqueue!(clEnqueueCopyBuffer(queue, image, buffer, 0, 0, 4));
            CL_MEM_COPY_OVERLAP: enqueue!(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 3, 4));
            CL_INVALID_VALUE: enqueue!(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6));
            CL_INVALID_VALUE: enqueue!(clEnqueueFillBuffer(queue, buffer, host, 4, 2, 4));
            CL_INVALID_VALUE: enqueue!(clEnqueueReadBufferRect(queue, buffer, 1, zero, zero, all, 7, 0, 0, 0, host));
            CL_INVALID_VALUE: map(buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 4);
            CL_INVALID_VALUE: map(buffer, CL_MAP_READ, 0);
            CL_INVALID_OPERATION: map(hidden, CL_MAP_WRITE, 4);
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: image_with([CL_BGRA, CL_FLOAT], FLAT.desc());
            CL_IMAGE_FORMAT_NOT_SUPPORTED: image_with([CL_Rx, CL_FLOAT], FLAT.desc());
            CL_INVALID_IMAGE_SIZE: image_with(RGBA_FLOAT, cl_image_desc { image_width: 1 << 40, ..FLAT.desc() });
            CL_INVALID_IMAGE_DESCRIPTOR: image_with(RGBA_FLOAT, cl_image_desc { image_row_pitch: 256, ..FLAT.desc() });
            CL_INVALID_IMAGE_DESCRIPTOR: image_with(RGBA_FLOAT, cl_image_desc { num_samples: 4, ..FLAT.desc() });
            CL_INVALID_IMAGE_SIZE: new!(clCreateImage2D(context, 0, input(&RGBA_FLOAT).cast(), 0, 1, 0, null_mut()));
            CL_INVALID_VALUE: enqueue!(clEnqueueReadImage(queue, image, 1, one, one, 0, 0, host));
            CL_INVALID_VALUE: enqueue!(clEnqueueCopyImageToBuffer(queue, image, buffer, zero, all, 0));
            CL_IMAGE_FORMAT_MISMATCH: enqueue!(clEnqueueCopyImage(queue, image, narrow, zero, zero, one));
            CL_MEM_COPY_OVERLAP: enqueue!(clEnqueueCopyImage(queue, image, image, zero, zero, one));
            CL_INVALID_MEM_OBJECT: query!(clGetImageInfo(buffer, CL_IMAGE_WIDTH));
        }
    }
}

#[test]
fn of_kernels_and_events() {
    let (rig @ Rig { queue, .. }, other) = (Rig::open(), Rig::open());
    let (buffer, foreign) = (rig.buffer(&[0u32; 64]), other.user_event());
    let written = create(&rig, CL_MEM_WRITE_ONLY, RGBA_FLOAT, &FLAT.desc(), null_mut()).unwrap();
    let (bump, kernel) = (
        rig.kernel(BUMP, &[buffer]),
        rig.kernel("kernel void k(int a, local int *b, image2d_t c, sampler_t d) {}", &[]),
    );
    let done = rig.launch(bump, &[1], &[]).unwrap();
    unsafe {
        expect! {
            CL_INVALID_ARG_INDEX: cl!(clSetKernelArg(kernel, 4, 4, input(&0)));
            CL_INVALID_ARG_SIZE: cl!(clSetKernelArg(kernel, 0, 8, input(&0u64)));
            CL_INVALID_ARG_VALUE: cl!(clSetKernelArg(kernel, 0, 4, null()));
            CL_INVALID_ARG_VALUE: cl!(clSetKernelArg(kernel, 1, 4, input(&0)));
            CL_INVALID_ARG_SIZE: cl!(clSetKernelArg(kernel, 1, 0, null()));
            CL_INVALID_ARG_VALUE: cl!(clSetKernelArg(kernel, 2, 8, input(&written)));
            CL_INVALID_MEM_OBJECT: cl!(clSetKernelArg(kernel, 2, 8, input(&buffer)));
            CL_INVALID_SAMPLER: cl!(clSetKernelArg(kernel, 3, 8, input(&buffer)));
            CL_INVALID_WORK_DIMENSION: rig.launch(bump, &[1; 4], &[]);
            CL_INVALID_WORK_GROUP_SIZE: rig.launch(bump, &[64], &[5]);
            CL_INVALID_WORK_GROUP_SIZE: rig.launch(bump, &[1024; 2], &[1024; 2]);
            CL_INVALID_GLOBAL_OFFSET: enqueue!(clEnqueueNDRangeKernel(queue, bump, 1, &usize::MAX, &2, null()));
            CL_INVALID_CONTEXT: other.launch(bump, &[1], &[]);
            CL_INVALID_CONTEXT: enqueue!(clEnqueueTask(queue, bump), foreign);
            CL_INVALID_EVENT_WAIT_LIST: cl!(clEnqueueTask(queue, bump, 1, null(), null_mut()));
            CL_INVALID_EVENT_WAIT_LIST: enqueue!(clEnqueueTask(queue, bump), null_mut());
            CL_INVALID_CONTEXT: cl!(clWaitForEvents(2, [done, foreign].as_ptr()));
            CL_INVALID_EVENT: cl!(clSetUserEventStatus(done, CL_COMPLETE));
            CL_INVALID_VALUE: cl!(clSetUserEventStatus(foreign, CL_RUNNING));
            CL_INVALID_VALUE: cl!(clSetEventCallback(done, CL_COMPLETE, None, null_mut()));
            CL_INVALID_VALUE: cl!(clEnqueueMarker(queue, null_mut()));
        }
    }
}

#[test]
fn of_handles_that_are_wrong_or_released() {
    // Alone, since other tests release enough handles for these to be used again.
    tepui_tests::child::isolated(&[], || unsafe {
        let rig @ Rig { context, queue, device, .. } = Rig::open();
        let (buffer, event, program) = (rig.buffer(&[0u32]), rig.user_event(), rig.source(BUMP));
        let kernel = rig.kernel(BUMP, &[buffer]);
        ok!(clReleaseMemObject(buffer));
        ok!(clReleaseEvent(event));
        ok!(clReleaseProgram(program));
        expect! {
            CL_INVALID_MEM_OBJECT: cl!(clReleaseMemObject(buffer));
            CL_INVALID_MEM_OBJECT: cl!(clRetainMemObject(queue));
            CL_INVALID_MEM_OBJECT: cl!(clSetKernelArg(kernel, 0, 8, input(&0xdead_beef_usize)));
            CL_INVALID_KERNEL_ARGS: rig.launch(kernel, &[1], &[]);
            CL_INVALID_EVENT: cl!(clWaitForEvents(1, &event));
            CL_INVALID_PROGRAM: query!(clGetProgramInfo(program, CL_PROGRAM_SOURCE));
            CL_INVALID_COMMAND_QUEUE: cl!(clFinish(context));
            CL_INVALID_CONTEXT: new!(clCreateUserEvent(device));
            CL_INVALID_DEVICE: new!(clCreateCommandQueue(context, queue, 0));
            // The kernel keeps its program, which can be retained but not released once more.
            CL_SUCCESS: query!(clGetProgramInfo(query!(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM)).unwrap().handle(), CL_PROGRAM_SOURCE));
            CL_INVALID_PROGRAM: cl!(clReleaseProgram(query!(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM)).unwrap().handle()));
        }
    });
}

#[test]
fn of_optional_features_that_the_device_says_it_lacks() {
    let rig @ Rig { context, queue, device, .. } = Rig::open();
    let kernel = rig.kernel(BUMP, &[]);
    unsafe {
        for name in
            [CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_PIPE_SUPPORT, CL_DEVICE_IL_VERSION, CL_DEVICE_MAX_NUM_SUB_GROUPS]
        {
            assert!(query!(clGetDeviceInfo(device, name)).unwrap().0.iter().all(|&byte| byte == 0));
        }
        assert!(cl!(clSVMAlloc(context, 0, 4, 0)).is_null());
        expect! {
            CL_INVALID_OPERATION: cl!(clSetKernelArgSVMPointer(kernel, 0, null()));
            CL_INVALID_OPERATION: new!(clCreatePipe(context, 0, 4, 4, null()));
            CL_INVALID_OPERATION: new!(clCreateProgramWithIL(context, input(&0), 4));
            CL_INVALID_OPERATION: query!(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, null()));
            CL_INVALID_OPERATION: cl!(clSetDefaultDeviceCommandQueue(context, device, queue));
            CL_INVALID_VALUE: cl!(clCreateSubDevices(device, [CL_DEVICE_PARTITION_EQUALLY, 1, 0].as_ptr(), 0, null_mut(), &mut 0));
        }
    }
}
