use std::fs;

use crate::checkout;

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let folders = ["docs", "docs/guides", "docs/reference"].map(|folder| checkout().join(folder));
    let pages = folders
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let pages: Vec<_> =
        pages.filter(|page| page.extension().is_some_and(|end| end == "md")).collect();
    let readme = checkout().join("README.md");
    let mut faults = Vec::new();
    for page in pages.iter().chain([&readme]) {
        let text = fs::read_to_string(page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug = |line: &str| {
                line.to_lowercase().replace(['#', '`', ',', '.'], "").trim().replace(' ', "-")
            };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            let is_there = if anchor.is_empty() {
                target.exists()
            } else {
                fs::read_to_string(target).is_ok_and(has_heading)
            };
            faults.extend((!is_there).then(|| format!("{}: {link}", page.display())));
        }
    }
    let index = fs::read_to_string(readme).unwrap();
    let names =
        pages.iter().map(|page| page.strip_prefix(checkout()).unwrap().display().to_string());
    faults.extend(names.filter(|name| !index.contains(name)));
    assert_eq!(faults, [""; 0]);
}
