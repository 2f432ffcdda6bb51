//! Generates the tests of `tests/doc_examples` from the Rust code blocks of the Markdown pages.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The variables that an example may use without declaring them.
const INPUTS: &str = "Inputs { router, route, from, to, points, stops, depots, customers }";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../README.md");
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut tests = String::new();
    for page in pages {
        let blocks = extract_rust_blocks(&fs::read_to_string(&page)?);
        if !blocks.is_empty() {
            tests += &generate_test(&page, &blocks);
        }
    }
    assert!(!tests.is_empty(), "README.md and docs/ have no Rust code blocks");
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(output_directory.join("doc_examples.rs"), tests)
}

fn extract_rust_blocks(markdown: &str) -> Vec<String> {
    let mut lines = markdown.lines();
    let mut blocks = Vec::new();
    while lines.any(|line| line.trim_start().starts_with("```rust")) {
        let code = lines.by_ref().take_while(|line| line.trim() != "```");
        blocks.push(Vec::from_iter(code).join("\n"));
    }
    blocks
}

/// Returns a test that runs the `blocks` of `page` in order. Each block's scope is nested in the
/// previous one's, so it can use earlier variables and repeat earlier imports.
fn generate_test(page: &Path, blocks: &[String]) -> String {
    let stem = page.file_stem().expect("a page has a file name").to_string_lossy();
    let name = stem.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "_");
    let body = blocks.iter().rfold(String::new(), |later_blocks, block| {
        let call = if block.contains("fn main() ->") {
            "main()?;"
        } else if block.contains("fn main()") {
            "main();"
        } else {
            ""
        };
        format!("{{\n{block}\n{call}\n{later_blocks}}}\n")
    });
    format!("#[test]\nfn page_{name}() {{\nrun_examples(|{INPUTS}| {{\n{body}Ok(())\n}});\n}}\n")
}
