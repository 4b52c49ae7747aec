//! From a buffer view or a URI to bytes.

use super::GltfReader;
use super::schema::{Int, Lenient, item};
use crate::error::{Fault, damaged};
use crate::import::Bytes;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

impl GltfReader<'_, '_> {
    /// A view's bytes, unpacked, and its stride, which is 0 where elements follow one another.
    pub(super) fn view(&mut self, index: Int) -> Result<(Bytes, usize), Fault> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let Int(stride) = view.byte_stride;
        let packed = ["EXT_meshopt_compression", "KHR_meshopt_compression"].map(|name| &view.extensions[name]);
        let Some(packed) = packed.into_iter().find(|packed| packed.is_object()) else {
            return Ok((self.span(view.buffer, view.byte_offset, view.byte_length)?, stride));
        };
        if let Some(unpacked) = self.unpacked_views.get(&index.0) {
            return Ok((unpacked.clone(), stride));
        }
        let [buffer, offset, length, Int(count), Int(size)] =
            ["buffer", "byteOffset", "byteLength", "count", "byteStride"]
                .map(|key| packed[key].int().unwrap_or_default());
        let bytes = self.span(buffer, offset, length)?;
        self.import.unpack(count, size)?;
        let unpacked = super::meshopt::unpack(&bytes, packed["mode"].text(), packed["filter"].text(), count, size);
        let unpacked = Bytes::from(unpacked.ok_or_else(|| damaged(format!("buffer view {} is not meshopt", index.0)))?);
        self.unpacked_views.insert(index.0, unpacked.clone());
        Ok((unpacked, stride))
    }

    fn span(&mut self, index: Int, Int(offset): Int, Int(length): Int) -> Result<Bytes, Fault> {
        let buffer = self.buffer(index)?;
        buffer.slice(offset, length).ok_or_else(|| {
            let (end, held) = (offset.saturating_add(length), buffer.len());
            damaged(format!("buffer {} is cut short: it has {held} bytes, and {end} are needed", index.0))
        })
    }

    pub(super) fn buffer(&mut self, index: Int) -> Result<Bytes, Fault> {
        if let Some(bytes) = self.buffers.get(&index.0) {
            return Ok(bytes.clone());
        }
        let bytes = match item(&self.document.buffers, "buffer", index)?.uri.as_deref() {
            None => self.binary.clone().ok_or_else(|| damaged(format!("buffer {} has no data", index.0)))?,
            Some(uri) if uri.starts_with("data:") => data(uri)?,
            Some(uri) => {
                let folder = self.import.folder();
                let (_, bytes) = spelled_either_way(uri, |reference| self.import.file("buffer", folder, reference))?;
                if bytes.starts_with(inkband_codecs::LFS_POINTER) {
                    let advice = format!("the buffer \"{uri}\" is a Git LFS pointer; run `git lfs pull`");
                    return Err(Fault::Unsupported(advice));
                }
                bytes
            }
        };
        self.buffers.insert(index.0, bytes.clone());
        Ok(bytes)
    }
}

/// The bytes in a `data:` URI.
pub(super) fn data(uri: &str) -> Result<Bytes, Fault> {
    let (_, payload) = uri.split_once(";base64,").ok_or_else(|| damaged("a data URI is not base64"))?;
    let bytes = STANDARD_NO_PAD.decode(payload.trim_end_matches('='));
    bytes.map(Bytes::from).map_err(|error| damaged(format!("a data URI is not base64: {error}")))
}

/// Opens a URI's file. Many exporters do not escape names, so a `%` may also be just that.
pub(super) fn spelled_either_way<T>(uri: &str, mut open: impl FnMut(&str) -> Result<T, Fault>) -> Result<T, Fault> {
    match open(&percent_decode_str(uri).decode_utf8_lossy()) {
        Err(fault @ Fault::Unreadable(_)) if uri.contains('%') => open(uri).map_err(|_| fault),
        opened => opened,
    }
}
