//! `fix`: what it keeps, removes and withholds, and that Google's verdicts stay as they were.

use proptest::prelude::*;
use robotscope::analyze;
use robotscope::jobs::diff::{LIMITS, diff};
use robotscope::jobs::fix::{Options, Refusal, Repair, Revive, fix};
use robotscope::parser::{GOOGLE, LINE_LIMIT, SIZE_LIMIT};
use robotscope::policy::{Policy, Verdict};

const VAULT: &str = "User-agent: *\nDisallow: /vault\n";

fn with(body: impl AsRef<[u8]>, options: &Options) -> Repair {
    let repair = fix(body.as_ref(), None, options).expect("a repair");
    let again = Options { drop_lines: [].into(), revive: Revive::Nothing, ..*options };
    assert_eq!(fix(repair.text.as_bytes(), None, &again).expect("a repair").text, repair.text);
    repair
}

fn fixed(body: impl AsRef<[u8]>) -> Repair {
    with(body, &Options::default())
}

fn revived(body: impl AsRef<[u8]>) -> Repair {
    with(body, &Options { revive: Revive::All, ..Options::default() })
}

fn chosen(body: impl AsRef<[u8]>, line: usize) -> Repair {
    with(body, &naming([line]))
}

fn naming<const N: usize>(lines: [usize; N]) -> Options {
    Options { revive: Revive::Lines(lines.into()), ..Options::default() }
}

fn dropped(body: &str, line: usize) -> String {
    with(body, &Options { drop_lines: [line].into(), ..Options::default() }).text
}

fn field_case(name: &str) -> Vec<u8> {
    std::fs::read(crate::common::in_package("tests/data/field-cases").join(name))
        .expect("a field case")
}

fn blocks(text: &str, path: &str) -> bool {
    blocks_for("ExampleBot", text, path)
}

fn blocks_for(agent: &str, text: &str, path: &str) -> bool {
    Policy::parse(&GOOGLE, text.as_bytes()).decide(agent, path).verdict == Verdict::Disallow
}

/// A file of exactly `size` bytes: `head`, comments, then `tail`.
fn padded(head: &[u8], tail: &[u8], size: usize) -> Vec<u8> {
    let mut padding = format!("#{:998}\n", " padding").repeat(size / 1000).into_bytes();
    padding.truncate(size - head.len() - tail.len() - 1);
    [head, &padding, b"\n", tail].concat()
}

#[test]
fn a_clean_file_comes_back_byte_for_byte() {
    for clean in [
        "",
        "# only a comment",
        "user-agent:*\r\n\tDISALLOW :\t/a  # why \r\n \r\nAllow: \nCrawl-delay: 5\n\n\n",
        "# café 👩‍💻\nUser-agent: *\nDisallow: /%c3%a9\nSitemap: https://example.com/s.xml",
    ] {
        let repair = fixed(clean);
        assert_eq!(repair.text, clean);
        assert!(
            repair.applied.is_empty() && repair.effects.is_empty() && !repair.needs_attention()
        );
    }
    assert!(fixed(field_case("benign-lookalikes.txt")).applied.is_empty());
}

#[test]
fn spells_keys_and_encodes_paths_and_keeps_the_rest() {
    let body = b"\xef\xbb\xbf# caf\xe9\r\nUser agent: *\r\nCrawl delay: 5\r\nDisalow /\xc3\xa9 # x\r\nhello\r\n";
    let expected =
        "# café\r\nUser-agent: *\r\nCrawl-delay: 5\r\nDisallow: /%C3%A9 # x\r\n# hello\r\n";
    assert_eq!(fixed(body).text, expected);
}

#[test]
fn what_would_be_a_guess_is_left() {
    let body = "User-agent: MJ12bot\nDisallow: admin\nDisallow: /a b\n";
    let repair = fixed(body);
    assert_eq!((&*repair.text, repair.conforms), (body, false));
    assert!(repair.remaining.iter().any(|left| left.line == Some(1)));
}

#[test]
fn takes_the_rules_out_of_a_sound() {
    let repair = fixed(field_case("wav-unguarded.txt"));
    assert_eq!(repair.text, "# not live: User-agent: *\nDisallow: /vault\n");
    assert!(repair.needs_attention());
    let repair = revived(field_case("wav-unguarded.txt"));
    assert_eq!(repair.text, "User-agent: *\nDisallow: /vault\n");
    assert!(!repair.needs_attention());
}

#[test]
fn wide_and_compressed_files_are_decoded_and_the_change_is_listed() {
    for (name, layer) in [("utf16-notepad.txt", "UTF-16LE"), ("gzip-unlabelled.txt", "gzip")] {
        let repair = fixed(field_case(name));
        assert!(blocks(&repair.text, "/vault") && !repair.needs_attention());
        assert_eq!(repair.decoded_from, [layer]);
        assert_eq!(repair.effects[0].parser, Some(&GOOGLE));
    }
    let gzip = field_case("gzip-unlabelled.txt");
    assert!(fix(&gzip[..gzip.len() - 12], None, &Options::default()).is_err());
}

#[test]
fn wide_text_after_plain_text_is_only_offered() {
    let wide =
        "Allow: /vault/keys\r\nAllow: /vault/more\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let body: Vec<u8> = b"User-agent: *\nDisallow: /vault\n".iter().copied().chain(wide).collect();
    assert!(blocks(&fixed(&body).text, "/vault/keys"));
    assert!(!blocks(&revived(&body).text, "/vault/keys"));
}

#[test]
fn revives_only_the_lines_that_are_named() {
    let body = "User-agent: *\nDisallow: /a\0Allow: /a/b\n\u{200b}Disallow: /c\n";
    let repair = chosen(body, 3);
    assert_eq!(repair.text, "User-agent: *\nDisallow: /a\n# not live: Allow: /a/b\nDisallow: /c\n");
    assert!(repair.needs_attention());
    assert_eq!(fix(body.as_bytes(), None, &naming([1])).unwrap_err(), Refusal::NothingToRevive(1));
}

#[test]
fn what_is_withheld_shows_in_a_scan_and_can_be_revived_later() {
    let cautious = fixed("User-agent: *\nDisallow: /a\0Allow: /a/b\n").text;
    assert_eq!(analyze(cautious.as_bytes(), None).findings[0].code.name, "withheld-directive");
    assert_eq!(revived(cautious).text, "User-agent: *\nDisallow: /a\nAllow: /a/b\n");
}

#[test]
fn a_garbled_value_is_made_live_only_by_naming_its_line() {
    let body = "User-agent: *\nDisallow: /\0drafts/\n";
    for repair in [fixed(body), revived(body)] {
        assert_eq!(repair.text, "User-agent: *\nDisallow: /\n# damaged: Disallow: /drafts/\n");
        assert!(repair.needs_attention());
    }
    assert_eq!(chosen(body, 2).text, "User-agent: *\nDisallow: /drafts/\n");
}

#[test]
fn a_rule_that_the_size_limit_cuts_is_whole_or_withheld() {
    let with_room =
        fixed([&padded(b"User-agent: *\n", b"Disallow: /", SIZE_LIMIT)[..], b"private\n"].concat());
    assert!(with_room.text.starts_with("User-agent: *\nDisallow: /private\n# padding"));
    assert!(!with_room.needs_attention() && !with_room.keeps_verdicts);

    let rules = (0..32_000).map(|n| format!("Disallow:/{n:05}\n")).collect::<Vec<_>>().concat();
    let body = format!("User-agent:*\nDisallow:/abcdefghijklmn\n{rules}Disallow:/private\n");
    assert_eq!(&body[SIZE_LIMIT - 11..SIZE_LIMIT], "\nDisallow:/");
    let without_room = fixed(&body);
    assert_eq!(without_room.text.matches("# not live: ").count(), 1);
    assert!(!blocks(&without_room.text, "/open") && without_room.needs_attention());
    assert!(without_room.text.ends_with("\nDisallow:/private\n"), "other crawlers read on");
}

#[test]
fn a_revived_rule_never_joins_a_stranger() {
    let body = padded(b"User-agent: *\nDisallow: /a\n", b"", SIZE_LIMIT);
    let body = [&body[..], b"User-agent: Other\nDisallow: /\n"].concat();
    let repair = chosen(&body, GOOGLE.lines(&body).count());
    assert!(
        repair.text.starts_with("User-agent: *\nDisallow: /a\nUser-agent: Other\nDisallow: /\n")
    );
    assert_eq!(revived("Disallow: /a\n").text, "User-agent: *\nDisallow: /a\n");
}

#[test]
fn only_the_authors_own_ban_closes_a_site() {
    for (body, is_authors) in [
        ("User-agent: *\nDisalllow: /\n", true),
        ("-e User-agent: *\nDisallow: /\n", true),
        ("User-agent: * Disallow: /\n", true),
        ("Disallow: /\n", false),
        ("# User-agent: *\nDisallow: /\n", false),
        ("User-agent: *\nDisallow: /a\n\n# User-agent: BadBot\nDisalllow: /\n", false),
        ("# User-agent: BadBot\n# Disallow: /a\nUser-agent: *\nDisalllow: /\n", true),
        ("User-agent: all\nDisallow: /\n", false),
        ("User-agent: *\nDisallow: all\n", false),
        ("User-agent: *\nDisallow: '/'\n", false),
        ("-e User-agent: *\nDisallow: \"/\"\n", false),
        ("User-agent: *\nDisallow:\n/\n", false),
        ("User-agent: *\nDeny: /\n", false),
        ("User-agent: *\nDisallow: /a\n<p># Disallow: /</p>\n", false),
        (
            "User-agent: *\nDisallow: /a\n<p>User-agent:&nbsp;BadBot</p>\n<p>Disallow: /</p>\n",
            false,
        ),
        ("User-agent: * Disallow: /a # Disallow: /\n", false),
        ("User-agent: *\nDisallow: /\x01\n", false),
        ("User-agent: *\nDisallow: /\x1b[Dprivate/\n", false),
    ] {
        let repair = revived(body);
        assert_eq!(blocks(&repair.text, "/open"), is_authors, "{body:?}");
        assert_eq!(repair.needs_attention(), !is_authors, "{body:?}");
    }
}

#[test]
fn no_fix_opens_a_site_unless_its_line_is_named() {
    let body = "User-agent: *\nDisallow: /\nAlow: /*\n";
    assert_eq!(revived(body).text, body);
    assert!(!blocks(&chosen(body, 3).text, "/open"));
}

#[test]
fn groups_are_parted_without_losing_the_rules_for_star() {
    let body = "User-agent: bingbot\nCrawl-delay: 10\n\nUser-agent: *\nDisallow: /checkout/\n";
    assert_eq!(chosen(body, 1).text, body.replace("10\n", "10\nDisallow: /checkout/\n"));
    let body = "User-agent: *\nCrawl-delay: 10\n\nUser-agent: BadBot\nDisallow: /\n";
    assert_eq!(revived(body).text, body);
    assert_eq!(chosen(body, 1).text, body.replace("10\n", "10\nDisallow:\n"));
}

#[test]
fn the_rules_for_star_are_copied_only_once_they_are_repaired() {
    let named = "User-agent: Googlebot\nDisallow: /drafts/\n";
    let merged = "User-agent: Googlebot\nCrawl-delay: 1\nUser-agent: Other\nDisallow: /drafts/\n";
    for group in [named, merged] {
        for faulty in [
            "Disallow: search/\n",
            "Disalllow: /search/\n",
            "# not live: Disallow: /search/\n",
            "Disallow: /search/\nAllow: /search/",
        ] {
            let body = format!("User-agent: *\n{faulty}\nDisallow: /admin/\n{group}");
            let text = with(&body, &naming([2, 5])).text;
            for path in ["/search/", "/admin/"] {
                assert!(blocks_for("Googlebot", &text, path), "{path} in {text}");
            }
        }
    }
}

#[test]
fn both_forms_of_revive_can_be_given_at_once() {
    for flags in [["--revive", "--revive=5"], ["--revive=5", "--revive"]] {
        let command = [&["fix", "samples/audit/robots.txt", "-o", "-"], &flags[..]].concat();
        let run = crate::common::robotscope(command);
        assert_eq!(run.code, 0, "{run:?}");
        for path in ["/checkout/", "/drafts/"] {
            assert!(blocks_for("Googlebot", &run.stdout, path), "{run:?}");
        }
    }
}

#[test]
fn a_ban_that_star_loses_is_not_copied_to_another_group() {
    let star = "User-agent: *\nCrawl-delay: 1\nUser-agent: BadBot\nDisallow: /\n";
    let bing = "User-agent: bingbot\nCrawl-delay: 1\nUser-agent: Other\nDisallow: /drafts/\n";
    for body in [[star, bing].concat(), [bing, star].concat()] {
        let text = with(&body, &naming([1, 5])).text;
        assert!(!blocks_for("bingbot", &text, "/") && blocks_for("BadBot", &text, "/"), "{text}");
    }
}

#[test]
fn a_fix_that_waits_for_another_on_its_line_is_still_made() {
    let body = "User-agent: bingbot, Yandex\nCrawl-delay: 1\nUser-agent: Other\nDisallow: /a\n";
    let text = chosen(body, 1).text;
    assert!(text.contains("\nUser-agent: Yandex\n"), "{text}");
    assert!(!blocks_for("bingbot", &text, "/a"), "{text}");
}

#[test]
fn a_named_fix_that_other_fixes_make_moot_is_not_skipped_in_silence() {
    let body = "User-agent: *\nDisallow: /admin/\nUser-agent: Googlebot\nDisallow: admin/\n";
    let refusal = fix(body.as_bytes(), None, &naming([3, 4])).unwrap_err();
    assert_eq!(refusal, Refusal::NoLongerApplies(3));
}

#[test]
fn a_rule_that_markup_spoils_is_not_passed_as_clean() {
    let body = "<html><body><pre>\nUser-agent: *\nDisallow: /vault</pre></body></html>";
    assert!(fixed(body).needs_attention());
    assert_eq!(revived(body).text, VAULT);
}

#[test]
fn reviving_gives_what_was_meant_and_leaves_nothing_to_decide() {
    for (body, meant) in [
        (
            "User-agent: *\nAlllow: /a/b\nDisallow: /*.pdf$\n",
            "User-agent: *\nAllow: /a/b\nDisallow: /*.pdf$\n",
        ),
        (
            "User-agent * Disallow: /a\nDisallow: /b\n",
            "User-agent: *\nDisallow: /a\nDisallow: /b\n",
        ),
        ("- User-agent: *\0\nDisallow: /vault\n", VAULT),
        ("User-agent:\nGooglebot\nDisallow: /a\n", "User-agent: Googlebot\nDisallow: /a\n"),
        (
            "User-agent: *\nDisalllow: /a\nUser-agent: Bingbot, Yandex\nDisallow: /a\nDisallow: /b\n",
            "User-agent: *\nDisallow: /a\nUser-agent: Bingbot\nUser-agent: Yandex\nDisallow: /a\nDisallow: /b\n",
        ),
    ] {
        let repair = revived(body);
        assert_eq!((&*repair.text, repair.needs_attention()), (meant, false), "{body:?}");
    }
}

#[test]
fn what_has_several_readings_stays_until_its_line_is_named() {
    for line in [
        "<p>Disallow:&nbsp;/c/</p>",
        "<p>Disalllow: /b/</p>",
        "Disallow: /c - old stuff",
        "<?php if ($staging) { ?>\nDisallow: /b\n<?php } ?>",
    ] {
        let body = format!("{VAULT}{line}\n");
        let repair = revived(&body);
        assert!(repair.text == body && repair.needs_attention(), "{line}");
    }
    let body = "User-agent: * Disallow: /a # Disallow: /\n";
    assert_eq!(chosen(body, 1).text, "User-agent: *\nDisallow: /a # Disallow: /\n");
}

#[test]
fn a_directive_in_injected_content_is_not_revived() {
    let spam = r#"<div style="display:none"><a href="http://casino.example/">a</a> Sitemap: http://casino.example/s.xml</div>"#;
    assert!(!revived(format!("{VAULT}{spam}\n")).text.contains("\nSitemap"));
    fixed("User-agent: *<script src=\"//a.example/x.js\"></script>\x1b[0m\nDisallow: /a\n");
}

#[test]
fn a_merge_conflict_waits_for_the_owner() {
    let body = "User-agent: *\n<<<<<<< HEAD\nDisallow: /a\n=======\nDisallow: /b\n>>>>>>> topic\n";
    let repair = revived(body);
    assert!(repair.text == body && repair.needs_attention());
    assert_eq!(chosen(body, 2).text, "User-agent: *\nDisallow: /a\n");
}

#[test]
fn a_legacy_path_keeps_its_rule_and_gets_a_twin() {
    let body = b"User-agent: *\nDisallow: /caf\xe9/\n";
    assert!(fixed(body).needs_attention());
    assert_eq!(revived(body).text, "User-agent: *\nDisallow: /caf%E9/\nDisallow: /caf%C3%A9/\n");
}

#[test]
fn dropping_a_line_never_merges_groups() {
    let body = "User-agent: a\nDisallow: /a\n\nUser-agent: b\nCrawl-delay: 9\nDisallow: /b\n";
    assert_eq!(dropped(body, 2), body.replace("Disallow: /a", "Disallow:"));
    let orphans =
        "User-agent: a\nDisallow: /a\n\n# no agent: Crawl-delay: 9\n# no agent: Disallow: /b\n";
    assert_eq!(dropped(body, 4), orphans);
    let options = Options { drop_lines: [7].into(), ..Options::default() };
    assert_eq!(fix(body.as_bytes(), None, &options).unwrap_err(), Refusal::NoSuchLine(7));
}

#[test]
fn the_rules_of_a_void_agent_do_not_pass_to_the_group_before() {
    let body = b"User-agent: ExampleBot\nDisallow: /a\nUser-agent: *\xa0\nDisallow: /b\n";
    assert!(!blocks(&fixed(body).text, "/b"));
    assert!(revived(body).text.ends_with("User-agent: *\nDisallow: /b\n"));
}

#[test]
fn a_comment_cannot_hide_a_rule_for_python() {
    for separator in ["\x0b", "\x0c", "\x1c", "\u{85}", "\u{2028}"] {
        let repair = fixed(format!("User-agent: *\nDisallow: /a\n# note{separator}Disallow: /b\n"));
        assert_eq!(repair.text, "User-agent: *\nDisallow: /a\n# note Disallow: /b\n");
        let changed: Vec<_> = repair.effects.iter().filter_map(|e| Some(e.parser?.name)).collect();
        let splitting = ["urllib", "urllib-legacy", "protego", "crawler-commons"];
        assert_eq!(changed, splitting[..if separator.is_ascii() { 3 } else { 4 }]);
    }
}

#[test]
fn groups_that_merge_for_another_parser_are_listed() {
    let repair = fixed("User-agent: a\nsee also: this\nUser-agent: b\nDisallow: /b\n");
    let effect =
        repair.effects.iter().find(|e| e.parser.is_some_and(|p| p.name == "robots-parser"));
    let (agent, change) = effect.unwrap().verdicts.as_ref().unwrap().each().next().unwrap();
    assert_eq!((agent, &*change.url, change.new.verdict), ("a", "/b", Verdict::Disallow));
}

#[test]
fn a_repair_pushes_no_rule_over_the_size_limit() {
    let tail = b"Disallow: /last\n";
    let unchanged = fixed(padded("User-agent: *\nDisallow: /é\n".as_bytes(), tail, SIZE_LIMIT));
    assert!(unchanged.text.contains("/é") && unchanged.applied.is_empty());
    let packed = fixed(padded(b"User-agent: *\nDisallow: /\xe9\xe9\n", tail, SIZE_LIMIT));
    assert!(packed.text.starts_with("User-agent: *\nDisallow: /%E9%E9\nDisallow: /last\n#"));
}

#[test]
fn a_repair_pulls_no_rule_under_the_size_limit() {
    let body = padded(b"\xef\xbb\xbfUser-agent: *\n", b"Disallow: /a\n", SIZE_LIMIT);
    let repair = fixed([&body[..], b"Disallow: /\n"].concat());
    assert!(blocks(&repair.text, "/a") && !blocks(&repair.text, "/open"));
    assert!(repair.text.ends_with("# not live: Disallow: /\n") && repair.needs_attention());
}

#[test]
fn a_repair_pushes_no_path_over_the_line_limit() {
    let valid = format!("User-agent: *\nDisallow: /{}\n", "é".repeat(LINE_LIMIT / 3));
    assert_eq!(fixed(&valid).text, valid);
    let invalid = [b"User-agent: *\nDisallow: /", &b"a\xe9".repeat(LINE_LIMIT / 3)[..]].concat();
    let refusal = fix(&invalid, None, &Options::default()).unwrap_err();
    assert!(matches!(refusal, Refusal::NotUtf8(2)), "{refusal}");
    with(&invalid, &Options { drop_lines: [2].into(), ..Options::default() });
}

#[test]
fn a_rule_that_was_an_accident_is_kept_and_pointed_out() {
    let body =
        std::fs::read(crate::common::in_package("samples/accidental-directive.txt")).unwrap();
    let repair = fixed(body);
    assert!(blocks(&repair.text, "/open"));
    assert!(repair.needs_attention());
}

#[test]
fn injected_content_goes_and_the_rules_stay() {
    for (name, expected) in [
        ("php-in-comment.txt", VAULT.to_owned()),
        ("php-warning.txt", VAULT.to_owned()),
        ("orders-to-agents.txt", VAULT.to_owned()),
        ("hidden-link-spam.txt", VAULT.to_owned()),
    ] {
        let repair = revived(field_case(name));
        assert_eq!((repair.text, repair.errors), (expected, 0), "{name}");
    }
    let erased = fixed(field_case("erased-line.txt"));
    assert!(!erased.text.contains('\x1b') && erased.text.contains("Allow: /vault/keys"));
    let doorways = fixed(field_case("doorway-sitemaps.txt")).text;
    assert_eq!(doorways.matches("\n# suspicious: Sitemap: https://").count(), 2);
}

#[test]
fn no_cap_lets_injected_content_through() {
    let block = |n| format!("# <?php eval($_GET[{n}]); ?>\nDisallow: /{n}\nSitemap: file:///{n}\n");
    let blocks: String = (0..LIMITS.findings_per_code + 100).map(block).collect();
    let body = format!("# mine\n{VAULT}{blocks}");
    let repair = fixed(body);
    assert!(
        repair.text.starts_with("# mine\n")
            && !repair.text.contains("eval")
            && !repair.text.contains("\nSitemap")
    );
    assert_eq!(repair.rules, LIMITS.findings_per_code + 101);
}

#[test]
fn code_inside_a_live_rule_is_not_passed_as_clean() {
    let body = "User-agent: *\nDisallow: /vault<script>eval(atob(location.hash))</script>\n";
    let repair = fixed(body);
    assert!(repair.text.starts_with(body) && repair.needs_attention());
    assert_eq!(chosen(body, 2).text, VAULT);
}

#[test]
fn every_line_with_a_repeated_fault_is_mended() {
    let body = "User-agent: *\nDisalllow: /a\nDisalllow: /b\nDisallow: /c Allow: /c/d\nDisallow: /e Allow: /e/f\n";
    let expected = "User-agent: *\nDisallow: /a\nDisallow: /b\nDisallow: /c\nAllow: /c/d\nDisallow: /e\nAllow: /e/f\n";
    assert_eq!(revived(body).text, expected);
    assert!(!blocks(&fixed(body).text, "/a"));
}

#[test]
fn a_colon_in_the_value_is_not_taken_for_the_missing_one() {
    let repair =
        revived("User-agent: *\nDisallow /wiki/Talk:Main\nsitemap https://example.com/s.xml\n");
    assert_eq!(
        repair.text,
        "User-agent: *\nDisallow: /wiki/Talk:Main\nSitemap: https://example.com/s.xml\n"
    );
}

#[test]
fn a_comment_loses_whole_control_sequences_and_keeps_its_words() {
    let coloured = fixed(format!("# \x1b[1;31mKeep\x1b[0m out\n{VAULT}"));
    assert_eq!(coloured.text, format!("# Keep out\n{VAULT}"));
    // As `iconv -t ISO-2022-JP` writes it.
    let japanese = fixed(format!("# \x1b$BF|K\\8l\x1b(B\n{VAULT}"));
    assert_eq!(japanese.text, format!("# 日本語\n{VAULT}"));
}

#[test]
fn comments_beside_the_rules_in_a_page_are_kept_without_a_space_too() {
    let rules = "#mine\nUser-agent: *\n#Disallow: /old\nDisallow: /vault #why\n";
    let page = format!(
        "<html><style>\n#top,\n#end {{\ncolor: #fff\n}}</style><pre>\n{rules}</pre></html>\n"
    );
    assert_eq!(fixed(page).text, rules);
}

#[test]
fn a_line_break_that_was_spelt_out_is_not_revived_with_the_value() {
    for mark in [r"\n", r"\r\n", "<br>", "<br />"] {
        let body = ["User-agent: *", "Disallow: /a", "Disallow: /b\n"].join(mark);
        let text = revived(body).text.replace('\r', "");
        assert_eq!(text, "User-agent: *\nDisallow: /a\nDisallow: /b\n", "{mark}");
    }
}

#[test]
fn what_is_no_robots_txt_is_refused() {
    for body in [&field_case("fallback-page.txt")[..], b"Not found", b"{\"error\": 1}", &[7; 900]] {
        assert_eq!(fix(body, None, &Options::default()).unwrap_err(), Refusal::NoRules);
    }
    let page = "<html><body>User-agent: *<br>Disallow: /a<br></body></html>";
    assert_eq!(
        fix(page.as_bytes(), None, &Options::default()).unwrap_err(),
        Refusal::OnlyDeadRules
    );
    assert_eq!(revived(page).text, "User-agent: *\nDisallow: /a\n");
}

/// Pieces that make lines, break them, and hide things in them.
fn hostile_body() -> impl Strategy<Value = Vec<u8>> {
    #[rustfmt::skip]
    const PIECES: &[&[u8]] = &[
        b"\nUser-agent: *", b"\nUser-agent: a", b"\nuseragent b", b"\nDisallow: /", b"\nDisallow: /a",
        b"\nAllow: /a", b"\nAllow:", b"\nDisalow /b", b"\nSitemap: https://example.com/s.xml",
        b"\nCrawl-delay: 1", b"\nCrawl-delay 2", b"User-agent: c", b"Disallow: /c", b"\n", b"\n", b"\r", b"\r\n",
        b" ", b"\t", b"#", b"# note", b"word", b"*", b"$", b":", b"%", b"\0", b"\x0b", b"\x1b[2K", b"\xe9",
        b"\xc3\xa9", b"\xc2\xa0", b"\xc2\x85", b"\xe2\x80\x8b", b"\xef\xbb\xbf", b"<b>", b"<!--", b"-->",
        b"<?php eval($_GET[1]); ?>", b"<div style=\"display:none\"><a href=\"https://example.net\">x</a></div>",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn any_repair_is_plain_stable_and_equivalent(body in hostile_body()) {
        let repair = match fix(&body, None, &Options::default()) {
            Err(Refusal::NoRules | Refusal::OnlyDeadRules) => return Ok(()),
            other => other.unwrap(),
        };
        let (text, shown) = (&repair.text, body.escape_ascii());
        prop_assert!(!text.contains(|c: char| c.is_control() && !"\t\r\n".contains(c)), "{shown}");
        prop_assert_eq!(repair.applied.is_empty(), text.as_bytes() == body, "{}", shown);
        let (old, new) = (analyze(&body, None), analyze(text.as_bytes(), None));
        prop_assert!(!repair.decoded_from.is_empty() || diff(&old, &new).raw.equivalent() == Some(true));
        let again = fix(text.as_bytes(), None, &Options::default());
        prop_assert_eq!(again.map(|again| again.text), Ok(text.clone()), "{}", shown);
        prop_assert!(!revived(&body).text.contains('\0'));
    }
}

#[test]
fn a_file_saved_as_rich_text_comes_back_as_it_was_typed() {
    let text_edit = r"{\rtf1\ansi\ansicpg1252\cocoartf2761
\cocoatextscaling0\cocoaplatform0{\fonttbl\f0\fswiss\fcharset0 Helvetica;}
{\colortbl;\red255\green255\blue255;}
{\*\expandedcolortbl;;}
\pard\tx566\pardirnatural\partightenfactor0

\f0\fs24 \cf0 # caf\'e9 \uc0\u55358 \u56598  \{1\}\
User-agent: *\
Disallow: /vault\
Sitemap: {\field{\*\fldinst{HYPERLINK x}}{\fldrslt https://example.com/s.xml}}}";
    let repair = fixed(text_edit);
    assert_eq!(repair.text, format!("# café 🤖 {{1}}\n{VAULT}Sitemap: https://example.com/s.xml"));
    assert!(repair.decoded_from == ["RTF"] && !repair.effects.is_empty() && repair.conforms);

    let word_pad = "{\\rtf1\\ansi\\ansicpg1251\\deff0{\\fonttbl{\\f0\\fnil Calibri;}}\r\n\
        {\\*\\generator Riched20}\\viewkind4\\uc1\\pard\\f0 # \\'e4\\u1072?\\par\r\n\
        User-agent: *\\par\r\nDis{\\b allow}: /vault{\\v /hidden}\\par\r\n}\r\n\0";
    assert_eq!(fixed(word_pad).text, format!("# да\n{VAULT}"));

    let two_fonts = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 A;}}
\f0 # \'e0{\f1\'e0}\'e0\par User-agent: *\par Disallow: /vault\par}";
    assert_eq!(fixed(two_fonts).text, format!("# àаà\n{VAULT}"));
}

#[test]
fn rules_that_a_rich_text_editor_does_not_show_stay_live() {
    let polyglot = format!("{{\\rtf1\\ansi{{\\*\\note\n{VAULT}}}User-agent: none\\par}}");
    assert!(blocks(&fixed(polyglot).text, "/vault"));
    let with_decoy =
        format!("{{\\rtf1 User-agent: *\\par Disallow: /vaults\\par{{\\*\\x\n{VAULT}}}}}");
    assert!(blocks(&fixed(with_decoy).text, "/vault"));
}

#[test]
fn the_account_lists_a_few_changed_verdicts_once_for_all_who_share_them() {
    let rules = ["/a", "/b", "/c", "/d", "/e"].map(|path| format!("Disalow: {path}\n")).concat();
    let body = format!("User-agent: *\n{rules}");
    let account =
        crate::common::robotscope_with_stdin(["fix", "-", "-o", "-"], body.as_bytes()).stderr;
    assert_eq!(account.matches("Changed verdicts").count(), 1, "{account}");
    assert!(account.contains("and wget)") && account.contains("… and 2 more"), "{account}");
}
