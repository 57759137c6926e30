//! `Reflect` for lists, options and pointers.

use std::sync::Arc;

use super::{Change, Leaf, Record, Reflect, Shape};
use crate::site::Step;

impl<T: Reflect + Default + Clone + PartialEq> Reflect for Vec<T> {
    fn entry_variants(&self) -> &'static [Record] {
        if let Shape::Choice { variants, .. } = T::default().shape() { variants } else { &[] }
    }

    fn push_copy(&mut self, entry: &dyn Reflect) -> Option<()> {
        self.push(entry.downcast::<T>()?.clone());
        Some(())
    }

    fn shape(&self) -> Shape<'_> {
        Shape::List(self.len())
    }

    fn child(&self, index: usize) -> Option<&dyn Reflect> {
        Some(self.get(index)?)
    }

    fn child_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
        Some(self.get_mut(index)?)
    }

    fn oldest_format(&self) -> u32 {
        self.iter().map(T::oldest_format).max().unwrap_or(1)
    }

    fn walk<'a>(&'a self, path: &mut Vec<Step>, visit: &mut dyn FnMut(&[Step], Leaf<'a>)) {
        for (index, entry) in self.iter().enumerate() {
            path.push(Step::Index(index));
            entry.walk(path, visit);
            path.pop();
        }
    }

    fn change(&mut self, change: Change) -> Option<()> {
        match change {
            Change::Push => self.push(T::default()),
            Change::Remove(index) if index < self.len() => drop(self.remove(index)),
            Change::Swap(a, b) if a.max(b) < self.len() => self.swap(a, b),
            _ => return None,
        }
        Some(())
    }
}

impl<T: Reflect + Default + Clone + PartialEq> Reflect for Option<T> {
    fn shape(&self) -> Shape<'_> {
        match self {
            Some(value) => value.shape(),
            None => Shape::Absent((&T::default() as &dyn Reflect).as_id().map(|(kind, _)| kind)),
        }
    }

    fn change(&mut self, change: Change) -> Option<()> {
        match (change, &mut *self) {
            (Change::Clear, _) => *self = None,
            (Change::Fill, _) => *self = Some(T::default()),
            (change, Some(value)) => value.change(change)?,
            (change, None) => {
                let mut value = T::default();
                value.change(change)?;
                *self = Some(value);
            }
        }
        Some(())
    }

    fn wrapped(&self) -> Option<&dyn Reflect> {
        Some(self.as_ref()?)
    }

    fn wrapped_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(self.as_mut()?)
    }

    fn walk<'a>(&'a self, path: &mut Vec<Step>, visit: &mut dyn FnMut(&[Step], Leaf<'a>)) {
        self.iter().for_each(|value| value.walk(path, visit));
    }

    fn is_optional(&self) -> bool {
        true
    }
}

macro_rules! pointers {
    ($($pointer:ident, $exclusive:path;)*) => {$(
        impl<T: Reflect + Clone + PartialEq> Reflect for $pointer<T> {
            fn shape(&self) -> Shape<'_> {
                (**self).shape()
            }

            fn wrapped(&self) -> Option<&dyn Reflect> {
                Some(&**self)
            }

            fn wrapped_mut(&mut self) -> Option<&mut dyn Reflect> {
                Some::<&mut T>($exclusive(self)).map(|value| value as _)
            }
        }
    )*};
}

pointers! {
    Arc, Arc::make_mut;
    Box, Box::as_mut;
}
