//! A value for each object of a package.

use std::ops::{Index, IndexMut};

use crate::diagnostic::ObjectId;

#[derive(Debug)]
pub(crate) struct PerObject<T>(Vec<T>);

impl<T> PerObject<T> {
    pub(crate) fn filled(objects: usize) -> Self
    where
        T: Default,
    {
        std::iter::repeat_with(T::default).take(objects).collect()
    }

    pub(crate) fn into_values(self) -> impl Iterator<Item = T> {
        self.0.into_iter()
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.0
    }
}

/// The values must come in the order of the objects.
impl<T> FromIterator<T> for PerObject<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(Vec::from_iter(values))
    }
}

impl<T> Index<ObjectId> for PerObject<T> {
    type Output = T;

    fn index(&self, id: ObjectId) -> &T {
        &self.0[id.position()]
    }
}

impl<T> IndexMut<ObjectId> for PerObject<T> {
    fn index_mut(&mut self, id: ObjectId) -> &mut T {
        &mut self.0[id.position()]
    }
}
