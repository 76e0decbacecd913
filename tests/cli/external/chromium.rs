//! The HTML page in a real browser.

use serde_json::Value;

use crate::support::{World, assert_holds};

const HOSTILE: &str = "<script>document.title='ran'</script><img src=x onerror=alert(1)>";

/// The page allows no script, so another page holds it in a frame and reports on it.
const INSPECTOR: &str = r#"<iframe src="page.html" width="380" height="800"></iframe><script>
onload = () => {
  const page = frames[0].document, style = frames[0].getComputedStyle(page.body);
  const brightness = colour => Number(colour.match(/\d+/)[0]);
  document.body.textContent = "FACTS" + encodeURIComponent(JSON.stringify({
    title: page.title,
    text: page.body.innerText,
    active: page.querySelectorAll("script, img, link, iframe, object, [src]").length,
    requests: frames[0].performance.getEntriesByType("resource").length,
    dark: brightness(style.backgroundColor) < brightness(style.color),
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  })) + "FACTS";
};
</script>"#;

const CHROMIUM: &str = r#"chromium --headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files \
    --user-data-dir="$(mktemp -d)" $([ "$(id -u)" != 0 ] || echo --no-sandbox)"#;

fn inspect(world: &World, options: &str) -> Value {
    let dom = world.ok(&format!("{CHROMIUM} {options} --dump-dom file://$HOME/inspector.html"));
    let encoded = dom.split("FACTS").nth(1).unwrap_or_else(|| panic!("no facts in {dom}"));
    let mut parts = encoded.split('%');
    let mut json = parts.next().unwrap().as_bytes().to_vec();
    parts.for_each(|it| {
        json.extend(hex::decode(&it[..2]).unwrap().iter().chain(&it.as_bytes()[2..]))
    });
    serde_json::from_slice(&json).unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn the_page_shows_text_as_text_in_both_themes_on_a_narrow_screen() {
    let world = World::small();
    world.require("chromium --version");
    world.write("answer", &format!("{HOSTILE}\n{}\n", "wide".repeat(200)));
    world.write("<img src=x>", "");
    world.write("../inspector.html", INSPECTOR);
    let _ = world.feed("git vow verify --html ~/page.html", "All tests pass").exits(1);

    for (options, dark) in [("", false), ("--force-dark-mode", true)] {
        let facts = inspect(&world, options);
        assert_eq!(facts["title"], "Review required · git-vow");
        assert_eq!([&facts["active"], &facts["requests"]], [0, 0]);
        assert_eq!([&facts["dark"], &facts["overflows"]], [dark, false]);
        for words in ["All tests pass", "<img src=x>", &format!("wrong answer: {HOSTILE}")] {
            assert_holds(facts["text"].as_str().unwrap(), words);
        }
    }
}
