//! Small PDF files.

/// The instructions that write these lines, one below the other.
pub fn lines(lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /Font 12 Tf 14 TL 72 600 Td {shown}ET")
}

/// A file whose pages have these instructions. They may draw `/Picture`, and `/Form0` and so on.
pub fn file(pages: &[String], forms: &[String]) -> Vec<u8> {
    let stream = |keys: &str, code: &str| {
        format!("<<{keys}/Length {}>>stream\n{code}\nendstream", code.len())
    };
    let first_page = 5 + forms.len();
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", first_page + 2 * at)).collect();
    let names: String = (0..forms.len()).map(|at| format!("/Form{at} {} 0 R", 5 + at)).collect();
    let font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 612 792]>>", pages.len()),
        format!("<</Font<</Font{font}>>/XObject<</Picture 4 0 R{names}>>>>"),
        stream("/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray", "a"),
    ];
    objects.extend(forms.iter().map(|code| stream("/Subtype/Form/Resources 3 0 R", code)));
    for code in pages {
        let contents = objects.len() + 2;
        objects
            .push(format!("<</Type/Page/Parent 2 0 R/Resources 3 0 R/Contents {contents} 0 R>>"));
        objects.push(stream("", code));
    }

    let mut file = String::from("%PDF-1.4\n");
    let mut index = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (object, number) in objects.iter().zip(1..) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = objects.len() + 1;
    format!("{file}{index}trailer<</Root 1 0 R/Size {size}>>\nstartxref\n{}\n%%EOF\n", file.len())
        .into()
}
