//! Flags that name files to write.

use std::path::{Path, PathBuf};

use crate::input::InputError;
use crate::output::Output;

/// The file of a flag, if it was given. It may be none of the `inputs`.
pub fn guarded(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Option<Output>, InputError> {
    path.map(|path| Output::guarded_early(path, inputs))
        .transpose()
}

/// `outputs` are flags, each with its file if it was given.
pub fn refuse_shared_file(outputs: &[(&str, &Option<Output>)]) -> Result<(), InputError> {
    let given: Vec<_> = outputs
        .iter()
        .filter_map(|(flag, output)| Some((flag, output.as_ref()?)))
        .collect();
    for (index, (flag, output)) in given.iter().enumerate() {
        if let Some((other, _)) = given[index + 1..]
            .iter()
            .find(|(_, other)| output.is_same_as(other))
        {
            return Err(InputError::new(format!(
                "{flag} and {other} name the same file; give each its own"
            )));
        }
    }
    Ok(())
}
