//! `--urls` and `--from`: plain lists, tables and sitemaps.

use std::io::Write;

use crate::common::{Run, robotscope, robotscope_with_stdin, text};

const A: &str = "https://example.com/a.pdf";
const B: &str = "https://example.com/b";

/// Runs `command` on a list called `name`.
fn run(command: &[&str], name: &str, list: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join(name);
    std::fs::write(&path, list).expect("a file");
    robotscope([command, &[path.to_str().expect("UTF-8"), "--format=json"], flags].concat())
}

fn check(name: &str, list: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    run(&["check", "samples/bom.txt", "Googlebot", "--urls"], name, list, flags)
}

fn filled(list: &str) -> String {
    list.replace("{A}", A).replace("{B}", B)
}

fn column(run: &Run, field: &str) -> Vec<String> {
    run.json().iter().map(|it| text(it, field).to_owned()).collect()
}

/// `warning` is what standard error must hold; if it is empty, there must be no warning.
#[track_caller]
fn assert_reads(name: &str, list: &str, urls: &[&str], warning: &str) {
    let run = check(name, filled(list), &[]);
    assert_eq!(column(&run, "url"), urls, "{list:?}: {run:?}");
    let warnings: String = run.stderr.lines().filter(|line| line.contains(name)).collect();
    assert!(warnings.contains(warning), "{list:?}: {run:?}");
    assert_eq!(warnings.is_empty(), warning.is_empty(), "{list:?}: {run:?}");
}

#[track_caller]
fn assert_refuses(name: &str, list: &str, cause: &str) {
    let run = check(name, filled(list), &[]);
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
}

#[test]
fn a_table_gives_its_url_column() {
    for table in [
        "{A},200\n{B},200",
        "200;{A}\r\n\r\n;\r\n404;{B}\r\n",
        "{A};0,5\n{B};1,5\n",
        "{A},text/html; charset=utf-8\n{B},text/html; charset=utf-8\n",
        "\u{feff}\"Status\",\"Address\"\r\"200\",\"{A}\"\r\"200\",\"{B}\"\r",
        "#,URL\n#1,{A}\n# checked, and fine\n#2,{B}\n",
        "Title, URL\n\"two\nlines, \"\"quoted\"\"\", {A}\nb, \"{B}\"\n",
        "URL,Status\n{A},200\n\u{feff}URL,Status\n{B}\n",
        "URL\tStatus\n{A}\t200\n{B}\t200\n",
        "URL\n{A}\n{B}\n",
        "Title,URL\n# of pages,{A}\nx,{B}\n",
        "sep=,\n{A},1,2\n{B},3,4\n",
    ] {
        assert_reads("list.CSV", table, &[A, B], "");
    }
    assert_reads("list.csv", "URL;n\n/a,b;1\n/c,d;2\n", &["/a,b", "/c,d"], "");
    assert_reads("list.tsv", "/a,b\t1\n/c;d\t2\n", &["/a,b", "/c;d"], "");
    assert_reads("list.txt", "x\t{A}\t200\n\t{B}\n", &[A, B], "");
}

#[test]
fn a_table_of_one_column_cuts_no_url() {
    for urls in [["/shoes,red.pdf", "/b"], ["/a;v=1.pdf", "/b.jsp;id=2"], ["/p/1,2", "/b;c"]] {
        let lines = urls.join("\r\n");
        assert_refuses("l.csv", &lines, "may separate two columns or belong to the URL");
        let table = format!("URL\r\n{lines}");
        assert_reads("l.csv", &table, &urls, "");
        assert_eq!(column(&check("l.csv", table, &["--column=URL"]), "url"), urls);
    }
    assert_eq!(column(&check("l.csv", "/a,x\n", &["--column=1"]), "url"), ["/a"]);
}

#[test]
fn what_is_skipped_or_chosen_is_said() {
    assert_reads("l.csv", "All pages, 2024\n\nURL;n\n{A};1\n", &[A], "line 1 was skipped");
    assert_reads("l.csv", "Export\nAdresse;n\n{A};1\n", &[A], "lines 1-2");
    assert_reads("l.csv", "Site:,{B}\nURL,n\n{A},1\n", &[A], "line 1 was skipped");
    assert_reads("l.csv", "URL,n\n/a.pdf b,1\n", &["/a.pdf b"], "line 2: the text after the space");
    assert_reads("l.csv", "Canonical,Address\n{B},{A}\n", &[A], "column 2 (`Address`) was read");
}

#[test]
fn several_url_columns_need_a_choice() {
    let table = "Source,Target URL\n{A},{B}\n";
    assert_refuses("l.csv", table, "1 (`Source`) and 2 (`Target URL`); choose one with --column");
    for (choice, url) in [("1", A), ("target url", B)] {
        assert_eq!(column(&check("l.txt", filled(table), &["--column", choice]), "url"), [url]);
    }
    assert!(check("l.csv", filled(table), &["--column=x"]).stderr.contains("no column has"));
}

#[test]
fn a_bad_row_is_an_error_that_names_its_line() {
    for (table, cause) in [
        ("URL,n\n\n\n{A},1\n\n,2\n", "line 6: column 1 (`URL`) is empty"),
        ("URL,n\r\n{A},\"a\r\nb\"\r\nTotal,2\r\n", "line 4: `Total` is neither"),
        ("example.com/a,1\n{B},2\n", "line 1: `example.com/a` is neither"),
        ("URL,n\n{A},\"5 inch\n{B},2\n", "line 2: a quote is not closed"),
        ("URL,n\n{A},\"x\n{B},\"y\n", "line 2: a quote is not closed"),
        ("URL,n\n{A},1\n\"{B}", "line 3: a quote is not closed"),
        ("URL,n\n{A},b,1\n", "line 2: the number of cells is 3"),
        ("{A}\n{B},200\n", "line 2: the number of cells is 2"),
        ("URL\n{A},200\n", "line 2: the number of cells is 2"),
        ("Title\tURL\n\"Best\t{A}\nA 27\"\t{B}\n", "line 2: a quote is not closed"),
        ("URL,Title\n{A},\"Best\n{B},A 27\"\n", "line 2: a quote is not closed"),
        ("URL,n\n", "no column holds a URL"),
        ("", "lists no URL"),
    ] {
        assert_refuses("l.csv", table, cause);
    }
}

#[test]
fn a_plain_list_keeps_urls_whole_and_drops_remarks() {
    assert_reads("l.txt", "/a,b\n/c;d#e\n\"/f g\"\n", &["/a,b", "/c;d#e", "/f g"], "");
    assert_reads("l.txt", "URL\n{A}  # see {B}, or not\n{B}\t# two\n", &[A, B], "");
    assert_reads("l.txt", "{A} brochure\n{B} (old)\n", &[A, B], "line 1 and 1 more");
    let spaced = ["/annual report.pdf", "/?q=red shoes"];
    assert_reads("l.txt", &spaced.join("\n"), &spaced, "read as part of the URL");
    assert_refuses("l.txt", "{A}\n{A} -> {B}\n", "line 2: it has two URLs");
    assert_refuses("l.txt", "{A} see /other/\n", "line 1: it has two URLs");
    for line in ["{A}, brochure", "{A}: brochure", "{A} was old.pdf"] {
        assert_refuses(
            "l.txt",
            &format!("/a\n{line}"),
            "line 2: it is not clear where the URL ends",
        );
    }
    assert_refuses("l.txt", "{A}\n\nexample.com/b\n", "line 3: `example.com/b` is neither");
}

#[test]
fn a_table_under_another_name_is_not_misread_in_silence() {
    for table in ["{A},200\n{B},404\n", "URL;n\n{A};1\n", "\"{A}\",\"x\"\n", "{A}, x\n"] {
        assert_refuses("l.txt", table, "name it .csv or add --column");
    }
    assert_reads("l.txt", "/a\n/b,200\n", &["/a", "/b,200"], "line 2: `/b,200` was read as one");
    assert_reads("l.txt", "/a,x\n/b,y\n", &["/a,x", "/b,y"], "every line has a `,`");
}

const SITEMAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- <url><loc>/comment</loc></url> -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:i">
  <url><image:image><image:loc>/image</image:loc></image:image><loc>
    https://example.com/?a=1&amp;b=&#50;
  </loc><image:loc>/image</image:loc></url>
  <url><loc><![CDATA[https://example.com/?c&d]]></loc><lastmod/></url>
  <s:url xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><s:loc>/e</s:loc></s:url>
</urlset>"#;

#[test]
fn a_sitemap_gives_its_locations_from_a_file_or_a_pipe() {
    let urls = ["https://example.com/?a=1&b=2", "https://example.com/?c&d", "/e"];
    assert_reads("sitemap.xml", SITEMAP, &urls, "");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(SITEMAP.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    let args = ["check", "samples/bom.txt", "Googlebot", "--urls=-", "--format=json"];
    assert_eq!(column(&robotscope_with_stdin(args, &gzip), "url"), urls);
    assert_eq!(column(&check("sitemap.xml.gz", &gzip, &[]), "url"), urls);
    assert!(check("s.xml.gz", &gzip[..gzip.len() - 9], &[]).stderr.contains("cut short"));
}

#[test]
fn a_sitemap_that_is_not_whole_is_an_error() {
    for end in (0..SITEMAP.len()).step_by(13) {
        assert_eq!(check("s.xml", &SITEMAP[..end], &[]).code, 2, "{}", &SITEMAP[..end]);
    }
    for (sitemap, cause) in [
        ("<sitemapindex><sitemap><loc>{A}</loc></sitemap></sitemapindex>", "sitemap index"),
        ("<urlset/>", "lists no URL"),
        ("<html><body/></html>", "not a sitemap"),
        ("<urlset>\n<url><loc>{A}</loc></url>\n", "line 2: the file ends before"),
        ("<urlset>\n<url></url></urlset>", "line 2: a `<url>` has no `<loc>`"),
        ("<urlset>\n<loc>{A}</loc></urlset>", "line 2: the element `loc`"),
        ("<urlset>\n\n<url><loc>/?a&b</loc></url></urlset>", "line 3"),
    ] {
        assert_refuses("s.xml", sitemap, cause);
    }
}

#[test]
fn from_reads_tables_and_names_with_spaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a, b #1 (old).txt").display().to_string();
    std::fs::write(&path, "User-agent: *\n").unwrap();
    let scan = |name, list: String| run(&["scan", "--from"], name, list, &[]);
    assert_eq!(column(&scan("l.txt", format!("{path}\n")), "source"), [&*path]);
    let table = scan("l.csv", format!("Owner,File\nAda,\"{path}\"\nBo,missing.txt\n"));
    assert_eq!(column(&table, "source"), [&path, "missing.txt"]);
    assert_eq!(table.code, 2);
    assert!(scan("s.xml", SITEMAP.to_owned()).stderr.contains("only `check --urls`"));
}
