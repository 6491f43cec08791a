//! Finds values that are too deep for a small stack. Rhai copies and drops them by recursion, which nothing can stop.

use rhai::Dynamic;

use crate::platform::threads::MAX_VALUE_DEPTH;

pub(super) fn is_too_deep(value: &Dynamic) -> bool {
    MAX_VALUE_DEPTH.is_some_and(|levels| is_deeper_than(levels, value))
}

fn is_deeper_than(levels: usize, value: &Dynamic) -> bool {
    let is_item_too_deep = |item: &Dynamic| levels == 0 || is_deeper_than(levels - 1, item);
    if let Ok(array) = value.as_array_ref() {
        array.iter().any(is_item_too_deep)
    } else if let Ok(map) = value.as_map_ref() {
        map.values().any(is_item_too_deep)
    } else {
        false
    }
}
