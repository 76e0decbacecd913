//! The options that write a verdict or a report as a document.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Error, Result};
use crate::cli::report::for_tools::{Results, annotations, code_quality, junit, sarif};
use crate::cli::report::verdict::VerdictReport;
use crate::cli::report::{Page, html, markdown, pull_request};
use crate::cli::ui;
use crate::config::Config;
use crate::git::Repo;
use crate::pull_request::PullRequest;
use crate::redact::Redactor;

const STDOUT: &str = "-";

type Render<'a> = &'a dyn Fn() -> Result<String>;

#[derive(clap::Args)]
pub struct Documents {
    /// Write Markdown for a pull request to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    markdown: Option<PathBuf>,
    /// Write one self-contained page to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    html: Option<PathBuf>,
    /// Write JUnit XML to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    junit: Option<PathBuf>,
    /// Write SARIF to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    sarif: Option<PathBuf>,
    /// Write GitLab's Code Quality report to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    code_quality: Option<PathBuf>,
    /// Write annotations for GitHub Actions to this file, or else to stdout
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = STDOUT)]
    annotations: Option<PathBuf>,
}

impl Documents {
    /// Writes those that were asked for. Unless one takes stdout, the usual report goes there.
    pub fn report(
        &self,
        repo: &Repo,
        config: &Config,
        report: &VerdictReport,
        as_json: bool,
        page: impl FnOnce(&VerdictReport) -> Page,
    ) -> Result<()> {
        let html = || html::render(report, repo, config.redactor()?);
        let results = || Results::of_verdict(report);
        let is_free = self.write(as_json, &|| markdown::render(report), &html, &results)?;
        if is_free { ui::report(report, as_json, page) } else { Ok(()) }
    }

    /// As `report`, for a pull request.
    pub fn pull_request(
        &self,
        repo: &Repo,
        redactor: &Redactor,
        report: &PullRequest,
        as_json: bool,
    ) -> Result<()> {
        let html = || pull_request::html(report, repo, redactor);
        let results = || Results::of_pull_request(report);
        let is_free = self.write(as_json, &|| pull_request::markdown(report), &html, &results)?;
        if is_free { ui::report(report, as_json, pull_request::page) } else { Ok(()) }
    }

    /// Writes those that were asked for, and says whether stdout is still free.
    fn write(
        &self,
        as_json: bool,
        markdown: &dyn Fn() -> String,
        html: Render,
        results: &dyn Fn() -> Results,
    ) -> Result<bool> {
        let forms: [(_, Render); 6] = [
            (&self.markdown, &|| Ok(markdown())),
            (&self.html, html),
            (&self.junit, &|| junit::render(&results())),
            (&self.sarif, &|| Ok(sarif::render(&results()))),
            (&self.code_quality, &|| Ok(code_quality::render(&results()))),
            (&self.annotations, &|| Ok(annotations::render(&results()))),
        ];
        let paths = forms.iter().filter_map(|(path, _)| path.as_ref());
        let on_stdout = paths.filter(|path| is_stdout(path)).count();
        if on_stdout + usize::from(as_json) > 1 {
            return Err(Error::new("only one of the report's forms can go to stdout")
                .hint("name a file for the others, as in: --json --html out.html"));
        }
        for (path, render) in forms {
            if let Some(path) = path {
                write(path, &render()?)?;
            }
        }
        Ok(on_stdout == 0)
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new(STDOUT)
}

fn write(path: &Path, document: &str) -> Result<()> {
    if is_stdout(path) {
        return ui::verbatim(document);
    }
    std::fs::write(path, document).writing(path).map_err(|error| {
        error.hint("name another path; after a verify, the verdict is kept for: git vow verdict")
    })
}
