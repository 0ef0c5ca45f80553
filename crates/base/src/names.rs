//! Choices that users make by name.

/// A name that none of the choices has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} called `{name}`; choose from {}", known.join(", "))]
pub struct UnknownName {
    pub what: &'static str,
    pub name: String,
    pub known: Vec<&'static str>,
}

/// Gives each enum what it derives from `strum` as methods of its own, so that our users need not know that crate.
/// The text says what it chooses.
#[macro_export]
macro_rules! named {
    ($($type:ty: $what:literal),* $(,)?) => {$(
        impl $type {
            /// Every choice there is.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// Every choice there is, in turn.
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                Self::ALL.iter().copied()
            }

            /// Its name on the command line, and in JSON and CSV.
            pub const fn name(self) -> &'static str {
                self.into_str()
            }

            /// One line on what it is, for a list of choices.
            pub fn summary(self) -> &'static str {
                strum::EnumMessage::get_documentation(&self).unwrap_or_default()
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
