//! The zip container of `.xlsx` and `.docx` files.

use std::io::Cursor;

use zip::ZipArchive;

use crate::DocumentError;

pub const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// Opens an archive, unless it would unpack to more than the limit.
pub fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, DocumentError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        let limit = MAX_UNPACKED_BYTES >> 20;
        return Err(DocumentError(format!("it unpacks to over the limit of {limit} MiB")));
    }
    Ok(archive)
}
