//! Opens the best adapter, and turns its faults into errors.

use crate::Error;
use std::sync::{Arc, OnceLock, mpsc};
use wgpu::BufferUsages;

/// How many storage buffers the shaders bind.
pub(crate) const STORAGE_BUFFERS: u32 = 14;

/// With these, a triangle is rasterised once and not twice.
const WIDE_ATOMICS: wgpu::Features = wgpu::Features::SHADER_INT64.union(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);

/// An open device.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub name: String,
    /// The most bytes that a shader can see of one buffer.
    pub binding_limit: u64,
    /// The first fault. Whatever was made after it may be invalid, so it is never cleared.
    fault: Arc<OnceLock<String>>,
    submitter: Option<Arc<dyn Submitter>>,
}

/// A buffer's way to main memory.
#[derive(Debug)]
pub(crate) struct Mapping {
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

pub(crate) fn failed(why: impl std::fmt::Display) -> Error {
    Error::Device(why.to_string())
}

/// A device that a window draws with too.
#[derive(Clone, Debug)]
pub struct SharedDevice {
    /// Opened with its adapter's own limits.
    pub device: wgpu::Device,
    /// The device's.
    pub queue: wgpu::Queue,
    /// Submits to the queue.
    pub submitter: Arc<dyn Submitter>,
}

/// Submits commands on a window's own thread: wgpu cannot resize a surface while another thread submits.
pub trait Submitter: std::fmt::Debug + Send + Sync {
    /// Waits until the commands are submitted; `None` if they never will be.
    fn submit(&self, commands: wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex>;
}

impl Gpu {
    pub fn open() -> Result<Self, Error> {
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(Error::NoAdapter);
        }
        let quiet = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(quiet.with_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::NoAdapter)?;
        let name = adapter.get_info().name;
        let (required_features, required_limits) = (adapter.features() & WIDE_ATOMICS, adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        match pollster::block_on(adapter.request_device(&descriptor)) {
            Ok((device, queue)) => Self::on(device, queue, name, None),
            Err(error) => Err(Error::Unsuitable { adapter: name, why: error.to_string() }),
        }
    }

    pub fn share(SharedDevice { device, queue, submitter }: SharedDevice) -> Result<Self, Error> {
        let name = device.adapter_info().name;
        Self::on(device, queue, name, Some(submitter))
    }

    fn on(
        device: wgpu::Device,
        queue: wgpu::Queue,
        name: String,
        submitter: Option<Arc<dyn Submitter>>,
    ) -> Result<Self, Error> {
        let limits = device.limits();
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            let why = format!("it binds fewer than {STORAGE_BUFFERS} storage buffers");
            return Err(Error::Unsuitable { adapter: name, why });
        }
        // Shaders index words with 32 bits, and some drivers count bytes with a sign.
        let binding_limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min((1 << 31) - 256);

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, why| drop(on_loss.set(format!("the device was lost: {why}"))));
        Ok(Self { device, queue, name, binding_limit, fault, submitter })
    }

    pub fn submit(&self, commands: wgpu::CommandBuffer) -> Result<wgpu::SubmissionIndex, Error> {
        let submitted = self.guard(|| match &self.submitter {
            Some(submitter) => submitter.submit(commands),
            None => Some(self.queue.submit([commands])),
        });
        submitted?.ok_or_else(|| Error::Device("the window has closed".into()))
    }

    /// Submits commands that fill a buffer, and asks for that in main memory.
    pub fn submit_to_read(&self, commands: wgpu::CommandBuffer, buffer: &wgpu::Buffer) -> Result<Mapping, Error> {
        let (submission, (sender, mapped)) = (self.submit(commands)?, mpsc::channel());
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Ok(Mapping { submission, mapped })
    }

    /// Until its buffer can be read.
    pub fn wait(&self, mapping: &Mapping) -> Result<(), Error> {
        let wait = wgpu::PollType::Wait { submission_index: Some(mapping.submission.clone()), timeout: None };
        self.guard(|| self.device.poll(wait))?.map_err(failed)?;
        // Another thread may be about to report the mapping.
        mapping.mapped.recv().map_err(failed)?.map_err(failed)
    }

    pub fn has_wide_atomics(&self) -> bool {
        self.device.features().contains(WIDE_ATOMICS)
    }

    /// Whether all has gone well so far.
    pub fn check(&self) -> Result<(), Error> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::Device(fault.clone())))
    }

    pub fn buffer(&self, what: &'static str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer, Error> {
        let bound = usage.contains(BufferUsages::STORAGE);
        let limit = if bound { self.binding_limit } else { self.device.limits().max_buffer_size };
        if size > limit {
            return Err(Error::TooLarge { what, needed: size, limit });
        }
        // Even an empty array has to be bound with space for one element.
        let size = size.max(2048).next_multiple_of(16);
        let descriptor = wgpu::BufferDescriptor { label: Some(what), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.check().map(|()| buffer)
    }

    pub fn storage(&self, what: &'static str, size: u64) -> Result<wgpu::Buffer, Error> {
        self.buffer(what, size, BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC)
    }

    /// A storage buffer that holds `parts`, end to end.
    pub fn upload(&self, what: &'static str, parts: &[&[u8]]) -> Result<wgpu::Buffer, Error> {
        let buffer = self.storage(what, parts.iter().map(|part| part.len() as u64).sum())?;
        let mut offset = 0;
        for part in parts.iter().filter(|part| !part.is_empty()) {
            self.queue.write_buffer(&buffer, offset, part);
            offset += part.len() as u64;
        }
        self.check().map(|()| buffer)
    }

    /// wgpu can panic where the device is lost during a submission or a wait, whatever handlers are set.
    pub fn guard<T>(&self, call: impl FnOnce() -> T) -> Result<T, Error> {
        self.check()?;
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
        let result = result.map_err(|_| Error::Device(self.fault.get_or_init(|| "the device was lost".into()).clone()));
        self.check().and(result)
    }
}
