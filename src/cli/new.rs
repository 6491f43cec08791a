use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::failure::Outcome;
use super::output::{print, table};
use crate::input::InputError;
use crate::output::{Output, WriteError, link_target};
use crate::progress::Progress;
use crate::scenario::{Draft, TableChoice};
use crate::text::{grouped, plural, printable};

const STARTER: &str = include_str!("../../assets/starter.toml");

/// Write a commented starter scenario, or one around a table of monsters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy new mine.toml\n  dwemthy new forest.toml --from monsters.xlsx\n  dwemthy new cave.toml --from monsters.csv --encoding windows-1251 --key Name --key Form"
)]
pub(super) struct New {
    /// The file to make. One that exists is left alone
    file: PathBuf,
    /// A CSV file or a workbook with a row for each monster. Its columns are guessed
    #[arg(long, value_name = "TABLE")]
    from: Option<PathBuf>,
    /// The workbook's sheet [default: the one that looks most like monsters]
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
    /// The text's encoding, such as windows-1251 or shift_jis [default: Unicode, or else Windows-1252]
    #[arg(long, value_name = "LABEL", requires = "from")]
    encoding: Option<String>,
    /// The column that names a row, by title or number; repeat it for several [default: a guess]
    #[arg(long, value_name = "COLUMN", requires = "from")]
    key: Vec<String>,
}

impl New {
    pub fn run(self, progress: &Progress) -> Outcome {
        let Self {
            file,
            from,
            sheet,
            encoding,
            key,
        } = self;
        let output = Output::guarded(&file, &from)?;
        let choice = from.map(|path| TableChoice {
            path,
            sheet,
            encoding,
            key,
        });
        let draft = choice
            .map(|choice| Draft::new(&choice, &file, progress.warnings()))
            .transpose()?;
        let text = draft
            .as_ref()
            .map_or(STARTER, |draft| &draft.text)
            .as_bytes();
        if output.is_stdout() {
            return Ok(output.write(text)?);
        }
        let written = link_target(&file).and_then(|path| {
            // A stump would stand in the way of the next try.
            std::fs::File::create_new(&path)?
                .write_all(text)
                .inspect_err(|_| drop(std::fs::remove_file(&path)))
        });
        match written {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Err(InputError::new("it exists already, and is left as it was")
                    .within(file.display())
                    .into())
            }
            Err(error) => Err(WriteError::new(&file, error).into()),
            Ok(()) => {
                let read = draft.map(summary).unwrap_or_default();
                Ok(print(format!(
                    "{read}Wrote {0}. Next: dwemthy check {0}\n",
                    printable(&file.to_string_lossy())
                ))?)
            }
        }
    }
}

fn summary(
    Draft {
        columns,
        foes,
        usable,
        ..
    }: Draft,
) -> String {
    let rows: Vec<Vec<String>> = columns
        .into_iter()
        .map(|(field, title)| vec![field.into(), title])
        .collect();
    let part = if foes < usable {
        format!("the first {} of them", grouped(foes))
    } else {
        "them".into()
    };
    format!(
        "The columns that are read:\n{}{} can fight, and the array holds {part}.\n",
        table("<<", &rows),
        plural(usable, "row")
    )
}
