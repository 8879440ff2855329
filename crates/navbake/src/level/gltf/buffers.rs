//! The bytes behind buffer views. A buffer is loaded on first use, so one that holds no geometry is never opened.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::container::span;
use super::document::{Document, Whole, entry};
use super::draco;
use super::fault::{Fault, Problem};
use crate::level::MAX_TRIANGLES;
use crate::level::import::MAX_FILE_BYTES;

/// Enough of a refused URI to recognise it by.
const QUOTED_CHARACTERS: usize = 100;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
    /// By view: the bytes of one that was compressed with meshopt, and the mesh of one that was with Draco.
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    draco_meshes: Vec<OnceCell<Box<draco_core::Mesh>>>,
    /// By accessor.
    from_draco: Vec<OnceCell<Vec<u8>>>,
    files: RefCell<BTreeSet<PathBuf>>,
    /// All that has been read or decoded.
    byte_count: Cell<u64>,
    draco_triangles: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Buffers<'a> {
        Buffers {
            document,
            binary_chunk,
            folder,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            decoded_views: vec![OnceCell::new(); document.buffer_views.len()],
            draco_meshes: vec![OnceCell::new(); document.buffer_views.len()],
            from_draco: vec![OnceCell::new(); document.accessors.len()],
            files: RefCell::default(),
            byte_count: Cell::new(0),
            draco_triangles: Cell::new(0),
        }
    }

    /// The files that have been read.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.files.borrow().iter().cloned().collect()
    }

    /// The bytes and the stride of a view, which the accessor numbered `user` refers to.
    pub(super) fn view(&self, index: Whole, user: usize) -> Result<(&[u8], usize), Fault> {
        let view = entry(&self.document.buffer_views, "bufferViews", index)
            .map_err(|problem| problem.at(format_args!("accessors[{user}]")))?;
        let here = |problem: Problem| problem.at(format_args!("bufferViews[{}]", index.0));
        let part_of = |buffer: Whole, Whole(offset), Whole(length)| {
            let uri = entry(&self.document.buffers, "buffers", buffer).map_err(here)?.uri.as_deref();
            let Whole(buffer) = buffer;
            let bytes =
                self.buffer(buffer, uri).map_err(|problem| problem.at(format_args!("buffers[{buffer}].uri")))?;
            span(bytes, offset, length)
                .map_err(|problem| problem.at(format_args!("bufferViews[{}], in buffers[{buffer}]", index.0)))
        };
        let bytes = match view.meshopt() {
            None => part_of(view.buffer, view.byte_offset, view.byte_length)?,
            Some(compressed) => cached(&self.decoded_views[index.0], || {
                let bytes = part_of(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
                self.count(compressed.decoded_length() as u64).and_then(|()| compressed.decode(bytes)).map_err(here)
            })?,
        };
        Ok((bytes, view.byte_stride.0))
    }

    /// The data of an accessor that has some `numbers` in each element, as [`draco::bytes_of`] gives it.
    pub(super) fn draco(&self, accessor: usize, source: draco::Source, numbers: usize) -> Result<&[u8], Fault> {
        let (bytes, _) = self.view(source.view, accessor)?;
        let here = |problem: Problem| problem.at(format_args!("bufferViews[{}]", source.view.0));
        let mesh = cached(&self.draco_meshes[source.view.0], || {
            let mesh = draco::decode(bytes, MAX_TRIANGLES - self.draco_triangles.get()).map_err(here)?;
            self.draco_triangles.set(MAX_TRIANGLES.min(self.draco_triangles.get() + mesh.num_faces()));
            Ok(Box::new(mesh))
        })?;
        let bytes = cached(&self.from_draco[accessor], || {
            let bytes = draco::bytes_of(mesh, source.attribute, numbers).map_err(here)?;
            self.count(bytes.len() as u64).map(|()| bytes).map_err(here)
        });
        bytes.map(Vec::as_slice)
    }

    fn count(&self, bytes: u64) -> Result<(), Problem> {
        self.byte_count.set(self.byte_count.get().saturating_add(bytes));
        if self.byte_count.get() > MAX_FILE_BYTES { Err(Problem::BuffersTooLarge) } else { Ok(()) }
    }

    fn buffer(&self, index: usize, uri: Option<&str>) -> Result<&[u8], Problem> {
        let Some(uri) = uri else {
            return self.binary_chunk.filter(|_| index == 0).ok_or(Problem::Invalid("the buffer has no data"));
        };
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes = match uri.split_once(':') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => decode_data(rest)?,
            _ => self.read_file(self.locate(uri)?)?,
        };
        Ok(self.loaded[index].get_or_init(|| bytes))
    }

    fn locate(&self, uri: &str) -> Result<PathBuf, Problem> {
        let decoded = String::from_utf8_lossy(&unescape(uri)).replace('\\', "/");
        // A colon marks a scheme or a Windows drive. The check follows the decoding, which could have hidden either.
        if decoded.is_empty() || decoded.starts_with('/') || decoded.contains([':', '\0']) {
            return Err(Problem::ForeignUri(uri.chars().take(QUOTED_CHARACTERS).collect()));
        }
        // Some exporters write a name with a percent sign in it as it is.
        let (proper, literal) = (self.folder.join(decoded), self.folder.join(uri));
        Ok(if !proper.exists() && literal.exists() { literal } else { proper })
    }

    fn read_file(&self, file: PathBuf) -> Result<Vec<u8>, Problem> {
        let unreadable = |error| Problem::Unreadable { file: file.clone(), error };
        let metadata = fs::metadata(&file).map_err(unreadable)?;
        // Reading a pipe or a device might never end, and those that pass for files state no length.
        if !metadata.is_file() || metadata.len() == 0 {
            return Err(unreadable(io::Error::other("it is empty, or not a regular file")));
        }
        self.count(metadata.len())?;
        let bytes = fs::read(&file).map_err(unreadable)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Problem::LfsPointer(file));
        }
        self.files.borrow_mut().insert(file);
        Ok(bytes)
    }
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Fault>) -> Result<&T, Fault> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// Decodes what follows `data:` in a URI.
fn decode_data(uri: &str) -> Result<Vec<u8>, Problem> {
    let (media_type, data) = uri.split_once(',').ok_or(Problem::Invalid("the data URI has no comma"))?;
    let mut data = unescape(data);
    if !media_type.ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    while data.pop_if(|byte| *byte == b'=').is_some() {}
    STANDARD_NO_PAD.decode(data).map_err(|_| Problem::Invalid("the data URI is not valid base64"))
}

/// Turns each `%` with two hexadecimal digits into its byte.
fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'%'));
        bytes.extend_from_slice(&piece.as_bytes()[if escaped.is_some() { 2 } else { 0 }..]);
    }
    bytes
}
