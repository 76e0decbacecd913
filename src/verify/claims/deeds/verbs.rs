//! The verbs of change, in any tense.

use crate::base::words::Words;
use crate::verify::claims::claim::Act;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Add,
    /// Its object is what was edited.
    Edit,
    Remove,
    /// Its object goes, or goes elsewhere.
    Move,
    Fix,
    Implement,
    Document,
    /// It tells of an edit, but its object may be no more than used: "wired `a` into `b`".
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tense {
    Past,
    /// "Adds".
    Present,
    /// "Add".
    Bare,
}

const VERBS: [(Verb, Words); 8] = [
    (Verb::Add, Words("add create introduce write extract")),
    (
        Verb::Edit,
        Words(
            "update change modify edit refactor rewrite rework simplify extend expand adjust tweak \
            revise patch",
        ),
    ),
    (Verb::Remove, Words("remove delete drop")),
    (Verb::Move, Words("rename move replace")),
    (Verb::Fix, Words("fix resolve repair")),
    (Verb::Implement, Words("implement")),
    (Verb::Document, Words("document")),
    (
        Verb::Other,
        Words(
            "bump raise lower increase reduce switch convert migrate split merge consolidate \
            restore revert regenerate refresh generate save capture wire export expose deprecate \
            trim clean tighten harden improve clarify correct reword restructure inline hoist \
            define register swap make set pin upgrade enhance",
        ),
    ),
];
/// These look at a thing, or leave it as it is, and the rest are no verbs.
const NO_CHANGE: Words = Words(
    "run ran rerun re-run verify check confirm validate test review inspect read see note found \
    keep kept leave left preserve retain skip use try match mirror follow base relate compare \
    search notice cover flag propose compile audit open close commit push pass fail need require expect reproduce install start \
    stop restart execute call cause unchange untouche only like given before after while today",
);
const IRREGULAR: [(&str, &str); 7] = [
    ("wrote", "write"),
    ("written", "write"),
    ("rewrote", "rewrite"),
    ("rewritten", "rewrite"),
    ("made", "make"),
    ("re-added", "add"),
    ("reimplemented", "rewrite"),
];

impl Verb {
    /// The verb that some words start with.
    pub fn starting(words: Phrase) -> Option<(Self, Tense)> {
        let word = words.first()?.word.as_str();
        let irregular = IRREGULAR.iter().find(|(past, _)| *past == word).map(|it| it.1);
        VERBS.iter().find_map(|&(verb, stems)| match irregular {
            Some(stem) => stems.contains(stem).then_some((verb, Tense::Past)),
            None => Some((verb, stems.iter().find_map(|stem| tense_of(word, stem))?)),
        })
    }

    /// Any other verb, known by its place: before an object, at the start of a report or an item.
    pub fn guessed(words: Phrase) -> Option<(Self, Tense)> {
        let word = words.first()?.word.as_str();
        let is_word = word.len() > 2 && word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let is_no_verb = words.starts_any(&[PREPOSITION, DETERMINER, AUXILIARY, ADVERB, NEGATION])
            || word.ends_with("ing");
        let leaves_as_is = NO_CHANGE.iter().any(|stem| tense_of(word, stem).is_some())
            && !words.starts("noted+it noted+this noted+the+change");
        let tense = match word {
            _ if word.ends_with("ed") && words.len() > 1 => Tense::Past,
            _ if !words.skip(1).starts("the a an all every @ `") => return None,
            _ if word.ends_with('s') && !word.ends_with("ss") => Tense::Present,
            _ => Tense::Bare,
        };
        (is_word && !is_no_verb && !leaves_as_is).then_some((Self::Other, tense))
    }

    pub fn act(self) -> Act {
        match self {
            Self::Add => Act::Added,
            Self::Remove => Act::Removed,
            Self::Move => Act::Moved,
            _ => Act::Changed,
        }
    }
}

fn tense_of(word: &str, stem: &str) -> Option<Tense> {
    if let Some(ending) = stem.strip_suffix('y').and_then(|root| word.strip_prefix(root)) {
        return match ending {
            "y" => Some(Tense::Bare),
            "ies" => Some(Tense::Present),
            "ied" => Some(Tense::Past),
            _ => None,
        };
    }
    match word.strip_prefix(stem)? {
        "" => Some(Tense::Bare),
        "s" | "es" => Some(Tense::Present),
        "d" | "ed" | "ted" | "ped" | "med" | "ned" => Some(Tense::Past),
        _ => None,
    }
}
