//! Follows the `extends` of templates, and refuses a cycle or too long a chain.

use super::blueprint::Definition;
use super::creature::TemplateId;
use super::limits::MAX_CHAIN;
use crate::input::InputError;
use crate::text::quoted;

/// How many `extends` lie between a template and its root.
pub(super) fn depth(
    index: usize,
    parents: &[Option<TemplateId>],
    definitions: &[Definition],
) -> Result<usize, InputError> {
    let parent_of = |child: &usize| parents[*child].map(|parent| parent.0 as usize);
    let chain = || std::iter::successors(Some(index), parent_of);
    let depth = chain().take(MAX_CHAIN + 2).count() - 1;
    if depth <= MAX_CHAIN {
        return Ok(depth);
    }

    let key_of = |template: usize| quoted(&definitions[template].key.text);
    let extends_of = |template: usize| {
        let extends = definitions[template].extends.as_ref();
        extends.expect("a template in a chain has a parent")
    };
    // A chain that is longer than the list of templates has come round.
    match chain().nth(definitions.len()) {
        Some(in_cycle) => Err(extends_of(in_cycle).fault(format!(
            "extends forms a cycle: {} extends {}, which leads back to it",
            key_of(in_cycle),
            quoted(&extends_of(in_cycle).text)
        ))),
        None => Err(extends_of(index).fault(format!(
            "the extends chain of {} is deeper than the limit of {MAX_CHAIN}",
            key_of(index)
        ))),
    }
}
