//! How a model's documents were read, so that later input can be read the same way.

use lsa_store::Container;

use crate::error::Result;

/// What the reader of a model's documents noted. The model only keeps it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadingNotes {
    /// The fields with the text, if they were named or chosen.
    pub text_fields: Vec<String>,
    /// The field with the id, if it was named.
    pub id_field: Option<String>,
    /// The field with the label, if it was named.
    pub label_field: Option<String>,
    /// What a document was in plain text, such as `file`.
    pub unit: Option<String>,
    /// If ids are the paths of files: the folder that they start from.
    pub folder: Option<String>,
    /// Whether that folder was the only input. Otherwise it is where the paths were typed.
    pub is_whole_folder: bool,
    /// The options for reading that were given: each one's name and a value.
    pub options: Vec<(String, String)>,
}

impl ReadingNotes {
    pub(crate) fn put(&self, container: &mut Container) {
        let Self { text_fields, id_field, label_field, unit, folder, is_whole_folder, options } =
            self;
        container.put_value("reading.options", options);
        container.put_value(
            "reading",
            &(text_fields, id_field, label_field, unit, folder, is_whole_folder),
        );
    }

    pub(crate) fn open(container: &Container) -> Result<Option<Self>> {
        let open = || {
            let (text_fields, id_field, label_field, unit, folder, is_whole_folder) =
                container.value("reading")?;
            let options = match container.contains("reading.options") {
                true => container.value("reading.options")?,
                false => Vec::new(),
            };
            Ok(Self { text_fields, id_field, label_field, unit, folder, is_whole_folder, options })
        };
        container.contains("reading").then(open).transpose()
    }
}
