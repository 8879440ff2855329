//! Indexing that has one place to panic. Each use of `[]` adds its own to a game, at about 70 bytes.

use core::slice::SliceIndex;

/// What cannot be missing: a row that opening the map has checked, or an item that the caller put there itself.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn trusted<T>(item: Option<T>) -> T {
    #[cold]
    #[inline(never)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn missing() -> ! {
        panic!("an index is out of range")
    }
    match item {
        Some(item) => item,
        None => missing(),
    }
}

/// `list.item(index)` is `&list[index]`.
pub(crate) trait Items<T> {
    fn item<I: SliceIndex<[T]>>(&self, index: I) -> &I::Output;
    fn item_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> &mut I::Output;
}

impl<T> Items<T> for [T] {
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn item<I: SliceIndex<[T]>>(&self, index: I) -> &I::Output {
        trusted(self.get(index))
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn item_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> &mut I::Output {
        trusted(self.get_mut(index))
    }
}
