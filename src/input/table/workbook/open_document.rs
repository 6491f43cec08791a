//! Reads the `content.xml` of an `.ods`.
//!
//! calamine lays such a sheet out densely, so that one far cell takes gigabytes, and drops its merges and percentages.

use std::collections::HashSet;
use std::io::{BufReader, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::{CellBudget, SheetCells, damaged};
use crate::input::error::InputError;
use crate::input::table::row::{CellContent, NamedRows};

/// Markup is most of the file, and the cells have a limit of their own.
const MAX_XML_BYTES: u64 = 512 << 20;

pub(super) fn read(
    content: impl Read,
    budget: &mut CellBudget,
) -> Result<Vec<NamedRows>, InputError> {
    let mut document = OpenDocument::new(content.take(MAX_XML_BYTES));
    let mut hidden_styles = HashSet::new();
    let mut last_style = None;
    let mut sheets = Vec::new();
    loop {
        let element = match document.next_event()? {
            Event::Start(element) => element,
            Event::Eof => return Ok(sheets),
            _ => continue,
        };
        match element.name().0 {
            "style:style" => last_style = attribute(&element, "style:name")?,
            "style:table-properties"
                if attribute(&element, "table:display")?.as_deref() == Some("false") =>
            {
                hidden_styles.extend(last_style.take());
            }
            "table:table" => {
                let name = attribute(&element, "table:name")?
                    .unwrap_or_else(|| format!("Sheet{}", sheets.len() + 1));
                let style = attribute(&element, "table:style-name")?;
                let is_hidden = style.is_some_and(|style| hidden_styles.contains(&style));

                let mut cells = SheetCells::new(budget);
                document.read_sheet(&mut cells)?;
                sheets.push(cells.into_rows(name, is_hidden));
            }
            _ => {}
        }
    }
}

struct OpenDocument<Source> {
    xml: Reader<BufReader<Source>>,
    buffer: Vec<u8>,
}

impl<Source: Read> OpenDocument<Source> {
    fn new(content: Source) -> Self {
        let mut xml = Reader::from_reader(BufReader::new(content));
        xml.config_mut().expand_empty_elements = true;
        Self {
            xml,
            buffer: Vec::new(),
        }
    }

    fn next_event(&mut self) -> Result<Event<'static>, InputError> {
        self.buffer.clear();
        let event = self
            .xml
            .read_event_into(&mut self.buffer)
            .map_err(damaged)?;
        Ok(event.into_owned())
    }

    /// The next event inside the element of this name, or `None` at its end.
    fn next_within(&mut self, name: &str) -> Result<Option<Event<'static>>, InputError> {
        match self.next_event()? {
            Event::End(end) if end.name().0 == name => Ok(None),
            Event::Eof => Err(damaged("it ends within a sheet")),
            event => Ok(Some(event)),
        }
    }

    fn read_sheet(&mut self, cells: &mut SheetCells) -> Result<(), InputError> {
        let mut merged_areas = Vec::new();
        let mut rows = 0..0_u32;
        let mut columns = 0..0_u32;
        while let Some(event) = self.next_within("table:table")? {
            let Event::Start(element) = event else {
                continue;
            };
            match element.name().0 {
                "table:table-row" => {
                    let repeats = count(&element, "table:number-rows-repeated")?;
                    rows = rows.end..rows.end.saturating_add(repeats);
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&element, "table:number-columns-repeated")?;
                    columns = columns.end..columns.end.saturating_add(repeats);

                    let content = self.read_cell(&element)?;
                    if content.is_blank() {
                        continue;
                    }
                    merged_areas.extend(merged_area(&element, rows.start, columns.start)?);
                    for row in rows.clone() {
                        for column in columns.clone() {
                            cells.set(row, column, content.clone())?;
                        }
                    }
                }
                _ => {}
            }
        }
        merged_areas
            .into_iter()
            .try_for_each(|area| cells.fill_merged(area))
    }

    fn read_cell(&mut self, cell: &BytesStart) -> Result<CellContent, InputError> {
        let text = self.read_text(cell.name().0)?;
        let kind = attribute(cell, "office:value-type")?;

        if let Some(value) = attribute(cell, "office:value")?
            && kind.as_deref() != Some("string")
        {
            let number = value.parse().map_err(damaged)?;
            return Ok(match kind.as_deref() {
                Some("percentage") => CellContent::percentage(number),
                _ => CellContent::number(number),
            });
        }
        for name in [
            "office:date-value",
            "office:boolean-value",
            "office:string-value",
        ] {
            if let Some(value) = attribute(cell, name)?.filter(|value| !value.is_empty()) {
                return Ok(CellContent::Text(value));
            }
        }

        // A formula that gives empty text still has a paragraph.
        Ok(match text {
            Some(text) => CellContent::Text(text),
            None if attribute(cell, "table:formula")?.is_some() => CellContent::Uncalculated,
            None => CellContent::Text(String::new()),
        })
    }

    /// The paragraphs of an element, if it has any, less its comments.
    fn read_text(&mut self, name: &str) -> Result<Option<String>, InputError> {
        let mut paragraphs: Vec<String> = Vec::new();
        while let Some(event) = self.next_within(name)? {
            let piece = match event {
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(entity) => {
                    let escaped = format!("&{};", entity.xml10_content());
                    quick_xml::escape::unescape(&escaped)
                        .map_err(damaged)?
                        .into_owned()
                }
                Event::Start(element) => match element.name().0 {
                    "text:s" => " ".repeat(count(&element, "text:c")?.min(u8::MAX.into()) as usize),
                    "text:tab" => "\t".into(),
                    "text:line-break" => "\n".into(),
                    "text:p" => {
                        paragraphs.push(String::new());
                        continue;
                    }
                    "office:annotation" => {
                        while self.next_within("office:annotation")?.is_some() {}
                        continue;
                    }
                    _ => continue,
                },
                _ => continue,
            };
            if let Some(paragraph) = paragraphs.last_mut() {
                paragraph.push_str(&piece);
            }
        }
        Ok((!paragraphs.is_empty()).then(|| paragraphs.join("\n")))
    }
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, InputError> {
    let Some(attribute) = element.try_get_attribute(name).map_err(damaged)? else {
        return Ok(None);
    };
    let value = attribute
        .normalized_value(XmlVersion::Implicit1_0)
        .map_err(damaged)?;
    Ok(Some(value.into_owned()))
}

/// An attribute that counts repeats or spans, which is at least 1.
fn count(element: &BytesStart, name: &str) -> Result<u32, InputError> {
    match attribute(element, name)? {
        Some(count) => Ok(count.parse::<u32>().map_err(damaged)?.max(1)),
        None => Ok(1),
    }
}

fn merged_area(cell: &BytesStart, row: u32, column: u32) -> Result<Option<Dimensions>, InputError> {
    let height = count(cell, "table:number-rows-spanned")?;
    let width = count(cell, "table:number-columns-spanned")?;
    let area = Dimensions {
        start: (row, column),
        end: (
            row.saturating_add(height - 1),
            column.saturating_add(width - 1),
        ),
    };
    Ok((area.start != area.end).then_some(area))
}
