/// The spelling by which labels and other categories are compared.
///
/// Programs write one value in several ways. pandas turns `1` into `1.0` as soon as its column has
/// a gap, SVMlight has `+1`, and a spreadsheet's `TRUE` is JSON's `true`. Other text stays as it is.
pub fn category_key(text: &str) -> &str {
    if let Some(flag) = ["true", "false"].into_iter().find(|flag| text.eq_ignore_ascii_case(flag)) {
        return flag;
    }
    let whole = match text.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0') => {
            whole
        }
        _ => text,
    };
    let digits = whole.strip_prefix(['+', '-']).unwrap_or(whole);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { whole.trim_start_matches('+') } else { text }
}

#[test]
fn only_spellings_of_one_value_meet() {
    assert_eq!(["1.0", "+1", "-2.00", "True"].map(category_key), ["1", "1", "-2", "true"]);
    for text in ["1.10", "007", "v1.0", "1.", ".0", "1.0.0", "+", ""] {
        assert_eq!(category_key(text), text);
    }
}
