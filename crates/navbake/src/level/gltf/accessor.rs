//! Typed lists of numbers within buffers: interleaved, quantised or sparse.
//!
//! Elements are decoded one at a time, on demand. Many small primitives may share one long accessor, and each should
//! cost only its own triangles.

use std::collections::HashMap;
use std::rc::Rc;

use super::buffers::Buffers;
use super::container::{little_endian, span};
use super::document::{Document, Sparse, SparseList, Whole, entry};
use super::draco;
use super::fault::{Fault, Problem};
use crate::level::MAX_TRIANGLES;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    Signed(usize),
    Unsigned(usize),
    Float,
}

impl Component {
    fn from_code(Whole(code): Whole) -> Option<Component> {
        match code {
            5120 => Some(Component::Signed(1)),
            5121 => Some(Component::Unsigned(1)),
            5122 => Some(Component::Signed(2)),
            5123 => Some(Component::Unsigned(2)),
            5125 => Some(Component::Unsigned(4)),
            5126 => Some(Component::Float),
            _ => None,
        }
    }

    fn bytes(self) -> usize {
        match self {
            Component::Signed(bytes) | Component::Unsigned(bytes) => bytes,
            Component::Float => size_of::<f32>(),
        }
    }

    /// What stands for 1 in a normalised accessor.
    fn largest(self) -> f64 {
        match self {
            Component::Float => 1.0,
            Component::Signed(_) => f64::from(i32::MAX >> self.spare_bits()),
            Component::Unsigned(_) => f64::from(u32::MAX >> self.spare_bits()),
        }
    }

    fn spare_bits(self) -> u32 {
        u32::BITS - u8::BITS * self.bytes() as u32
    }

    fn decode(self, bytes: &[u8], unit: f64) -> f64 {
        let bits = little_endian(&bytes[..self.bytes()]);
        let value = match self {
            Component::Float => f32::from_bits(bits).into(),
            Component::Signed(_) => f64::from((bits << self.spare_bits()).cast_signed() >> self.spare_bits()),
            Component::Unsigned(_) => f64::from(bits),
        };
        if unit == 1.0 { value } else { (value / unit).max(-1.0) }
    }
}

/// An accessor whose elements, of `N` numbers each, are known to lie within their buffers.
pub(super) struct Elements<'a, const N: usize> {
    pub(super) count: usize,
    component: Component,
    /// What stands for 1. It is the largest integer if they are normalised.
    unit: f64,
    /// The bytes and their stride. Without them, elements are zero.
    dense: Option<(&'a [u8], usize)>,
    sparse: Option<Replacements<'a>>,
}

#[derive(Clone)]
struct Replacements<'a> {
    /// Strictly increasing.
    positions: Rc<[u32]>,
    values: &'a [u8],
}

impl<const N: usize> Elements<'_, N> {
    /// `index` must be below `count`.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        let size = self.component.bytes();
        let replaced = self.sparse.as_ref().and_then(|sparse| {
            sparse.positions.binary_search(&(index as u32)).ok().map(|slot| &sparse.values[slot * N * size..])
        });
        match replaced.or_else(|| self.dense.map(|(bytes, stride)| &bytes[index * stride..])) {
            Some(bytes) => std::array::from_fn(|axis| self.component.decode(&bytes[axis * size..], self.unit)),
            None => [0.0; N],
        }
    }

    pub(super) fn can_index(&self) -> bool {
        matches!(self.component, Component::Unsigned(_)) && self.unit == 1.0
    }
}

pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    /// Kept, so that each sparse accessor is checked once however often it is used.
    replacements: Vec<Option<Replacements<'a>>>,
    sparse_entries: usize,
    draco_sources: HashMap<usize, draco::Source>,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>) -> Accessors<'a> {
        let replacements = vec![None; document.accessors.len()];
        Accessors { document, buffers, replacements, sparse_entries: 0, draco_sources: draco::sources(document) }
    }

    /// `user` gives the JSON path of the reference.
    pub(super) fn open<const N: usize>(
        &mut self,
        index: Whole,
        user: &dyn Fn() -> String,
    ) -> Result<Elements<'a, N>, Fault> {
        let accessor = entry(&self.document.accessors, "accessors", index).map_err(|problem| problem.at(user()))?;
        let here = |problem: Problem| problem.at(format_args!("accessors[{}], used by {}", index.0, user()));
        if !matches!((N, accessor.shape.as_str()), (1, "SCALAR") | (3, "VEC3") | (4, "VEC4") | (16, "MAT4")) {
            return Err(here(Problem::Invalid("its type is wrong for that use")));
        }
        let component = Component::from_code(accessor.component_type)
            .ok_or_else(|| here(Problem::Invalid("its componentType is unknown")))?;
        let unit = if accessor.normalized { component.largest() } else { 1.0 };
        if let Some(&source) = self.draco_sources.get(&index.0).filter(|_| accessor.buffer_view.is_none()) {
            // The count is Draco's, since some exporters write the one from before they compressed.
            let bytes = self.buffers.draco(index.0, source, N)?;
            let component = if source.attribute.is_some() { Component::Float } else { Component::Unsigned(4) };
            let stride = N * component.bytes();
            return Ok(Elements {
                count: bytes.len() / stride,
                component,
                unit,
                dense: Some((bytes, stride)),
                sparse: None,
            });
        }
        let (Whole(count), size) = (accessor.count, N * component.bytes());
        let dense = match accessor.buffer_view {
            Some(view) => {
                let (bytes, stride) = self.buffers.view(view, index.0)?;
                Some(strided(bytes, accessor.byte_offset.0, stride, size, count).map_err(here)?)
            }
            None => None,
        };
        if let (Some(sparse), None) = (&accessor.sparse, &self.replacements[index.0]) {
            self.replacements[index.0] = Some(self.open_sparse(sparse, index.0, size, count)?);
        }
        Ok(Elements { count, component, unit, dense, sparse: self.replacements[index.0].clone() })
    }

    fn open_sparse(
        &mut self,
        sparse: &Sparse,
        index: usize,
        size: usize,
        count: usize,
    ) -> Result<Replacements<'a>, Fault> {
        let here = |problem: Problem| problem.at(format_args!("accessors[{index}].sparse"));
        self.sparse_entries = self.sparse_entries.saturating_add(sparse.count.0);
        if self.sparse_entries > MAX_TRIANGLES {
            return Err(here(Problem::TooSparse));
        }
        let Some(Component::Unsigned(width)) = Component::from_code(sparse.indices.component_type) else {
            return Err(here(Problem::Invalid("its indices are not unsigned integers")));
        };
        let buffers = self.buffers;
        let packed = |list: &SparseList, size: usize| {
            span(buffers.view(list.buffer_view, index)?.0, list.byte_offset.0, sparse.count.0 * size).map_err(here)
        };
        let positions: Rc<[u32]> = packed(&sparse.indices, width)?.chunks_exact(width).map(little_endian).collect();
        if !positions.is_sorted_by(|a, b| a < b) || positions.last().is_some_and(|&last| last as usize >= count) {
            return Err(here(Problem::Invalid("its indices must increase, and stay below the accessor's count")));
        }
        Ok(Replacements { positions, values: packed(&sparse.values, size)? })
    }
}

/// The bytes and the true stride of `count` elements of `size` bytes.
fn strided(bytes: &[u8], offset: usize, stride: usize, size: usize, count: usize) -> Result<(&[u8], usize), Problem> {
    let stride = if stride == 0 { size } else { stride };
    if stride < size {
        return Err(Problem::Invalid("its view's byteStride is less than one element"));
    }
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    Ok((span(bytes, offset, length)?, stride))
}
