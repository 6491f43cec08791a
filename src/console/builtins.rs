//! Rhai checks a value's size after a built-in has made it. These are the built-ins that could loop
//! for ever or exhaust memory before then, and each is replaced by one that looks first.

use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString, NativeCallContext, Position};

type Fallible = Result<(), Box<EvalAltResult>>;

pub(super) fn replace_unbounded(engine: &mut Engine) {
    engine
        .register_fn("sleep", |_: i64| sleep())
        .register_fn("sleep", |_: f64| sleep());
    engine.register_fn("timestamp", || -> Fallible {
        Err("scripts can't read the clock".into())
    });
    engine
        .register_fn("pad", pad_string)
        .register_fn("pad", pad_array)
        .register_fn("replace", replace);
    engine.register_fn(
        "replace",
        |context: NativeCallContext, text: &mut ImmutableString, old: char, new: &str| {
            replace(context, text, &old.to_string(), new)
        },
    );
}

fn sleep() -> Fallible {
    Err("scripts can't sleep".into())
}

fn check(what: &str, size: usize, limit: usize) -> Fallible {
    if size > limit {
        Err(EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into())
    } else {
        Ok(())
    }
}

fn pad_string(
    context: NativeCallContext,
    text: &mut ImmutableString,
    length: i64,
    padding: &str,
) -> Fallible {
    let length = usize::try_from(length).unwrap_or(0);
    check(
        "Length of string",
        length,
        context.engine().max_string_size(),
    )?;
    let missing = length.saturating_sub(text.chars().count());
    if missing > 0 && padding.is_empty() {
        return Err("pad can't lengthen a string with an empty one".into());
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
) -> Fallible {
    let length = usize::try_from(length).unwrap_or(0);
    check("Size of array", length, context.engine().max_array_size())?;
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

fn replace(
    context: NativeCallContext,
    text: &mut ImmutableString,
    old: &str,
    new: &str,
) -> Fallible {
    if !text.is_empty() {
        let count = text.matches(old).count();
        let length =
            (text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
        check(
            "Length of string",
            length,
            context.engine().max_string_size(),
        )?;
        *text = text.replace(old, new).into();
    }
    Ok(())
}
