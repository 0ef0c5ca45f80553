//! Tuned numbers. Each is a constant, unless the `tune` feature lets the arena change it without a new build.

use std::marker::PhantomData;
#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Param<T> {
    /// The bits of an `f64`.
    #[cfg(feature = "tune")]
    bits: AtomicU64,
    #[cfg(not(feature = "tune"))]
    value: f64,
    kind: PhantomData<T>,
}

/// A [`Param`] of any type.
pub trait Tunable: Sync {
    #[cfg(feature = "tune")]
    fn set(&self, value: f64);
}

impl<T: Sync> Tunable for Param<T> {
    #[cfg(feature = "tune")]
    fn set(&self, value: f64) {
        self.bits.store(value.to_bits(), Ordering::Relaxed);
    }
}

#[cfg(feature = "tune")]
impl<T> Param<T> {
    pub const fn new(value: f64) -> Self {
        Self { bits: AtomicU64::new(value.to_bits()), kind: PhantomData }
    }

    #[inline(always)]
    fn value(&self) -> f64 {
        f64::from_bits(self.bits.load(Ordering::Relaxed))
    }
}

#[cfg(not(feature = "tune"))]
impl<T> Param<T> {
    pub const fn new(value: f64) -> Self {
        Self { value, kind: PhantomData }
    }

    #[inline(always)]
    fn value(&self) -> f64 {
        self.value
    }
}

macro_rules! readable_as {
    ($($kind:ty),*) => {$(
        impl Param<$kind> {
            #[inline(always)]
            pub fn get(&self) -> $kind {
                self.value() as $kind
            }
        }
    )*};
}
readable_as!(f32, f64, u8, u16, u32, u64, usize);

/// Declares a module of [`Param`]s for each group, and `ALL`, which lists them as `group.NAME`.
#[macro_export]
macro_rules! params {
    ($($group:ident { $($(#[$doc:meta])* $name:ident: $kind:ty = $value:literal;)* })*) => {
        $(pub(crate) mod $group {
            $($(#[$doc])* pub static $name: $crate::Param<$kind> = $crate::Param::new($value as f64);)*
        })*

        pub static ALL: &[(&str, &dyn $crate::Tunable)] =
            &[$($((concat!(stringify!($group), ".", stringify!($name)), &$group::$name),)*)*];
    };
}
