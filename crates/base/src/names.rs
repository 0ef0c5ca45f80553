//! Choices that users make by name.

/// A name that none of the choices has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} called `{name}`; choose from {}", known.join(", "))]
pub struct UnknownName {
    pub what: &'static str,
    pub name: String,
    pub known: Vec<&'static str>,
}

/// Lets each enum, which has `ALL` and `name()`, be listed, shown and parsed. The text says what it chooses.
#[macro_export]
macro_rules! named {
    ($($type:ty: $what:literal),* $(,)?) => {$(
        impl $type {
            /// Every choice there is.
            pub fn all() -> impl Iterator<Item = Self> {
                Self::ALL.iter().copied()
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::all().find(|choice| choice.name() == name).ok_or_else(|| $crate::UnknownName {
                    what: $what,
                    name: name.to_owned(),
                    known: Self::all().map(Self::name).collect(),
                })
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.name())
            }
        }
    )*};
}
