//! Tokens that give themselves away: by a vendor's prefix, by their form, or by being random.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::shape::{self, is_digits, is_generated, is_hex, is_identifier_char, pieces};
use super::{Secret, around, end_of, is_among, leading, runs, start_of, trailing};

/// The kind, the least length of what follows a prefix, and the prefixes.
#[rustfmt::skip]
const VENDORS: &[(&str, usize, &[&str])] = &[
    ("github-token", 20, &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"]),
    ("gitlab-token", 18, &[
        "glpat-", "glrt-", "gldt-", "glptt-", "glcbt-", "glft-", "glimt-", "glagent-", "gloas-",
        "glsoat-", "GR1348941",
    ]),
    ("google-key", 20, &["AIza", "ya29.", "GOCSPX-", "1//0"]),
    ("slack-token", 10, &[
        "xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxe.", "xoxo-", "xoxp-", "xoxr-", "xoxs-",
        "xapp-",
    ]),
    ("stripe-key", 14, &["sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "whsec_"]),
    ("sendgrid-key", 32, &["SG."]),
    ("pypi-token", 20, &["pypi-"]),
    ("private-key", 40, &[
        "AGE-SECRET-KEY-", "LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", "LS0tLS1CRUdJTiBQUklWQVRF",
    ]),
    ("api-key", 20, &[
        "sk-", "sk_", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-", "pcsk_", "lsv2_", "csk-",
        "fw_", "hf_",
    ]),
    ("api-token", 20, &[
        "npm_", "rubygems_", "dop_v1_", "doo_v1_", "dor_v1_", "shpat_", "shpss_", "shpca_",
        "shppa_", "lin_api_", "lin_oauth_", "hvs.", "hvb.", "hvr.", "dckr_pat_", "dckr_oat_",
        "dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "sq0atp-", "sq0csp-", "ntn_", "figd_", "PMAK-",
        "NRAK-", "NRII-", "glsa_", "glc_", "sntrys_", "sntryu_", "sbp_", "sb_secret_",
        "pscale_tkn_", "pscale_pw_", "pscale_oauth_", "pul-", "tskey-", "xkeysib-", "xsmtpsib-",
        "ATATT", "ATCTT", "ATBB", "AKCp", "cmVmdGtu", "CFPAT-", "CCIPAT_", "bkua_", "nfp_", "fo1_",
        "fm2_", "HRKU-", "rnd_", "vcp_", "phx_", "sqp_", "squ_", "sqa_", "ops_", "pat-na1-",
        "pat-eu1-", "dt0c01.", "sk.eyJ", "ABSK", "amzn.mws.",
    ]),
    // These also start ordinary names, so more has to follow.
    ("api-token", 30, &["secret_", "re_", "dapi", "EAA", "sl.", "cio", "oy2"]),
];

const SHORTEST: usize = 15;
const LONGEST: usize = 8192;
/// So much of what follows a prefix shows whether it is a token.
const JUDGED_BYTES: usize = 128;
const AWS_PREFIXES: [&str; 4] = ["AKIA", "ASIA", "ABIA", "ACCA"];

/// Shorter random strings are mostly ids, and longer ones data.
const UNLABELLED: std::ops::RangeInclusive<usize> = 32..=160;
/// The same for letters and digits alone, since most ids have a prefix or a dash.
const SHORTEST_PLAIN: usize = 20;
/// Near a random string, these say that it is no secret.
const PUBLIC_LABELS: &str = "base boundary cert certificate checksum cid commit cursor data digest \
    ecdsa ed etag fingerprint h hash id ids integrity md nonce pub public rsa sha signature sum \
    toolu srvtoolu msg req call ses session resp run thread asst chatcmpl pk cs price";

pub fn of_vendors(text: &str) -> Vec<Secret<'_>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(|c: char| c.is_ascii_alphanumeric()) {
        at += gap;
        let (before, rest) = text.split_at(at);
        let word = leading(rest, |c| c.is_ascii_alphanumeric());
        // The letter of `\n` and the digits of `%3D` are no part of the word after them.
        let escape = [('\\', 1), ('%', 2)].into_iter().find(|(mark, _)| before.ends_with(*mark));
        let unescaped = escape.and_then(|(_, length)| rest.get(length..));
        let found = token(before, rest).or_else(|| token("", unescaped?));
        at = found.as_ref().map_or(at + word.len(), |it| super::place(text, it.text).end);
        secrets.extend(found);
    }
    secrets
}

fn token<'a>(before: &str, rest: &'a str) -> Option<Secret<'a>> {
    if rest.as_bytes().get(..SHORTEST)?.iter().any(u8::is_ascii_whitespace) {
        return None;
    }
    let rest = start_of(rest, LONGEST);
    let is_inside_name = before.ends_with(['-', '_', '.', '/', '+']);
    prefixed(rest, is_inside_name).or_else(|| shaped(rest, is_inside_name))
}

fn prefixed(rest: &str, is_inside_name: bool) -> Option<Secret<'_>> {
    VENDORS.iter().find_map(|&(kind, least, prefixes)| {
        let prefix = prefixes.iter().find(|prefix| rest.starts_with(**prefix))?;
        let is_distinct = prefix.len() >= 4 && least < 30;
        let (after, may_hold_dots) = (&rest[prefix.len()..], prefix.ends_with('.') || is_distinct);
        let whole = || &rest[..prefix.len() + body(after, may_hold_dots).len()];
        let body = body(start_of(after, JUDGED_BYTES), may_hold_dots);
        let longest = runs(body, |c| c.is_ascii_alphanumeric()).map(str::len).max()?;
        let is_random = is_generated(body)
            && (is_distinct || (!is_inside_name && longest >= 10 && !shape::is_uuid(body)));
        let is_token = body.len() >= least
            && (is_random || ((is_distinct || *prefix == "sk-") && longest >= least));
        is_token.then(|| Secret { kind, text: whole() })
    })
}

fn body(rest: &str, may_hold_dots: bool) -> &str {
    let fits = |c| is_identifier_char(c) || "-+=".contains(c) || (may_hold_dots && c == '.');
    leading(rest, fits).trim_end_matches('.')
}

fn shaped(rest: &str, is_inside_name: bool) -> Option<Secret<'_>> {
    let word = leading(rest, |c| c.is_ascii_alphanumeric());
    let after = &rest[word.len()..];
    let found = |kind, length: usize| Some(Secret { kind, text: &rest[..length] });
    let is_hex_after = |prefix: &str, text: &str| {
        text.strip_prefix(prefix).is_some_and(|hex| hex.len() == 32 && is_hex(hex))
    };
    if word.len() == 20
        && AWS_PREFIXES.iter().any(|it| word.starts_with(it))
        && word == word.to_ascii_uppercase()
    {
        return found("aws-key", 20);
    }
    // Telegram's: the bot's number, a colon, and 35 characters.
    if word.len() >= 8 && is_digits(word.trim_start_matches("bot")) {
        let key = body(after.strip_prefix(':')?, false);
        return found("api-token", word.len() + 1 + key.len())
            .filter(|_| (34..=36).contains(&key.len()) && !shape::is_id(key) && is_generated(key));
    }
    if is_inside_name && !word.starts_with("eyJ") {
        return None;
    }
    let whole = leading(rest, |c| is_identifier_char(c) || "-.~".contains(c)).trim_end_matches('.');
    if whole.len() < 24 {
        return None;
    }
    let parts: Vec<_> = whole.split('.').collect();
    let is_jwt = word.starts_with("eyJ") && parts.len() >= 2 && parts[0].len() >= 10;
    let is_token = match parts[..] {
        _ if is_jwt => return found("jwt", whole.len()),
        // Entra ID's client secrets.
        _ if whole.get(4..6) == Some("Q~") => whole.len() >= 36,
        // Terraform Cloud's.
        [_, "atlasv1", key] => key.len() >= 40,
        // Discord's.
        [id, time, key] => {
            id.len() >= 23 && time.len() == 6 && key.len() >= 27 && is_generated(whole)
        }
        // Airtable's.
        [id, key] => id.starts_with("pat") && id.len() == 17 && key.len() == 64,
        // Twilio's, Mailgun's and Mailchimp's.
        _ => {
            is_hex_after("SK", whole)
                || is_hex_after("key-", whole)
                || (is_hex_after("", word) && after.starts_with("-us") && whole.len() <= 37)
        }
    };
    found("api-token", whole.len()).filter(|_| is_token)
}

/// Random strings that stand alone, as the secret half of an AWS key pair does.
pub fn unlabelled(text: &str) -> Vec<Secret<'_>> {
    let (mut secrets, mut is_in_armour) = (Vec::new(), false);
    for line in text.lines() {
        // Private keys are found elsewhere, so this is a certificate, a public key or a signature.
        is_in_armour =
            line.contains("-----BEGIN ") || (is_in_armour && !line.contains("-----END "));
        let words = runs(line, |c| is_identifier_char(c) || "+/-".contains(c));
        let random =
            words.filter(|word| !is_in_armour && is_random(word) && stands_alone(line, word));
        secrets.extend(random.map(|text| Secret { kind: "secret", text }));
    }
    secrets
}

fn is_random(word: &str) -> bool {
    let share = |class: fn(&u8) -> bool| word.bytes().filter(class).count() * 100 / word.len();
    let is_plain = || word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_short = (SHORTEST_PLAIN..*UNLABELLED.start()).contains(&word.len());
    (UNLABELLED.contains(&word.len()) || (is_short && is_plain()))
        && share(u8::is_ascii_uppercase) >= 15
        && share(u8::is_ascii_lowercase) >= 15
        && share(u8::is_ascii_digit) > 0
        && pieces(word).count() * 3 >= word.len()
        && is_generated(word)
        && !shape::is_location(word)
        && !is_encoded_text(word)
}

fn stands_alone(line: &str, word: &str) -> bool {
    let (before, after) = around(line, word);
    let near = end_of(before, 24);
    let joined = trailing(near, |c| !c.is_whitespace() && !"\"'`=".contains(c));
    let own_prefix = word.split_once(['_', '-']).map(|(prefix, _)| prefix).unwrap_or_default();
    let labels: Vec<_> = pieces(near).filter(|it| !is_digits(it)).collect();
    let mut labels = labels.into_iter().rev().take(2).chain(pieces(own_prefix).take(1));
    let is_file = after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphanumeric));
    !is_file && !joined.contains(['/', '.', '\\']) && !labels.any(|it| is_among(PUBLIC_LABELS, it))
}

/// Base64 of text that holds neither a login nor any other secret.
fn is_encoded_text(word: &str) -> bool {
    let bytes = STANDARD_NO_PAD.decode(word).ok();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).is_some_and(|text| {
        let is_login = text.contains(':') && !text.contains([' ', '{', '/']);
        !is_login && super::mask(&text) == text
    })
}
