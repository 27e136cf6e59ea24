//! The parts that all pages share. `maud` escapes every value that is not already [`Markup`].

use std::fmt::Display;

use evenboard_support::words::capitalised;
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use crate::VERSION;

/// A whole file, which loads nothing and runs nothing.
pub(super) fn page(kind: &str, variant: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width,initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none';style-src 'unsafe-inline'";
                meta name="generator" content={ "Evenboard " (VERSION) };
                title { (variant) " · " (kind) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { b { "Evenboard" } span { (kind) } }
                main { (body) }
                footer {
                    "Written by Evenboard " (VERSION) ". A score is a side's share of the wins, with a draw as half a win."
                }
            }
        }
    };
    page.into_string() + "\n"
}

pub(super) fn is_empty(markup: &Markup) -> bool {
    markup.0.is_empty()
}

/// A titled part of a page. It is left out if its body is empty.
pub(super) fn section(title: &str, lead: &str, body: Markup) -> Markup {
    html! {
        @if !is_empty(&body) {
            section { h2 { (title) } @if !lead.is_empty() { p.lead { (lead) } } (body) }
        }
    }
}

/// What a reader sees first: the `heading` and the `text` beside a `picture`, or on a narrow screen around it.
pub(super) fn first_screen(variant: &str, heading: Markup, picture: Markup, text: Markup) -> Markup {
    html! {
        section.first {
            div.heading { p.game { (game_title(variant)) } (heading) }
            div.picture { (picture) }
            div.text { (text) }
        }
    }
}

/// A variant without the hash of its rules, which means nothing to a reader.
fn game_title(variant: &str) -> String {
    let (game, options) = variant.split_once(':').unwrap_or((variant, ""));
    let name = capitalised(&game.split('@').next().unwrap_or(game).replace('-', " "));
    if options.is_empty() { name } else { format!("{name}, with {}", options.replace(',', ", ")) }
}

/// A part that stays shut until it is asked for. It is left out if its body is empty.
pub(super) fn fold(title: &str, body: Markup) -> Markup {
    html! { @if !is_empty(&body) { details.fold { summary { (title) } (body) } } }
}

/// A picture with its caption.
pub(super) fn figure(title: &str, note: &str, body: Markup) -> Markup {
    html! { figure { figcaption { b { (title) } span { (note) } } (body) } }
}

/// Figures side by side. It is left out if there are none.
pub(super) fn gallery(figures: Markup) -> Markup {
    html! { @if !is_empty(&figures) { div.gallery { (figures) } } }
}

pub(super) fn warnings<'a>(sentences: impl IntoIterator<Item = &'a String>, are_serious: bool) -> Markup {
    html! { @for sentence in sentences { p.warning.serious[are_serious] { (with_code(sentence)) } } }
}

/// A titled part of a section. It is left out if its body is empty.
pub(super) fn panel(title: &str, note: &str, body: Markup) -> Markup {
    html! {
        @if !is_empty(&body) {
            div.panel { h3 { (title) } p.note { (note) } (body) }
        }
    }
}

/// A table of text or markup. It is left out if it has no rows.
pub(super) fn table<T: Render, const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [T; N]>,
) -> Markup {
    let rows: Vec<_> = rows.into_iter().collect();
    html! {
        @if !rows.is_empty() {
            div.scroll tabindex="0" {
                table {
                    tr { @for name in header { th { (name) } } }
                    @for row in &rows {
                        tr { @for cell in row { td { (cell) } } }
                    }
                }
            }
        }
    }
}

/// Text in which backticks mark code. A whole command has a line of its own, and one click selects it.
pub(super) fn with_code(text: &str) -> Markup {
    html! {
        @for (number, part) in text.split('`').enumerate() {
            @if number % 2 == 1 { code.command[part.starts_with("evenboard ")] { (part) } } @else { (part) }
        }
    }
}

/// A list of sentences in which backticks mark code. It is left out if there are none.
pub(super) fn bullets(sentences: &[String]) -> Markup {
    html! {
        @if !sentences.is_empty() {
            ul.points { @for sentence in sentences { li { (with_code(sentence)) } } }
        }
    }
}

/// Small coloured labels. The style sheet has a class for each word.
pub(super) fn chips(words: impl IntoIterator<Item = impl Display>) -> Markup {
    html! {
        @for word in words { span class={ "chip " (word) } { (word) } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_once() {
        let markup = panel("<script>", "", chips(["\"><&"]));
        let expected = "<div class=\"panel\"><h3>&lt;script&gt;</h3><p class=\"note\"></p>\
                        <span class=\"chip &quot;&gt;&lt;&amp;\">&quot;&gt;&lt;&amp;</span></div>";
        assert_eq!(markup.into_string(), expected);
    }
}
