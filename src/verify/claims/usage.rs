//! Claims about where a name occurs: that nothing uses it, or that it is gone.

use super::clause::{self, Link, Sentence};
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};
use super::{Claim, ClaimKind, limits};

const REMOVES: WordPattern = WordPattern(
    "remove removes removed removing delete deletes deleted deleting drop drops dropped purge \
    purged eliminate eliminated strip stripped scrubbed",
);
const REPLACES: WordPattern = WordPattern(
    "rename renames renamed replace replaces replaced migrate migrated converted switched swapped",
);
const USERS: WordPattern = WordPattern(
    "caller callers user users consumer consumers dependents importers call+sites callsites \
    downstream+impact",
);
const OCCURRENCES: WordPattern = WordPattern(
    "reference references occurrence occurrences mention mentions usage usages use uses instance \
    instances trace traces calls call imports hits matches call+sites",
);
const USES: WordPattern = WordPattern(
    "uses use calls call imports import references reference depends+on depend+on relies+on \
    rely+on reads needs using calling importing used called imported referenced",
);
/// One of these can be unused where it stands, whoever else uses the name.
const MENTIONS: WordPattern = WordPattern(
    "import imports call calls parameter parameters param params argument arguments arg args \
    variable variables local binding assignment reference references use uses usage require \
    include includes dependency dependencies prop props check branch",
);
const EVERYWHERE: WordPattern = WordPattern(
    "everywhere throughout codebase repo repository repo-wide project-wide tree \
    across+the+project across+the+workspace across+all globally",
);
const SEARCHES: WordPattern =
    WordPattern("search+for searched+for searching+for grep grepping grepped rg");
const NO_HITS: WordPattern =
    WordPattern("nothing empty no+matches no+hits no+results no+occurrences");
const UNUSED: WordPattern =
    WordPattern("unused now-unused now-dead dead unreferenced orphaned uncalled");

/// `earlier` is the name last mentioned, for "nothing else calls it".
pub fn no_dependents(sentence: &Sentence, at: usize, earlier: Option<&str>) -> Vec<Claim> {
    let words = sentence.clause(at);
    let names = if let Some(object) = removed_as_unused(words) {
        // "Unused `json`, `os` and `time` imports".
        let list = (at..).take_while(|&item| sentence.is_joined_to_next(item));
        let mut list = list.map_while(|item| sentence.clause(item + 1).trim("the").strip("@"));
        if list.any(|rest| rest.starts(MENTIONS)) {
            return Vec::new();
        }
        sentence.names_from(at, object)
    } else if words.is_made_of(&[UNUSED, WordPattern("now code")])
        && sentence.previous(at).has(REMOVES)
        && !sentence.previous(at).has(MENTIONS)
    {
        let Some(name) = sentence.previous(at).name() else { return Vec::new() };
        vec![name]
    } else if let Some(subject) = said_to_be_unused(words) {
        let mut names = sentence.names_to(at, subject);
        let refers_back = subject
            .is_only("it they that this the old function method helper module file pattern type");
        if refers_back && !words.has("downstream") {
            names = or_earlier(names, earlier);
        }
        if names.is_empty() && !words.has("no anywhere elsewhere") {
            return Vec::new();
        }
        names
    } else if let Some(object) = used_by_nothing(words).or_else(|| none_found(sentence, at)) {
        or_earlier(sentence.names_from(at, object), earlier)
    } else {
        return Vec::new();
    };
    one_each(Claim::new(ClaimKind::NoDependents), &names)
}

/// "Remove unused `parse`". Without a name it is only tidying.
fn removed_as_unused(words: Phrase) -> Option<Phrase> {
    let (before, object) = words.split(REMOVES)?;
    if !object.ends("as+unused as+dead as+dead+code") && !object.take(4).has(UNUSED) {
        return None;
    }
    let object = object.until(PREPOSITION);
    let is_symbol = object.name().is_some() && !object.has(MENTIONS);
    (is_symbol && !before.has(NEGATION)).then_some(object)
}

/// The subject of "is unused", "is never called" or "has no callers".
fn said_to_be_unused(words: Phrase) -> Option<Phrase> {
    let (subject, predicate) = words.split(AUXILIARY).unwrap_or((Phrase::default(), words));
    if subject.has(MENTIONS) {
        return None;
    }
    let predicate = predicate.trim_all(&[AUXILIARY, ADVERB]);
    let is_unused = predicate.strip(UNUSED).is_some_and(|rest| {
        // A branch that "was dead" could not be reached, which is another matter.
        !words.ends("was+dead were+dead")
            && rest.trim("code").closes_noun()
            && (!subject.is_empty() || words.starts(AUXILIARY))
    });
    let is_never_used = predicate
        .strip("not never no+longer")
        .and_then(|rest| rest.strip("used called referenced imported"))
        .is_some_and(|rest| {
            // "`flush` was never called" reports a bug, unless it goes on to say "anywhere".
            rest.has("anywhere elsewhere anything outside")
                || rest.is_only(ADVERB)
                    && !words.has("was+never+called was+not were+not is+not+called")
        });
    let has_no_users = predicate.strip("no").is_some_and(|rest| {
        let rest = rest.trim("other remaining more external internal production in-tree known");
        words.has("has have had") && (rest.starts(USERS) || rest.starts("references uses usages"))
    });
    let is_private =
        predicate.strip("only+used used+only only+called only+referenced").is_some_and(|place| {
            (subject.has("@") || subject.is_only("it"))
                && place.starts("here in+this within+this inside+this")
        });
    (!subject.has(NEGATION) && (is_unused || is_private || is_never_used || has_no_users))
        .then_some(subject)
}

/// The object of "nothing else imports", "no other module uses" or "no callers of".
fn used_by_nothing(words: Phrase) -> Option<Phrase> {
    const CODE: WordPattern = WordPattern(
        "other remaining code module modules file files package packages crate crates caller \
        callers component components one # else in the repo codebase tree project production \
        external internal part of function functions service services",
    );
    let (before, rest) = words.split("nothing nobody no")?;
    if before.ends("for") || rest.has("in+the+file in+this+file in+that+file") {
        return None;
    }
    let verb = rest.trim_all(&[CODE, AUXILIARY, ADVERB, WordPattern("outside @")]);
    let has_subject = verb.len() < rest.len() || words.has("nothing nobody");
    if let Some(object) = verb.strip(USES).filter(|object| has_subject && !object.starts("to of")) {
        let is_thing = object
            .is_made_of(&[ADVERB, WordPattern("it them this these directly anywhere")])
            || object.take(4).has("@")
            || object.starts("the this") && object.len() <= 4;
        let is_named_first = before.has("@") && !object.has("@");
        // In "no file reads", the verb is a noun.
        let has_object = !object.is_empty() || is_named_first;
        return (is_thing && has_object).then_some(if is_named_first {
            before
        } else {
            object.until(PREPOSITION)
        });
    }
    let object = rest
        .trim("other remaining more external")
        .strip(USERS)
        .or_else(|| rest.strip("other")?.strip(OCCURRENCES))?;
    let is_existence =
        object.is_made_of(&[ADVERB, AUXILIARY, WordPattern("remain remains left exist found")])
            || object.starts("of for to in outside");
    (is_existence && !rest.starts("user users") && !words.has(REPLACES)).then_some(object)
}

/// What was looked for in "I checked for other callers of `a`, and there are none".
fn none_found<'a>(sentence: &Sentence<'a>, at: usize) -> Option<Phrase<'a>> {
    let outcome = sentence.clause(at);
    if !outcome.ends("none") || !outcome.is_made_of(&[WordPattern("i there found none"), AUXILIARY])
    {
        return None;
    }
    let sought = sentence.previous(at).after("for")?.trim("any other remaining");
    sought.strip(USERS)
}

/// `earlier` is the name last mentioned, for "no references to it remain".
pub fn removed_all(sentence: &Sentence, at: usize, earlier: Option<&str>) -> Vec<Claim> {
    let words = sentence.clause(at);
    let Some(old) = said_to_be_gone(sentence, at) else { return Vec::new() };
    // What is gone from one file may well be left in others.
    let place = old.after("in").and_then(|place| place.take(1).name());
    if place.is_some_and(limits::is_path) {
        return vec![Claim::new(ClaimKind::RemovedAll)];
    }
    let old = old.trim("from").until("with by from in into across as");
    let names = match old.name().or_else(|| searched_for(old)) {
        Some(_) if words.ends("@") && words.names().count() == 1 => sentence.names_from(at, old),
        Some(name) => vec![name],
        None if old.has("`") => Vec::new(),
        None => Vec::from_iter(earlier),
    };
    let count = words.split(OCCURRENCES).and_then(|(before, _)| before.last(2).number());
    one_each(Claim::new(ClaimKind::RemovedAll).counting(count), &names)
}

/// The words that hold the name which is said to be gone.
fn said_to_be_gone<'a>(sentence: &Sentence<'a>, at: usize) -> Option<Phrase<'a>> {
    let words = sentence.clause(at);
    // "I searched for `a`, and found nothing".
    let previous = sentence.previous(at);
    let is_search = previous.has(SEARCHES) || searched_for(previous).is_some();
    // "`a` → `b` everywhere".
    let is_renaming = previous.ends("@")
        && sentence.words.has("@+→+@ @+->+@")
        && words.strip("@").is_some_and(|rest| {
            rest.starts("everywhere") || previous.has(REPLACES) && rest.has(EVERYWHERE)
        });
    if is_search && words.has(NO_HITS) || is_renaming {
        return Some(if is_renaming { previous.last(1) } else { previous });
    }
    every_occurrence_removed(words, with_the_verb(sentence, at))
        .or_else(|| none_left(words))
        .or_else(|| gone_everywhere(words))
}

/// The clause, or the one before it in "removed `a` and every reference to it".
fn with_the_verb<'a>(sentence: &Sentence<'a>, at: usize) -> Phrase<'a> {
    let words = sentence.clause(at);
    let is_further_object = at > 0
        && sentence.clauses[at].link == Link::And
        && words.starts("all every")
        && words.ends("it them @");
    if is_further_object { sentence.clause(at - 1) } else { words }
}

/// "Removed every reference to", "all usages of … have been replaced".
fn every_occurrence_removed<'a>(words: Phrase<'a>, verb: Phrase) -> Option<Phrase<'a>> {
    let rest = words.after("all every last")?;
    if verb.take(2).has(REPLACES) && rest.starts("@+with `+with @+to") {
        return Some(rest);
    }
    let (modifiers, old) = rest.split(OCCURRENCES)?;
    let is_removed = (verb.has(REMOVES) || verb.has(REPLACES) || old.has("gone are+now+@"))
        && !verb.until("all every last").has(NEGATION);
    // Call sites are switched *to* the new name.
    let is_new = rest.has("call+sites+to") && verb.has(REPLACES);
    let is_named = old.starts("of to") && !is_new || modifiers.has("@");
    (modifiers.len() <= 3 && is_removed && is_named && !old.has("not"))
        .then_some(if modifiers.has("@") { modifiers } else { old })
}

/// "No occurrences of … remain", "a search for … finds nothing".
fn none_left(words: Phrase) -> Option<Phrase> {
    let is_search = words.has(SEARCHES) || searched_for(words).is_some();
    if is_search && words.has(NO_HITS) {
        return Some(words);
    }
    let (before, after) = words.split(OCCURRENCES)?;
    let is_none =
        before.last(3).has("no") && !before.has("other nothing #") || clause::answers_no(after);
    let remains = words.has("remain remains remaining left leftover more anywhere lingering");
    let is_its_own = before.has("has have had") || before.starts("with");
    if !is_none || !remains || is_its_own {
        return None;
    }
    Some(if before.has("@") { words.since("there") } else { after })
}

/// "Renamed … everywhere", "… is gone from the repo", "… no longer appears anywhere".
fn gone_everywhere(words: Phrase) -> Option<Phrase> {
    if words.has("no+longer+appears not+appear no+longer+occurs no+longer+exists")
        && (words.has("anywhere") || words.has(EVERYWHERE))
    {
        return Some(words);
    }
    let (before, after) =
        words.split(REMOVES).or_else(|| words.split(REPLACES)).or_else(|| words.split("gone"))?;
    let is_everywhere =
        after.splits(EVERYWHERE).any(|(_, rest)| rest.closes_noun() || rest.starts("the"));
    let is_total = is_everywhere || words.has("completely entirely fully") && before.has(AUXILIARY);
    let old = if before.has("@") { before } else { after.until("to") };
    let is_named =
        old.trim_all(&[DETERMINER, WordPattern("from of old legacy deprecated")]).take(2).has("@")
            || old.starts("it");
    // A file that is deleted may still be spoken of.
    let is_a_file =
        old.name().is_some_and(limits::is_path) && !words.has(REPLACES) && !words.has("everywhere");
    (is_total && is_named && !is_a_file && !before.has(NEGATION) && !before.ends(PREPOSITION))
        .then_some(old)
}

/// The pattern in a quoted `grep` or `rg` command.
fn searched_for(words: Phrase<'_>) -> Option<&str> {
    words.0.iter().find_map(|token| {
        let command = token.raw.trim_start_matches("git ");
        let arguments = command.strip_prefix("grep ").or_else(|| command.strip_prefix("rg "))?;
        let pattern = arguments.split(' ').find(|argument| !argument.starts_with('-'))?;
        Some(pattern.trim_matches(['"', '\'']))
    })
}

fn or_earlier<'a>(names: Vec<&'a str>, earlier: Option<&'a str>) -> Vec<&'a str> {
    if names.is_empty() { Vec::from_iter(earlier) } else { names }
}

/// Two named symbols are two claims.
fn one_each(claim: Claim, names: &[&str]) -> Vec<Claim> {
    if names.is_empty() {
        return vec![claim];
    }
    names.iter().map(|name| claim.clone().about(Some(name))).collect()
}
