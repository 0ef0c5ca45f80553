//! Which vector instructions a kernel may use on this machine, and the one way to run it with them.

use std::sync::OnceLock;

/// Each tier includes those before it. Every kernel gives the same result on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    Portable,
    /// AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// Also AVX-512 F, BW, DQ and VL.
    Avx512,
}

impl Vectors {
    /// The best tier of this processor, or `Portable` if `GRIDWRIGHT_PORTABLE` is set.
    #[inline]
    pub fn detect() -> Self {
        static TIER: OnceLock<Vectors> = OnceLock::new();
        *TIER.get_or_init(|| match std::env::var_os("GRIDWRIGHT_PORTABLE") {
            Some(_) => Self::Portable,
            None => Self::of_processor(),
        })
    }

    /// Every tier that may run here, for tests that compare them.
    pub fn usable() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().filter(|&tier| tier <= Self::detect())
    }

    /// Runs `work` compiled for this tier, or for the processor's if that is lower. Only code that is inlined
    /// into it gains, so mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
            fn avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }

            #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            fn avx512<T>(work: impl FnOnce() -> T) -> T {
                work()
            }

            match self.min(Self::detect()) {
                // SAFETY: the processor has every feature of the tier that `detect` gave.
                Self::Avx512 => return unsafe { avx512(work) },
                // SAFETY: as above, since each tier includes those before it.
                Self::Avx2 => return unsafe { avx2(work) },
                Self::Portable => {}
            }
        }
        work()
    }

    fn of_processor() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
            {
                let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Portable
    }
}
