//! Operations whose failure we rule out, each in one place.

#![cfg(not(target_family = "wasm"))]

use std::io;

/// What `write` writes.
pub(crate) fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Vec<u8> {
    let mut text = Vec::new();
    append(&mut text, write);
    text
}

pub(crate) fn append(text: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) {
    write(text).expect("writing to memory does not fail");
}

/// Locks `mutex` even after another thread's panic, which is reported when that thread is joined.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
