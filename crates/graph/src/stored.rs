//! Serialisation of a map's structs to and from named file sections.

use std::borrow::Cow;

use bytemuck::Pod;

/// The bytes of one array, under its dotted name, such as `network.roads.edges`.
pub(crate) struct Section<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// The name of a section that is missing or malformed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BadSection(pub String);

/// The sections of an open file.
pub(crate) struct Loader<'a> {
    pub format_version: u32,
    /// The name and the bytes of each section.
    pub sections: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Loader<'a> {
    /// Returns the section called `name` as a slice of `T`.
    pub fn get_array<T: Pod>(&self, name: &str) -> Result<&'a [T], BadSection> {
        let section = self.sections.iter().find(|(section_name, _)| *section_name == name);
        let values = section.and_then(|(_, bytes)| bytemuck::try_cast_slice(bytes).ok());
        values.ok_or_else(|| BadSection(name.into()))
    }
}

/// A part of a map that is stored in one or more sections.
pub(crate) trait Stored<'a>: Sized {
    /// Appends the sections of `self` to `sections`, with `name` as their prefix.
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>);
    /// Borrows the value from the sections whose prefix is `name`.
    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection>;
    /// Returns a copy that borrows the arrays of `self`.
    fn to_borrowed(&'a self) -> Self;
}

/// Returns the section name of `field` in a struct that is stored as `parent`.
pub(crate) fn join_section_name(parent: &str, field: &str) -> String {
    format!("{parent}.{field}")
}

/// Declares a struct whose fields are [`Stored`], each as `field: Type = "section name",`.
///
/// The section names are part of the file format, and stay the same when a field is renamed.
macro_rules! sections {
    (
        $(#[$doc:meta])*
        pub struct $name:ident {
            $($(#[$field_doc:meta])* $vis:vis $field:ident: $type:ty = $section:literal,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<'a> { $($(#[$field_doc])* $vis $field: $type,)* }

        impl<'a> $name<'a> {
            /// Returns a copy that borrows every array from `self`.
            pub fn to_borrowed(&'a self) -> Self {
                #[allow(unused_imports, reason = "a struct of such structs does not need it")]
                use $crate::stored::Stored;
                Self { $($field: self.$field.to_borrowed(),)* }
            }
        }

        impl<'a> $crate::stored::Stored<'a> for $name<'a> {
            fn store<'s>(&'s self, name: String, sections: &mut Vec<$crate::stored::Section<'s>>) {
                $(self.$field.store($crate::stored::join_section_name(&name, $section), sections);)*
            }

            fn load(
                name: &str,
                loader: &$crate::stored::Loader<'a>,
            ) -> Result<Self, $crate::stored::BadSection> {
                Ok(Self { $($field: <$type>::load(&$crate::stored::join_section_name(&name, $section), loader)?,)* })
            }

            fn to_borrowed(&'a self) -> Self {
                Self::to_borrowed(self)
            }
        }
    };
}
pub(crate) use sections;

/// An optional part, which is absent if the file has no section under its name.
impl<'a, T: Stored<'a>> Stored<'a> for Option<T> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        if let Some(value) = self {
            value.store(name, sections);
        }
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        let mut suffixes =
            loader.sections.iter().filter_map(|(section, _)| section.strip_prefix(name));
        let is_present = suffixes.any(|suffix| suffix.is_empty() || suffix.starts_with('.'));
        is_present.then(|| T::load(name, loader)).transpose()
    }

    fn to_borrowed(&'a self) -> Self {
        self.as_ref().map(T::to_borrowed)
    }
}

/// A flag, stored as one byte.
impl Stored<'_> for bool {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        sections.push(Section { name, bytes: vec![u8::from(*self)].into() });
    }

    fn load(name: &str, loader: &Loader<'_>) -> Result<Self, BadSection> {
        Ok(loader.get_array::<u8>(name)? == [1])
    }

    fn to_borrowed(&self) -> Self {
        *self
    }
}

/// A plain value that is stored as a section of one record.
pub(crate) trait Record: Pod {}

impl Record for u32 {}
impl Record for i64 {}
impl Record for f64 {}

impl<T: Record> Stored<'_> for T {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        sections.push(Section { name, bytes: bytemuck::bytes_of(self).into() });
    }

    fn load(name: &str, loader: &Loader<'_>) -> Result<Self, BadSection> {
        loader.get_array(name)?.first().copied().ok_or_else(|| BadSection(name.into()))
    }

    fn to_borrowed(&self) -> Self {
        *self
    }
}
