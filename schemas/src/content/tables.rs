//! What is made of the lists of assets and of kinds.

macro_rules! assets {
    ($($variant:ident($type:ident) { folder: $folder:literal, line_depth: $depth:literal },)*) => {
        /// What one file holds.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        pub enum Asset { $($variant(Arc<$type>)),* }

        impl Asset {
            /// A blank one of each kind.
            pub fn blanks() -> impl Iterator<Item = Self> {
                [$(Self::$variant(Arc::default())),*].into_iter()
            }

            pub fn reflect(&self) -> &dyn Reflect {
                match self { $(Self::$variant(content) => content),* }
            }

            pub fn reflect_mut(&mut self) -> &mut dyn Reflect {
                match self { $(Self::$variant(content) => content),* }
            }

            /// Its content, if `T` is its type or an `Arc` of that. Unlike `downcast`, this reads none of it.
            pub fn content<T: Any>(&self) -> Option<&T> {
                let forms: [&dyn Any; 2] = match self { $(Self::$variant(content) => [&**content, content]),* };
                forms.into_iter().find_map(|form| form.downcast_ref())
            }

            /// Its kind and its id. The manifest has neither.
            pub fn identity(&self) -> Option<(Kind, &str)> {
                match self { $(Self::$variant(content) => content.child(0)?.as_id()),* }
            }

            /// Where a new one goes.
            pub fn folder(&self) -> &'static str {
                match self { $(Self::$variant(_) => $folder),* }
            }

            /// The depth of its smallest lists' entries (keys, effects, tasks' fields), which get a line each in its file.
            pub fn line_depth(&self) -> usize {
                match self { $(Self::$variant(_) => $depth),* }
            }

            /// Whether the two share their content. That is quick to tell, and means that they are equal.
            pub fn is_same_as(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(a), Self::$variant(b)) => Arc::ptr_eq(a, b),)*
                    _ => false,
                }
            }
        }

        impl PartialEq for Asset {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(a), Self::$variant(b)) => Arc::ptr_eq(a, b) || a == b,)*
                    _ => false,
                }
            }
        }

        $(impl From<$type> for Asset {
            fn from(content: $type) -> Self { Self::$variant(Arc::new(content)) }
        })*
    };
}

macro_rules! kinds {
    ($($name:ident: $noun:literal $(in $owner:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($name),* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// What a designer calls it.
            pub fn noun(self) -> &'static str {
                match self { $(Self::$name => $noun),* }
            }

            /// Its noun, after "a" or "an".
            pub fn with_article(self) -> String {
                let noun = self.noun();
                format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
            }

            /// The kind within which these ids are unique. With none, they are unique in the project.
            pub fn owner(self) -> Option<Kind> {
                match self { $($(Self::$name => Some(Self::$owner),)?)* _ => None }
            }
        }

        $(impl Named for $name {
            const KIND: Kind = Kind::$name;

            fn id(&self) -> &Id<Self> { &self.id }
        })*
    };
}

pub(super) use {assets, kinds};
