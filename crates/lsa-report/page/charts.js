// Lines and bars.

/** Round numbers from `low` to `high`, about `count` of them. */
function ticks(low, high, count) {
  const rough = (high - low || 1) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.ceil(low / step);
  const length = Math.min(50, Math.floor(high / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, at) => (first + at) * step);
}

/** `values` against 1, 2, 3 and so on. */
function lineChart(values, { xLabel, format = digits, fromZero = true }) {
  const [width, height, left, bottom, pad] = [440, 230, 54, 42, 10];
  const high = Math.max(...values);
  const low = fromZero ? 0 : Math.min(...values);
  const x = (number) => left + ((width - left - pad) * (number - 1)) / Math.max(1, values.length - 1);
  const y = (value) => height - bottom - ((height - bottom - pad) * (value - low)) / (high - low || 1);
  const label = `From ${format(values[0])} at ${xLabel} 1 to ${format(values.at(-1))} at ${values.length}`;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "chart", role: "img", "aria-label": label },
    ticks(low, high, 5).map((value) => [
      svg("line", { x1: left, x2: width - pad, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
    ]),
    [...new Set([1, ...ticks(1, values.length, 7).filter(Number.isInteger)])].map((number) =>
      svg("text", { x: x(number), y: height - bottom + 18, "text-anchor": "middle" }, number),
    ),
    svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, xLabel),
    svg("polyline", { points: values.map((value, at) => `${x(at + 1)},${y(value)}`).join(" ") }),
    values.length <= 60 &&
      values.map((value, at) =>
        svg("circle", { cx: x(at + 1), cy: y(value), r: 3 }, svg("title", null, `${at + 1}: ${format(value)}`)),
      ),
  );
}

/** Rows of `{ name, value, text, behind }`, where `behind` is a longer, paler bar. */
function barChart(rows, longest = Math.max(...rows.map((row) => Math.abs(row.behind ?? row.value)))) {
  const bar = (kind, value) =>
    h(`span.bar.${kind}`, { style: `width:${Math.min(100, (100 * Math.abs(value)) / (longest || 1))}%` });
  const decimals = Math.min(8, Math.max(0, 2 - Math.floor(Math.log10(longest || 1))));
  const line = ({ name, value, text, behind }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row", title: name }, words(name)),
      h("td.track", null, behind != null && bar("behind", behind), bar(value < 0 ? "negative" : "positive", value)),
      h("td.number", null, text ?? value.toFixed(decimals)),
    );
  return h("table.bars", null, h("tbody", null, rows.map(line)));
}
