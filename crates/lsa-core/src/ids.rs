//! Places in a model, each with a type of its own so that one cannot be taken for another.

use std::ops::{Index, IndexMut};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            fn from(place: usize) -> Self {
                Self(place)
            }
        }

        impl<T> Index<$name> for [T] {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> Index<$name> for Vec<T> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

id! {
    /// A document's place in its collection, from 0, however many passages it has.
    DocumentId
}

id! {
    /// A row of a model, from 0: a document, or one of its passages.
    RowId
}

id! {
    /// A term's column in a model, from 0.
    TermId
}

id! {
    /// A topic or a cluster, from 0.
    ThemeId
}

impl ThemeId {
    /// Its number as people see it, from 1.
    pub fn number(self) -> usize {
        self.0 + 1
    }
}
