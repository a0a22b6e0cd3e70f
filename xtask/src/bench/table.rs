use crate::process::Run;

/// A Markdown table that is printed row by row. Ratios are to its first row.
pub struct Table {
    first_seconds: Option<f64>,
}

impl Table {
    pub fn new(title: &str, accuracy: &str) -> Self {
        println!(
            "\n| {title:52} | Seconds | Peak MB |  Ratio | {accuracy}\n|-{:-<52}-|--------:|--------:|-------:|---",
            ""
        );
        Self { first_seconds: None }
    }

    pub fn row(&mut self, tool: &str, run: &Run, accuracy: &str) {
        let ratio = run.seconds / *self.first_seconds.get_or_insert(run.seconds);
        let megabytes =
            run.peak_bytes.map_or(String::new(), |bytes| (bytes / 1_000_000).to_string());
        println!("| {tool:52} | {:7.3} | {megabytes:>7} | {ratio:5.1}x | {accuracy}", run.seconds);
    }
}
