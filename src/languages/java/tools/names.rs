//! The names of tests on the JVM, which Maven and Gradle report alike.

use crate::languages::reports::IN_FILE;

/// Without the types of a test's parameters, which tools and their versions print differently:
/// `adds(int)[1]` and `adds{int}[1]` both become `adds[1]`.
pub fn tidy_name(name: &str) -> String {
    // Kotlin allows spaces in a method's name.
    let name = name.strip_suffix("()").unwrap_or(name);
    let Some((class, method)) = name.split_once(IN_FILE) else { return name.to_owned() };
    let Some((own_name, rest)) = method.split_once(['(', '{']) else { return name.to_owned() };
    match rest.split_once([')', '}']) {
        Some((_, case)) if is_identifier(own_name) => format!("{class}{IN_FILE}{own_name}{case}"),
        _ => name.to_owned(),
    }
}

/// The method is a wildcard for its cases. A test that reports a title in its place has none, and
/// runs with its class.
pub fn class_and_method(name: &str) -> Option<(&str, Option<String>)> {
    let (class, method) = name.split_once(IN_FILE)?;
    let (method, cases) = method.split_once('[').map_or((method, ""), |(method, _)| (method, "*"));
    let method = is_identifier(method).then(|| format!("{method}{cases}"));
    class.split('.').all(is_identifier).then_some((class, method))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}
