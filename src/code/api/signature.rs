//! Whether every use of an old definition still fits a new one.

use crate::base::words::Words;
use crate::languages::syntax::{Meaning, Parameter, Passing, Signature, Type};

/// No value of one of these passes for one of another.
const FAMILIES: [Words; 3] = [
    Words("byte short int long float double decimal Int Integer Long Float Double size_t"),
    Words("string String std::string char*"),
    Words("bool boolean Boolean"),
];

/// The first reason why it does not.
pub fn incompatibility(old: &Meaning, new: &Meaning) -> Option<String> {
    match (old, new) {
        (Meaning::Function(old), Meaning::Function(new)) => function(old, new),
        (Meaning::Function(_), Meaning::Property) => Some("now a property".to_owned()),
        (Meaning::Property, Meaning::Function(_)) => Some("now a method".to_owned()),
        (Meaning::Value(old), Meaning::Value(new)) if !fits(old, new) => {
            Some(retyped("type", old, new))
        }
        _ => None,
    }
}

/// As [`incompatibility`], where any other type may be a subtype or an alias of the old one, and
/// where callers seldom pass an argument by its name.
pub fn surely_differs(old: &Meaning, new: &Meaning) -> Option<String> {
    let [old, new] = [old, new].map(in_outline);
    incompatibility(&old.0, &new.0).or_else(|| {
        let family = |it: &Type| FAMILIES.iter().position(|of| it.iter().all(|it| of.contains(it)));
        let mut pairs = old.1.iter().zip(&new.1).filter(|(a, b)| !a.is_empty() && !b.is_empty());
        let are_apart =
            |(a, b): &(&Type, &Type)| family(a).zip(family(b)).is_some_and(|(a, b)| a != b);
        let (before, after) = pairs.find(are_apart)?;
        (old.1.len() == new.1.len()).then(|| retyped("a type", before, after))
    })
}

/// Without its types, which are given apart, and without what can be spelled in several ways.
fn in_outline(meaning: &Meaning) -> (Meaning, Vec<Type>) {
    let mut meaning = meaning.clone();
    if let Meaning::Function(signature) = &mut meaning {
        for parameter in &mut signature.parameters {
            if parameter.passing == Passing::PositionOrName {
                parameter.passing = Passing::Position;
            }
            parameter.default.take_if(|it| {
                it.parse::<i64>().is_err()
                    && !it.starts_with('"')
                    && !Words("true false").contains(it)
            });
        }
    }
    let types = meaning.types_mut().into_iter().map(std::mem::take).collect();
    (meaning, types)
}

fn fits(narrow: &Type, wide: &Type) -> bool {
    wide.is_empty() || narrow.is_subset(wide)
}

fn retyped(what: &str, old: &Type, new: &Type) -> String {
    let show = |it: &Type| Vec::from_iter(it.iter().map(String::as_str)).join(" | ");
    format!("{what} changed from `{}` to `{}`", show(old), show(new))
}

fn function(old: &Signature, new: &Signature) -> Option<String> {
    if old.is_async != new.is_async {
        return Some(if new.is_async { "now async" } else { "no longer async" }.to_owned());
    }
    let mut kept = Vec::new();
    for (index, parameter) in old.parameters.iter().enumerate() {
        let next = match successor(index, old, new) {
            Ok(next) => next,
            Err(why) => return Some(format!("parameter `{}` {why}", parameter.name)),
        };
        if let Some(why) = changed(parameter, &new.parameters[next]) {
            return Some(why);
        }
        kept.push(next);
    }
    // What `*args` or `**kwargs` used to take may just have been given a name.
    let was_open = old.parameters.iter().any(is_rest);
    let is_required = |added: &Parameter| {
        let was_taken = was_open && added.passing == Passing::PositionOrName;
        !(added.optional || added.tested || is_rest(added) || was_taken)
    };
    let mut added = new.parameters.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    if let Some((_, added)) = added.find(|(_, it)| is_required(it)) {
        return Some(format!("new required parameter `{}`", added.name));
    }
    let was_ignorable = old.returns.iter().all(|it| it == "void");
    (!was_ignorable && !fits(&new.returns, &old.returns))
        .then(|| retyped("return type", &old.returns, &new.returns))
}

fn is_rest(parameter: &Parameter) -> bool {
    matches!(parameter.passing, Passing::OtherPositions | Passing::OtherNames)
}

/// Which new parameter receives what callers passed for the old one at `index`.
fn successor(index: usize, old: &Signature, new: &Signature) -> Result<usize, String> {
    let parameter = &old.parameters[index];
    let passed = |passing| new.parameters.iter().position(|it| it.passing == passing);
    let is_named = |it: &Parameter| it.name.starts_with(char::is_alphabetic);
    let namesake = new.parameters.iter().position(|it| is_named(it) && it.name == parameter.name);
    let in_place = new
        .parameters
        .get(index)
        .filter(|it| matches!(it.passing, Passing::Position | Passing::PositionOrName));
    let is_new =
        |it: &Parameter| !old.parameters.iter().any(|old| is_named(old) && old.name == it.name);
    let removed = || "removed".to_owned();
    match (parameter.passing, namesake, in_place) {
        (Passing::OtherPositions | Passing::OtherNames, ..) => {
            passed(parameter.passing).ok_or_else(removed)
        }
        (Passing::Name | Passing::PositionOrName, Some(place), _)
            if new.parameters[place].passing == Passing::Position =>
        {
            Err("can no longer be passed by name".to_owned())
        }
        (Passing::Name, ..) => namesake.or(passed(Passing::OtherNames)).ok_or_else(removed),
        (_, Some(place), _) if new.parameters[place].passing == Passing::Name => {
            Err("must now be passed by name".to_owned())
        }
        (_, Some(place), _) if place != index => Err("moved".to_owned()),
        (_, Some(place), _) => Ok(place),
        (_, None, Some(other)) if !is_new(other) => Err(removed()),
        (Passing::PositionOrName, None, Some(other)) => Err(format!("renamed to `{}`", other.name)),
        (_, None, Some(_)) => Ok(index),
        (_, None, None) => passed(Passing::OtherPositions).ok_or_else(removed),
    }
}

fn changed(old: &Parameter, new: &Parameter) -> Option<String> {
    let name = &old.name;
    if is_rest(new) && !is_rest(old) {
        return None;
    }
    if !fits(&old.accepts, &new.accepts) {
        return Some(retyped(&format!("type of `{name}`"), &old.accepts, &new.accepts));
    }
    if old.optional && !new.optional && !new.tested {
        return Some(format!("parameter `{name}` is now required"));
    }
    let (before, after) = (old.default.as_ref()?, new.default.as_ref()?);
    // A literal that was given a name, or the reverse, is most likely the same value.
    (before != after && is_constant(before) == is_constant(after))
        .then(|| format!("default of `{name}` changed from `{before}` to `{after}`"))
}

/// `LIMIT`, or `module.LIMIT`.
fn is_constant(value: &str) -> bool {
    let name = value.rsplit('.').next().unwrap_or(value);
    value.contains(char::is_uppercase) && name.chars().all(|c| c.is_uppercase() || c == '_')
}
