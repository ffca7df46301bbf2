//! A native window as a Vulkan surface, and the swapchains that it allows.

use std::ptr::with_exposed_provenance_mut as pointer;

use ash::prelude::VkResult;
use ash::{khr, vk};
use tepui_pipe::NativeWindow;

use crate::gpu::Gpu;

pub struct Native {
    gpu: &'static Gpu,
    functions: khr::surface::Instance,
    handle: vk::SurfaceKHR,
    is_translucent: bool,
}

impl Native {
    /// `None` if the device cannot present to it. The window outlives the result.
    pub fn new(gpu: &'static Gpu, window: NativeWindow, is_translucent: bool) -> Option<Self> {
        let (entry, instance, has) =
            (&gpu.loader.entry, &gpu.loader.instance, |name| gpu.loader.surfaces.contains(&name));
        // SAFETY: the extension is enabled, and `pipe` vouches for the window.
        let handle = unsafe {
            match window {
                NativeWindow::Xcb { connection, window } if has(khr::xcb_surface::NAME) => {
                    let info = vk::XcbSurfaceCreateInfoKHR::default().connection(pointer(connection)).window(window);
                    khr::xcb_surface::Instance::new(entry, instance).create_xcb_surface(&info, None)
                }
                NativeWindow::Wayland { display, surface } if has(khr::wayland_surface::NAME) => {
                    let info =
                        vk::WaylandSurfaceCreateInfoKHR::default().display(pointer(display)).surface(pointer(surface));
                    khr::wayland_surface::Instance::new(entry, instance).create_wayland_surface(&info, None)
                }
                _ => return None,
            }
        };
        let native =
            Self { gpu, functions: khr::surface::Instance::new(entry, instance), handle: handle.ok()?, is_translucent };
        // SAFETY: the surface is of this instance.
        let is_reached = unsafe {
            native.functions.get_physical_device_surface_support(
                gpu.adapter.handle,
                gpu.adapter.queue_family?,
                native.handle,
            )
        };
        (is_reached == Ok(true) && native.plan([1; 2], true).is_ok()).then_some(native)
    }

    /// For frames of that size, or as near as the window allows.
    pub fn plan(&self, [width, height]: [u32; 2], waits: bool) -> VkResult<vk::SwapchainCreateInfoKHR<'static>> {
        use vk::{CompositeAlphaFlagsKHR as Alpha, PresentModeKHR as Mode};
        let (functions, device) = (&self.functions, self.gpu.adapter.handle);
        // SAFETY: the device can present to the surface.
        let (caps, formats, modes) = unsafe {
            (
                functions.get_physical_device_surface_capabilities(device, self.handle)?,
                functions.get_physical_device_surface_formats(device, self.handle)?,
                functions.get_physical_device_surface_present_modes(device, self.handle)?,
            )
        };
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let format = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM]
            .into_iter()
            .find(|&format| formats.contains(&vk::SurfaceFormatKHR { format, color_space }));
        let alphas = [if self.is_translucent { Alpha::PRE_MULTIPLIED } else { Alpha::OPAQUE }, Alpha::INHERIT];
        let alpha = alphas.into_iter().find(|&alpha| caps.supported_composite_alpha.contains(alpha));
        let (usage, upright) = (vk::ImageUsageFlags::TRANSFER_DST, vk::SurfaceTransformFlagsKHR::IDENTITY);
        let takes_blits = caps.supported_usage_flags.contains(usage) && caps.supported_transforms.contains(upright);
        let (format, alpha) =
            format.zip(alpha).filter(|_| takes_blits).ok_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED)?;
        let mode = [Mode::IMMEDIATE, Mode::MAILBOX].into_iter().find(|mode| !waits && modes.contains(mode));
        let (least, most) = (caps.min_image_extent, caps.max_image_extent);
        let most_images = if caps.max_image_count == 0 { u32::MAX } else { caps.max_image_count };
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(self.handle)
            .min_image_count(caps.min_image_count.max(3).min(most_images))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(vk::Extent2D {
                width: width.max(least.width).min(most.width),
                height: height.max(least.height).min(most.height),
            })
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(upright)
            .composite_alpha(alpha)
            .present_mode(mode.unwrap_or(Mode::FIFO))
            .clipped(true))
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: each swapchain holds its surface.
        unsafe { self.functions.destroy_surface(self.handle, None) };
    }
}
