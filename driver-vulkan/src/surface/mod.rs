//! Windows. A frame is drawn in an ordinary texture, which outlasts swaps, and is then copied to a swapchain's image,
//! or else read back.

mod native;
mod swapchain;

use std::any::Any;
use std::sync::Arc;

use ash::{khr, vk};
use native::Native;
use swapchain::Swapchain;
use tepui_pipe::{
    self as pipe, Blit, DeviceRef, Format, PresentError, Presentation, ReadBack, Settings, TextureDesc, TextureRef,
};

use crate::device::Shared;
use crate::gpu::Gpu;
use crate::retire::is_retired;
use crate::{image, pipe_error};

type Result<T> = std::result::Result<T, PresentError>;

fn present_error(result: vk::Result) -> PresentError {
    match result {
        vk::Result::ERROR_DEVICE_LOST
        | vk::Result::ERROR_OUT_OF_HOST_MEMORY
        | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => pipe_error(result).into(),
        _ => PresentError::Window(format!("Vulkan gave {result:?}")),
    }
}

/// A software device has the frame in host memory already, and copying it from there is faster.
pub fn wants_swapchains(gpu: &Gpu, settings: &Settings) -> bool {
    let is_software = gpu.adapter.properties.device_type == vk::PhysicalDeviceType::CPU;
    let is_wanted = settings.vulkan_presentation.map_or(!is_software, |choice| choice == Presentation::Swapchain);
    is_wanted && gpu.adapter.has(khr::swapchain::NAME)
}

pub fn create(shared: Arc<Shared>, device: DeviceRef, desc: &TextureDesc) -> pipe::Result<Box<dyn pipe::Surface>> {
    let images = ReadBack::new(device, desc)?;
    Ok(if shared.has_swapchains { Box::new(Surface { shared, images }) } else { Box::new(images) })
}

struct Surface {
    shared: Arc<Shared>,
    images: ReadBack<dyn pipe::Device>,
}

impl pipe::Surface for Surface {
    fn acquire(&mut self) -> TextureRef {
        self.images.acquire()
    }

    fn present(&mut self, context: &mut dyn pipe::Context, window: &mut dyn pipe::Window) -> Result<()> {
        if is_retired() || Presenter::of(&self.shared, window).is_none() {
            return self.images.present(context, window);
        }
        let picture = self.images.resolve(context)?;
        window.announce([picture.desc().width, picture.desc().height])?;
        let (presenter, interval) = Presenter::of(&self.shared, window).expect("it was just there");
        presenter.show(&self.shared, context, picture, interval)
    }

    fn resize(&mut self, size: [u32; 2]) -> pipe::Result<()> {
        self.images.resize(size)
    }
}

/// The front and the back buffer of a window share it, whatever their size.
struct Presenter {
    /// `None` if the device cannot present to the window.
    native: Option<Arc<Native>>,
    swapchain: Option<Swapchain>,
    last_frame: Option<TextureRef>,
}

impl Presenter {
    /// With the swap interval. `None` if frames must be read back.
    fn of<'w>(shared: &Shared, window: &'w mut dyn pipe::Window) -> Option<(&'w mut Self, u32)> {
        let direct = window.direct()?;
        let presenter = direct.presenter.get_or_insert_with(|| {
            let native = Native::new(shared.gpu, direct.native, direct.is_translucent).map(Arc::new);
            Box::new(Self { native, swapchain: None, last_frame: None })
        });
        let presenter: &mut Self = (&mut **presenter as &mut dyn Any).downcast_mut()?;
        presenter.native.is_some().then_some((presenter, direct.interval))
    }

    fn show(
        &mut self,
        shared: &Arc<Shared>,
        context: &mut dyn pipe::Context,
        picture: &TextureRef,
        interval: u32,
    ) -> Result<()> {
        let desc = TextureDesc { format: Format::Bgra8Unorm, ..*picture.desc() };
        let frame = match &mut self.last_frame {
            Some(frame) if *frame.desc() == desc => frame,
            other => other.insert(image::create(shared, &desc)?),
        };
        context.blit(&Blit { ignores_srgb: true, ..Blit::unscaled(picture, frame) })?;
        context.flush();
        let (native, wish) = (self.native.as_ref().expect("it can present"), ([desc.width, desc.height], interval > 0));
        // Each is shown for one refresh. A window that keeps changing its size goes without.
        let (mut showings, mut attempts) = (interval.max(1), 3);
        while showings > 0 && attempts > 0 {
            if self.swapchain.as_ref().is_none_or(|swapchain| swapchain.wish != wish) {
                // A window has one at a time.
                self.swapchain = None;
                self.swapchain = Swapchain::new(shared, native, wish)?;
            }
            let Some(swapchain) = &mut self.swapchain else { break };
            if swapchain.show(frame)? {
                showings -= 1;
            } else {
                (self.swapchain, attempts) = (None, attempts - 1);
            }
        }
        Ok(())
    }
}

impl pipe::Presenter for Presenter {
    fn last_frame(&self) -> Option<TextureRef> {
        self.last_frame.clone()
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        if is_retired() {
            std::mem::forget((self.swapchain.take(), self.native.take(), self.last_frame.take()));
        }
    }
}
