//! Buffer views that are compressed with `EXT_meshopt_compression`, or its later form `KHR_meshopt_compression`.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::document::Whole;
use super::fault::Problem;

/// No mode packs more than this many bytes into one. It keeps a few bytes from claiming gigabytes.
const BEST_RATIO: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub(super) buffer: Whole,
    #[serde(default)]
    pub(super) byte_offset: Whole,
    pub(super) byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub(super) fn decoded_length(&self) -> usize {
        self.count.0.saturating_mul(self.byte_stride.0)
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, Problem> {
        let Whole(count) = self.count;
        let Whole(stride) = self.byte_stride;
        if self.decoded_length() / BEST_RATIO > bytes.len() {
            return Err(Problem::Invalid("its meshopt data is too short for its count"));
        }
        let is_index = stride == 2 || stride == 4;
        let indices = |decode: fn(&mut [u32], &[u8]) -> Result<(), indexcodec::DecodeError>| {
            let mut indices = vec![0; count];
            decode(&mut indices, bytes).map_err(undecodable)?;
            Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
        };
        match self.mode.as_str() {
            "TRIANGLES" if is_index && count.is_multiple_of(3) => indices(indexcodec::decode_index_buffer),
            "INDICES" if is_index => indices(indexcodec::decode_index_sequence),
            "ATTRIBUTES" if (4..=256).contains(&stride) && stride.is_multiple_of(4) => {
                let mut decoded = vec![0; self.decoded_length()];
                vertexcodec::decode_vertex_buffer(&mut decoded, count, stride, bytes).map_err(undecodable)?;
                self.unfiltered(decoded)
            }
            _ => Err(Problem::Invalid("its meshopt mode is unknown, or does not suit its stride or count")),
        }
    }

    /// The filters that are left out are for normals and colours, which place no triangles.
    fn unfiltered(&self, bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
        match self.filter.as_deref() {
            None | Some("NONE") => Ok(bytes),
            Some("EXPONENTIAL") => {
                let mut words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
                vertexfilter::decode_filter_exp(&mut words);
                Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
            }
            Some("QUATERNION") if self.byte_stride.0 == 8 => {
                let mut parts = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
                vertexfilter::decode_filter_quat(&mut parts);
                Ok(parts.into_iter().flat_map(i16::to_le_bytes).collect())
            }
            Some(_) => Err(Problem::Invalid("its meshopt filter does not suit that use")),
        }
    }
}

fn undecodable(error: impl std::fmt::Debug) -> Problem {
    Problem::Undecodable("meshopt", format!("{error:?}"))
}
