//! `dwemthy new`: writes a starter scenario, or a fair fight against a table of monsters.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::failure::CommandResult;
use super::output::{ReportStream, note, table};
use crate::import::{ImportedScenario, TableChoice};
use crate::input::InputError;
use crate::output::{Output, WriteError};
use crate::platform::files::link_target;
use crate::progress::Progress;
use crate::text::{grouped, plural, printable, quoted};

const STARTER: &str = include_str!("../../assets/starter.toml");
const HARMLESS_ROWS_NAMED: usize = 5;

/// Write a commented starter scenario, or a fair fight against a table of monsters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy new mine.toml\n  dwemthy new forest.toml --from monsters.xlsx\n  dwemthy new dungeon.toml --from data/Enemies.json\n  dwemthy new cave.toml --from monsters.csv --key Name --key Form"
)]
pub(super) struct NewArgs {
    /// The file to make. One that exists is left alone
    file: PathBuf,
    /// A CSV file, a workbook or JSON, with a row for each monster. Its columns are guessed
    #[arg(long, value_name = "TABLE")]
    from: Option<PathBuf>,
    /// The workbook's sheet, or the path of a list in JSON [default: the one that looks most like monsters]
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
    /// The text's encoding, such as windows-1251 or shift_jis [default: detected]
    #[arg(long, value_name = "LABEL", requires = "from")]
    encoding: Option<String>,
    /// The mark before decimals: . or , [default: what the table's numbers show]
    #[arg(long, value_name = "MARK", requires = "from")]
    decimal: Option<String>,
    /// The column that names a row, by title or number; repeat it for several [default: a guess]
    #[arg(long, value_name = "COLUMN", requires = "from")]
    key: Vec<String>,
}

impl NewArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let output = Output::guarded(&self.file, &self.from)?;
        let imported = match self.table_choice() {
            Some(choice) => Some(ImportedScenario::from_table(&choice, &self.file, progress)?),
            None => None,
        };
        let text = imported.as_ref().map_or(STARTER, |imported| &imported.text);
        let mut report = imported.as_ref().map_or_else(String::new, summary);

        if output.is_stdout() {
            output.write(text.as_bytes())?;
        } else {
            create(&self.file, text)?;
            let file = self.file.to_string_lossy();
            report += &format!("Wrote {0}. Next: dwemthy check {0}\n", printable(&file));
        }
        Ok(ReportStream::beside(Some(&output)).print(report)?)
    }

    fn table_choice(&self) -> Option<TableChoice> {
        Some(TableChoice {
            path: self.from.clone()?,
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            decimal: self.decimal.clone(),
            key: self.key.clone(),
        })
    }
}

/// Writes a file that doesn't exist yet.
fn create(file: &Path, text: &str) -> CommandResult {
    match link_target(file).and_then(|path| write_whole(&path, text)) {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let exists = InputError::new("it exists already, and is left as it was");
            Err(exists.within(file.display()).into())
        }
        Err(error) => Err(WriteError::new(file, error).into()),
    }
}

fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    // Half a file would stand in the way of the next try.
    if written.is_err()
        && let Err(error) = std::fs::remove_file(path)
    {
        note(format_args!(
            "The unfinished file can't be removed: {error}"
        ));
    }
    written
}

fn summary(imported: &ImportedScenario) -> String {
    let mut summary = String::new();
    if !imported.other_problems.is_empty() {
        summary += "More problems of skipped rows:\n";
        summary.extend(
            imported
                .other_problems
                .iter()
                .map(|problem| format!("  {problem}\n")),
        );
    }

    let rows = imported.columns.iter().map(|column| {
        let mut row = vec![column.key.into(), column.titles.clone()];
        row.extend(column.remark.map(String::from));
        row
    });
    summary += "The columns that are read:\n";
    summary += &table("<<<", &rows.collect::<Vec<_>>());

    summary += &format!("{} can fight", plural(imported.fighting_rows, "row"));
    summary += &match imported.skipped_rows {
        0 => ".\n".into(),
        1 => ", and 1 is skipped.\n".into(),
        skipped => format!(", and {} are skipped.\n", grouped(skipped)),
    };
    if !imported.harmless_rows.is_empty() {
        summary += &harmless_rows(&imported.harmless_rows);
    }
    summary += &format!(
        "In trials the hero beat the middle row {:.0}% of the time, and the array of {} {:.0}%.\n",
        100.0 * imported.median_win_rate,
        plural(imported.foes, "foe"),
        100.0 * imported.array_win_rate
    );
    summary
}

fn harmless_rows(keys: &[String]) -> String {
    let named: Vec<String> = keys
        .iter()
        .take(HARMLESS_ROWS_NAMED)
        .map(|key| quoted(key))
        .collect();
    let more = if keys.len() > named.len() {
        " and more"
    } else {
        ""
    };
    format!(
        "The table has no attack for {}, whose hits do the least damage: {}{more}.\n",
        plural(keys.len(), "row"),
        named.join(", ")
    )
}
