//! Rules in Markdown as the page shows them, fitted to the options in play.
//!
//! A link with a title marks what depends on an option. `[five](#options "checks_needed")` stands for the option's
//! value, and `[You must jump.](#options "capture=forced")` holds only under that setting. A heading
//! with such a link takes its whole section with it.

use evenboard_env::Variant;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Other links become plain text, as the rest of the manual is not at hand. So does any HTML.
pub fn rules_html(markdown: &str, variant: &Variant) -> String {
    let mut events = Vec::new();
    let mut open_link = None;
    for event in sections_in_play(markdown, variant) {
        match event {
            Event::Start(Tag::Link { title, .. }) => open_link = Some((events.len(), title)),
            Event::End(TagEnd::Link) => {
                if let Some((start, title)) = open_link.take() {
                    let passage = events.split_off(start);
                    events.extend(fitted(passage, &title, variant));
                }
            }
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {}
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            other => events.push(other),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

fn sections_in_play<'a>(markdown: &'a str, variant: &Variant) -> Vec<Event<'a>> {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).peekable();
    let mut kept = Vec::new();
    let mut left_out = None;
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Heading { level, .. }) = event
            && left_out.is_none_or(|outer| level <= outer)
        {
            let is_untrue =
                matches!(events.peek(), Some(Event::Start(Tag::Link { title, .. })) if fails(title, variant));
            left_out = is_untrue.then_some(level);
        }
        if left_out.is_none() {
            kept.push(event);
        }
    }
    kept
}

/// Whether a link's title names a setting that `variant` lacks.
fn fails(title: &str, variant: &Variant) -> bool {
    title.split_once('=').is_some_and(|(option, wanted)| variant.text(option) != wanted)
}

/// A marked passage, corrected if `variant` makes it untrue.
fn fitted<'a>(passage: Vec<Event<'a>>, title: &str, variant: &Variant) -> Vec<Event<'a>> {
    let tag = |tag: &'a str| vec![Event::InlineHtml(tag.into())];
    let inserted = |text: String| [tag("<ins>"), vec![Event::Text(text.into())], tag("</ins>")].concat();
    match title.split_once('=') {
        Some((option, _)) if fails(title, variant) => {
            let correction = inserted(format!("(in this game, {option} is {})", variant.text(option)));
            [tag("<del>"), passage, tag("</del> "), correction].concat()
        }
        None if variant.get(title) != Variant::new(variant.spec()).get(title) => {
            inserted(variant.text(title))
        }
        _ => passage,
    }
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    fn html(markdown: &str, variant: &str) -> String {
        super::rules_html(markdown, AnyGame::parse(variant).unwrap().variant())
    }

    #[test]
    fn marked_passages_follow_the_options() {
        let text = r#"[Eight](#options "target") win. [Jump.](#options "capture=forced") [More](other.md)"#;
        assert_eq!(html(text, "first-to-8"), "<p>Eight win. Jump. More</p>\n");
        assert_eq!(
            html(text, "first-to-8:width=5,capture=optional"),
            "<p><ins>5</ins> win. <del>Jump.</del> <ins>(in this game, capture is optional)</ins> More</p>\n"
        );
    }

    #[test]
    fn a_section_for_another_setting_is_left_out() {
        let text = "## [A](#options \"mode=throne\")\na\n### Within\nw\n## B\nb";
        assert_eq!(html(text, "dice-chess"), "<h2>B</h2>\n<p>b</p>\n");
        assert!(html(text, "dice-chess:mode=throne").starts_with("<h2>A</h2>\n<p>a</p>\n<h3>Within"));
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(html("a <b>b</b> ![c](c.png)", "first-to-8"), "<p>a &lt;b&gt;b&lt;/b&gt; c</p>\n");
    }
}
