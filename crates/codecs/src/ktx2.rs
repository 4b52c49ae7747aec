//! KTX2 that holds Basis Universal.

use crate::{Header, ImageCodec};
use basisu::{DecodeFlags, TargetFormat, Transcoder};

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

fn header(bytes: &[u8]) -> Result<Header, String> {
    Ok(Header { size: Transcoder::new(bytes).map_err(fault)?.base_dimensions().into(), has_alpha: true })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let transcode = || Transcoder::new(bytes)?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    transcode().map_err(fault)
}

fn fault(error: basisu::Error) -> String {
    format!("it is damaged, or KTX2 other than Basis Universal ({error:?})")
}
