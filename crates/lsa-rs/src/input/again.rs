//! Reading a model's source again, as far as it has changed.

use std::collections::HashSet;

use lsa_model::{Budget, Collection, Model, ReadingNotes};

use super::reading::{entries, note_reading, options_to_join};
use super::remembered;
use super::source::Input;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::request::refuse;

pub(crate) struct Reread {
    /// The documents of the files that are new or may have changed.
    pub documents: Collection,
    /// The stamps of the other files.
    pub unchanged: HashSet<u64>,
    /// Whether some file that was read can be passed over the next time.
    pub has_new_stamps: bool,
    /// What the model should remember from now on.
    pub notes: ReadingNotes,
}

pub(crate) fn read(
    model: &Model,
    mut input: Input,
    budget: &Budget,
    context: &Context,
) -> Result<Reread> {
    refuse(&[("a count matrix", input.matrix_file()?.is_some())], "to sync")?;
    refuse_empty_folders(&input)?;
    let old = model.documents().reading().cloned().unwrap_or_default();
    input.read = remembered::completed(input.read, &old.options);
    let paths = input.paths().to_vec();
    let request = input.read.clone();

    // One folder is named as a fit names it, so it may have moved since.
    let is_whole_folder = old.is_whole_folder && matches!(&paths[..], [only] if only.is_dir());
    let keeps_names = old.folder.is_some() && !is_whole_folder;
    let mut options = options_to_join(model, &input, budget, context);
    if keeps_names {
        options = remembered::for_additions(model, options);
    }
    let mut reader = input.open(&options)?.stamped();
    let options = remembered::spelled_out(&request);
    let known = if options == old.options { model.stamps()? } else { HashSet::new() };
    let unchanged: HashSet<_> =
        reader.pass_over(|stamp| known.contains(&stamp)).into_iter().collect();

    let mut has_new_stamps = false;
    let entries = entries(&mut reader).inspect(|entry| {
        has_new_stamps |= entry.as_ref().is_ok_and(|entry| entry.stamp != 0);
    });
    let documents = model.read_additions(entries, budget, context)?;
    let notes = match (keeps_names, unchanged.is_empty()) {
        (true, _) => ReadingNotes { options, ..old },
        (false, true) => remembered::notes(&paths, &request, reader.summary()),
        (false, false) if is_whole_folder => {
            let folder = paths[0].canonicalize().ok().map(|path| path.display().to_string());
            ReadingNotes { folder, ..old }
        }
        (false, false) => old,
    };
    note_reading(reader, context);
    Ok(Reread { documents, unchanged, has_new_stamps, notes })
}

/// A drive that is not mounted leaves an empty folder, which must not empty the model.
fn refuse_empty_folders(input: &Input) -> Result<()> {
    for folder in input.paths().iter().filter(|path| path.is_dir()) {
        if lsa_io::files_below(folder)?.is_empty() {
            let problem = "this folder has no files, so the model is left as it was; if the folder is meant to be empty, leave it out";
            return Err(Error::input(problem).about(folder.display()));
        }
    }
    Ok(())
}
