//! Safe stand-ins for Rhai's built-ins that could wait, exhaust memory, or hide an error.

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, NativeCallContext, Position,
};

/// What a function given to Rhai fails with.
pub(super) type ScriptError = Box<EvalAltResult>;

pub(super) fn replace_unsafe_builtins(engine: &mut Engine) {
    engine
        .register_fn("sleep", |_: i64| refuse("scripts can't sleep"))
        .register_fn("sleep", |_: f64| refuse("scripts can't sleep"))
        .register_fn("timestamp", || refuse("scripts can't read the clock"));

    // Rhai checks the size of a value only after making it.
    engine
        .register_fn("pad", pad_string)
        .register_fn("pad", pad_array)
        .register_fn("replace", replace_text)
        .register_fn("replace", replace_character);

    // Rhai's own go on when the comparison fails, even at a limit.
    engine
        .register_fn("sort", sort)
        .register_fn("sort_by", sort)
        .register_fn("order", sorted)
        .register_fn("order_by", sorted)
        .register_fn("dedup", dedup);
}

fn refuse(cause: &str) -> Result<(), ScriptError> {
    Err(cause.into())
}

fn check_size(what: &str, size: usize, limit: usize) -> Result<(), ScriptError> {
    if size > limit {
        return Err(EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into());
    }
    Ok(())
}

fn check_string_length(context: &NativeCallContext, length: usize) -> Result<(), ScriptError> {
    check_size(
        "Length of string",
        length,
        context.engine().max_string_size(),
    )
}

fn pad_string(
    context: NativeCallContext,
    text: &mut ImmutableString,
    length: i64,
    padding: &str,
) -> Result<(), ScriptError> {
    // A negative length asks for no padding.
    let length = usize::try_from(length).unwrap_or(0);
    check_string_length(&context, length)?;

    let missing = length.saturating_sub(text.chars().count());
    if missing > 0 && padding.is_empty() {
        return refuse("pad can't lengthen a string with an empty one");
    }
    text.make_mut()
        .extend(padding.chars().cycle().take(missing));
    Ok(())
}

fn pad_array(
    context: NativeCallContext,
    array: &mut Array,
    length: i64,
    item: Dynamic,
) -> Result<(), ScriptError> {
    // A negative length asks for no padding.
    let length = usize::try_from(length).unwrap_or(0);
    check_size("Size of array", length, context.engine().max_array_size())?;

    // By doubling, so that a large item is found out after a few copies.
    let mut padded = Dynamic::from(array.clone());
    let mut size = array.len();
    while size < length {
        size = length.min(2 * size + 1);
        padded.as_array_mut()?.resize(size, item.clone());
        context.engine().ensure_data_size_within_limits(&padded)?;
    }
    *array = padded.into_array()?;
    Ok(())
}

fn replace_text(
    context: NativeCallContext,
    text: &mut ImmutableString,
    old: &str,
    new: &str,
) -> Result<(), ScriptError> {
    if text.is_empty() {
        return Ok(());
    }
    let count = text.matches(old).count();
    let kept = text.len() - count * old.len();
    let added = count.saturating_mul(new.len());
    check_string_length(&context, kept.saturating_add(added))?;

    *text = text.replace(old, new).into();
    Ok(())
}

fn replace_character(
    context: NativeCallContext,
    text: &mut ImmutableString,
    old: char,
    new: &str,
) -> Result<(), ScriptError> {
    replace_text(context, text, &old.to_string(), new)
}

fn sort(
    context: NativeCallContext,
    array: &mut Array,
    comparison: FnPtr,
) -> Result<(), ScriptError> {
    *array = merge_sort(&context, array, &comparison)?;
    Ok(())
}

fn sorted(
    context: NativeCallContext,
    array: &mut Array,
    comparison: FnPtr,
) -> Result<Array, ScriptError> {
    merge_sort(&context, array, &comparison)
}

/// The standard library's sorts can't be stopped, and may panic if a comparison contradicts itself.
fn merge_sort(
    context: &NativeCallContext,
    items: &[Dynamic],
    comparison: &FnPtr,
) -> Result<Array, ScriptError> {
    if items.len() <= 1 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sort(context, left, comparison)?
        .into_iter()
        .peekable();
    let mut right = merge_sort(context, right, comparison)?
        .into_iter()
        .peekable();

    let mut merged = Array::with_capacity(items.len());
    while let (Some(earlier), Some(later)) = (left.peek(), right.peek()) {
        let answer = comparison.call_raw(context, None, [later.clone(), earlier.clone()])?;
        if comes_first(&answer)? {
            merged.extend(right.next());
        } else {
            merged.extend(left.next());
        }
    }
    merged.extend(left.chain(right));
    Ok(merged)
}

/// Whether a comparison's answer puts its first argument first.
fn comes_first(answer: &Dynamic) -> Result<bool, ScriptError> {
    if let Ok(number) = answer.as_int() {
        return Ok(number < 0);
    }
    if let Ok(number) = answer.as_float() {
        return Ok(number < 0.0);
    }
    answer
        .as_bool()
        .map_err(|_| "a comparison must give a number, true or false".into())
}

fn dedup(context: NativeCallContext, array: &mut Array, is_same: FnPtr) -> Result<(), ScriptError> {
    let mut kept = Array::new();
    for item in array.iter() {
        if let Some(previous) = kept.last() {
            let answer = is_same.call_raw(&context, None, [previous.clone(), item.clone()])?;
            if answer.as_bool() == Ok(true) {
                continue;
            }
        }
        kept.push(item.clone());
    }
    *array = kept;
    Ok(())
}
