//! Why a claim is false, without any name that the commits do not hold.

use super::public::PublicNames;
use crate::base::words::Words;
use crate::record::WITHHELD;

/// What the reasons are made of, apart from the names in them.
const OWN_WORDS: Words = Words(
    "a added adds already also and any anything are as at base base's been branch but change \
    changed changes CI code commit commits committed counts default did docs fail failed fails \
    file files has have holds in is it its known last more names neither no none nor not nowhere \
    of on only page parameter passes pushed remote remote-tracking removed repository required \
    still suite test tests that the there to too touches used uses was which work",
);
/// Any other number may be part of a name.
const BEFORE_A_COUNT: Words = Words("adds and counts holds touches");

pub fn published(fact: &str, public: &PublicNames) -> String {
    let mut shown = Vec::<&str>::new();
    for word in fact.split_whitespace() {
        let bare = word.trim_matches(['(', ')', '`', ',', ';', ':']);
        let is_count = bare.parse::<u16>().is_ok()
            && shown.last().is_some_and(|last| BEFORE_A_COUNT.contains(last));
        let place = bare.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok());
        let path = place.map_or(bare, |(path, _)| path);
        if OWN_WORDS.contains(bare) || is_count || public.has_path(path) {
            shown.push(word);
        } else if shown.last() != Some(&WITHHELD) {
            shown.push(WITHHELD);
        }
    }
    shown.join(" ")
}
