/// Declares an option that takes one of a few names. After `for` comes the library's enum that has
/// the same variants, if there is one.
macro_rules! choice {
    (
        $(#[$doc:meta])* $name:ident $(for $library:ty)? {
            $($(#[$variant_doc:meta])* $variant:ident = $spelling:literal,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
        #[allow(missing_docs)]
        pub enum $name {
            $($(#[$variant_doc])* #[cfg_attr(feature = "clap", value(name = $spelling))] $variant,)*
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name by which it is chosen.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.name() == name);
                found.copied().ok_or_else(|| format!("expected one of {}", [$($spelling),*].join(", ")))
            }
        }

        choice!(@convert $name [$($variant)*] $($library)?);
    };
    (@convert $name:ident [$($variant:ident)*]) => {};
    (@convert $name:ident [$($variant:ident)*] $library:ty) => {
        impl From<$name> for $library {
            fn from(choice: $name) -> Self {
                match choice {
                    $($name::$variant => Self::$variant,)*
                }
            }
        }
    };
}

pub(super) use choice;
