//! A swapchain, and the copy of a frame to its next image.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::{khr, vk};
use tepui_pipe::{Fence, TextureRef};

use super::native::Native;
use super::{Result, present_error};
use crate::batch::{Batch, Use};
use crate::device::Shared;
use crate::image::{Texture, change_layout};
use crate::queue::Submission;

/// How many frames the host may be ahead of the device.
const FRAMES_IN_FLIGHT: usize = 2;

pub struct Swapchain {
    shared: Arc<Shared>,
    functions: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    /// The size of its frames, and whether they wait for a refresh.
    pub wish: ([u32; 2], bool),
    extent: vk::Extent2D,
    /// Each with the semaphore that says that it is ready to be shown.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Semaphores for acquiring, each with the last submission to wait for it. The oldest is first.
    acquirers: VecDeque<(vk::Semaphore, Arc<Submission>)>,
    _native: Arc<Native>,
}

impl Swapchain {
    /// `None` while the window has no pixels, or is changing.
    pub fn new(shared: &Arc<Shared>, native: &Arc<Native>, wish: ([u32; 2], bool)) -> Result<Option<Self>> {
        let (gpu, plan) = (shared.gpu, native.plan(wish.0, wish.1).map_err(present_error)?);
        if plan.image_extent.width == 0 || plan.image_extent.height == 0 {
            return Ok(None);
        }
        let functions = khr::swapchain::Device::new(&gpu.loader.instance, &gpu.device);
        // SAFETY: the plan has only what the surface allows, and the surface has no other swapchain.
        let handle = match unsafe { functions.create_swapchain(&plan, None) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
            handle => handle.map_err(present_error)?,
        };
        let (images, acquirers, extent) = (Vec::new(), VecDeque::new(), plan.image_extent);
        let mut swapchain = Self {
            shared: shared.clone(),
            functions,
            handle,
            wish,
            extent,
            images,
            acquirers,
            _native: native.clone(),
        };
        // SAFETY: a binary semaphore has no parameters.
        let semaphore = || unsafe { gpu.device.create_semaphore(&Default::default(), None) }.map_err(present_error);
        // SAFETY: the swapchain is alive.
        for image in unsafe { swapchain.functions.get_swapchain_images(handle) }.map_err(present_error)? {
            swapchain.images.push((image, semaphore()?));
        }
        for _ in 0..FRAMES_IN_FLIGHT {
            swapchain.acquirers.push_back((semaphore()?, Submission::empty(gpu)));
        }
        Ok(Some(swapchain))
    }

    /// False if it no longer suits its window. The commands that draw `frame` have been submitted.
    pub fn show(&mut self, frame: &TextureRef) -> Result<bool> {
        let (queue, acquired) = (&self.shared.queue, self.acquirers[0].0);
        self.acquirers[0].1.wait(None);
        let mut batch = queue.begin()?;
        // SAFETY: no other image is acquired, and nothing waits for the semaphore any more.
        let index =
            match unsafe { self.functions.acquire_next_image(self.handle, u64::MAX, acquired, vk::Fence::null()) } {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(false),
                result => result.map_err(present_error)?.0,
            };
        let ((image, ready), submission) = (self.images[index as usize], Submission::new(self.shared.gpu));
        self.copy(&mut batch, frame, image);
        batch.barrier();
        batch.waits.push(acquired);
        batch.signals.push(ready);
        self.acquirers[0].1 = submission.clone();
        self.acquirers.rotate_left(1);
        queue.submit(batch, &submission)?;

        let (waits, swapchains, indices) = ([ready], [self.handle], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image is acquired, and its semaphore's signal has been submitted.
        match queue.with_handle(|queue| unsafe { self.functions.queue_present(queue, &info) }) {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            result => result.map(|_| true).map_err(present_error),
        }
    }

    /// Upside down, since a window's first row is its top. If the sizes differ, the top left corners meet.
    fn copy(&self, batch: &mut Batch, frame: &TextureRef, image: vk::Image) {
        use vk::ImageLayout as Layout;
        let (gpu, desc, source, color) =
            (self.shared.gpu, frame.desc(), &Texture::of(frame).storage, vk::ImageAspectFlags::COLOR);
        let (x, rows, top) =
            (desc.width.min(self.extent.width) as i32, desc.height.min(self.extent.height) as i32, desc.height as i32);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
        let region = vk::ImageBlit {
            src_subresource: layers,
            src_offsets: [vk::Offset3D { x: 0, y: top, z: 0 }, vk::Offset3D { x, y: top - rows, z: 1 }],
            dst_subresource: layers,
            dst_offsets: [vk::Offset3D::default(), vk::Offset3D { x, y: rows, z: 1 }],
        };
        batch.hold(source, Use::Read);
        change_layout(gpu, batch, image, color, [Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL]);
        // SAFETY: every device blits between those formats, and the region lies in both images.
        unsafe {
            gpu.device.cmd_blit_image(
                batch.commands,
                source.handle,
                Layout::GENERAL,
                image,
                Layout::TRANSFER_DST_OPTIMAL,
                &[region],
                vk::Filter::NEAREST,
            )
        };
        change_layout(gpu, batch, image, color, [Layout::TRANSFER_DST_OPTIMAL, Layout::PRESENT_SRC_KHR]);
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let device = &self.shared.gpu.device;
        let semaphores =
            self.images.iter().map(|image| image.1).chain(self.acquirers.iter().map(|acquirer| acquirer.0));
        // SAFETY: once the queue is idle or the device is lost, nothing uses them.
        unsafe {
            let _ = self.shared.queue.with_handle(|queue| device.queue_wait_idle(queue));
            self.functions.destroy_swapchain(self.handle, None);
            semaphores.for_each(|semaphore| device.destroy_semaphore(semaphore, None));
        }
    }
}
