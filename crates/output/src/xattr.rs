//! The extended attribute that holds a file's record, on the systems that have them.

pub use system::{get, set};

#[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple"))]
mod system {
    use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};
    use std::fs::File;

    const NAME: &str = "user.inkband";

    pub fn get(file: &File) -> Option<Vec<u8>> {
        let mut value = [0u8; 256];
        let length = fgetxattr(file, NAME, &mut value[..]).ok()?;
        value.get(..length).map(<[u8]>::to_vec)
    }

    /// Not every disk keeps attributes, so a failure is passed over.
    pub fn set(file: &File, value: &[u8]) {
        let _ = fsetxattr(file, NAME, value, XattrFlags::empty());
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple")))]
mod system {
    use std::fs::File;

    pub fn get(_: &File) -> Option<Vec<u8>> {
        None
    }

    pub fn set(_: &File, _: &[u8]) {}
}
