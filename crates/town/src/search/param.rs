//! A tuned number that the arena can change without a new build.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Param<T> {
    /// The bits of an `f64`.
    value: AtomicU64,
    kind: PhantomData<T>,
}

/// A [`Param`] of any type.
pub trait Tunable: Sync {
    fn set(&self, value: f64);
}

impl<T> Param<T> {
    pub const fn new(value: f64) -> Self {
        Self { value: AtomicU64::new(value.to_bits()), kind: PhantomData }
    }
}

impl<T: Sync> Tunable for Param<T> {
    fn set(&self, value: f64) {
        self.value.store(value.to_bits(), Ordering::Relaxed);
    }
}

macro_rules! readable_as {
    ($($kind:ty),*) => {$(
        impl Param<$kind> {
            #[inline(always)]
            pub fn get(&self) -> $kind {
                f64::from_bits(self.value.load(Ordering::Relaxed)) as $kind
            }
        }
    )*};
}
readable_as!(f64, u8, u16, u32, u64, usize);

/// Declares a module of [`Param`]s for each group, and `ALL`, which lists them as `group.NAME`.
macro_rules! params {
    ($($group:ident { $($(#[$doc:meta])* $name:ident: $kind:ty = $value:literal;)* })*) => {
        $(pub(crate) mod $group {
            use crate::search::param::Param;
            $($(#[$doc])* pub static $name: Param<$kind> = Param::new($value as f64);)*
        })*

        pub static ALL: &[(&str, &dyn crate::search::param::Tunable)] =
            &[$($((concat!(stringify!($group), ".", stringify!($name)), &$group::$name),)*)*];
    };
}
pub(super) use params;
