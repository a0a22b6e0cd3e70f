// Saving tables and charts as files.

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function csvCell(value) {
  // A spreadsheet would run such a text as a formula.
  const text = typeof value === "string" && /^\s*[=+\-@]/.test(value) ? `'${value}` : String(value ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** `rows()` gives the table, from its header on. */
function csvButton(label, name, rows) {
  // Excel takes a file for UTF-8 only if it has this mark.
  const text = () => `\ufeff${rows().map((row) => row.map(csvCell).join(",")).join("\r\n")}\r\n`;
  return action(label, () => download(name, "text/csv", text()));
}

/** The file has no style sheet, so each element takes its styles along. */
function svgButton(name, chart) {
  const save = () => {
    const copy = chart.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    chart.querySelectorAll("*").forEach((element, at) => {
      const styles = getComputedStyle(element);
      for (const style of ["fill", "stroke", "stroke-width", "font-size", "font-family"]) {
        copies[at].setAttribute(style, styles.getPropertyValue(style));
      }
    });
    copy.setAttribute("style", `background:${getComputedStyle(chart).getPropertyValue("--card")}`);
    download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
  };
  return action("Save as SVG", save);
}

