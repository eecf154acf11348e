//! The marks of source code: what PHP, JavaScript, Python and the shells have, and prose and URLs
//! do not. One mark is enough in text that someone took the trouble to encode; in the open, where
//! comments talk about code, a check also wants syntax around it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::finder::Finder;
use crate::span::Span;

/// What a piece of code can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Power {
    Decodes,
    Runs,
    TakesInput,
    ReadsVisitor,
    Connects,
    WritesFiles,
    ChangesPage,
}

impl Power {
    /// A verb phrase for a sentence.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Decodes => "decodes hidden text",
            Self::Runs => "runs other code or commands",
            Self::TakesInput => "takes input from a request",
            Self::ReadsVisitor => "reads what a visitor stores or types",
            Self::Connects => "contacts another machine",
            Self::WritesFiles => "writes files",
            Self::ChangesPage => "changes or redirects the page",
        }
    }
}

/// The marks, separated by commas, and what each group shows that the code can do.
const MARKS: [(Option<Power>, &str); 8] = [
    (None, "<?php,<?=,<script,<iframe,function(,import os,import socket,#!/usr/,#!/bin/"),
    (
        Some(Power::Decodes),
        "base64_decode(,gzinflate(,gzuncompress(,gzdecode(,str_rot13(,strrev(,hex2bin(,atob(,\
         unescape(,fromCharCode(,b64decode(,base64 -d",
    ),
    (
        Some(Power::Runs),
        "eval(,eval request,assert(,exec(,execSync(,system(,passthru(,popen(,proc_open(,\
         create_function(,call_user_func(,new Function(,__import__(,subprocess.,child_process,\
         phpinfo(,/bin/sh,/bin/bash,| bash,|bash,| sh,|sh,powershell -,| iex,iex(",
    ),
    (
        Some(Power::TakesInput),
        "$_GET[,$_POST[,$_REQUEST[,$_COOKIE[,$_FILES[,php://input,Request(\",\
         Request.Form(,Request.QueryString(,request.getParameter(",
    ),
    (
        Some(Power::ReadsVisitor),
        "document.cookie,document.forms,localStorage.,querySelector(,querySelectorAll(,\
         getElementById(,addEventListener(",
    ),
    (
        Some(Power::Connects),
        "fetch(,XMLHttpRequest(,sendBeacon(,new WebSocket(,new Image(,curl_exec(,fsockopen(,\
         file_get_contents(,urlopen(,socket.socket(,DownloadString(,/dev/tcp/,\
         curl http,wget http,curl -,wget -",
    ),
    (Some(Power::WritesFiles), "file_put_contents(,move_uploaded_file(,fwrite("),
    (
        Some(Power::ChangesPage),
        "document.write(,createElement(,.innerHTML,location.href,location.replace(,\
         window.location,document.location",
    ),
];

/// A mark of code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub span: Span,
    pub power: Option<Power>,
}

/// The marks in `bytes` that are not part of a longer word, as in `medieval(`.
pub(crate) fn marks(bytes: &[u8]) -> impl Iterator<Item = Mark> {
    static SEARCH: LazyLock<(Finder, Vec<Option<Power>>)> = LazyLock::new(|| {
        let all = MARKS.iter().flat_map(|&(power, list)| list.split(',').map(move |m| (m, power)));
        let (marks, powers): (Vec<_>, _) = all.unzip();
        (Finder::new(marks), powers)
    });
    let (search, powers) = &*SEARCH;
    let splits_word = |at: usize| {
        Span::at(at.wrapping_sub(1), 2).of(bytes).iter().filter(|b| b.is_ascii_alphabetic()).count()
            == 2
    };
    search.find_iter(bytes).filter_map(move |found| {
        let power = *powers.get(found.literal)?;
        let is_whole = !splits_word(found.range.start) && !splits_word(found.range.end);
        is_whole.then(|| Mark { span: found.range.into(), power })
    })
}

/// What the code in `bytes` can do, without repeats.
pub(crate) fn powers(bytes: &[u8]) -> BTreeSet<Power> {
    let mut powers = BTreeSet::new();
    powers.extend(marks(bytes).filter_map(|mark| mark.power));
    powers
}
