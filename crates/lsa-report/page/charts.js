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
  const [width, height, left, bottom, pad] = [360, 210, 58, 42, 14];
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

const shareTitle = ({ name, count, total, share, low, high }) =>
  svg("title", null, `${name}: ${percent(share)} (${percent(low)} to ${percent(high)}), ${whole(count)} of ${whole(total)}`);
const shareTick = (share) => `${digits(100 * share)}%`;

/** Rows of `{ name, count, total, share, low, high }`, one below the other. */
function intervalChart(rows, overall) {
  const [width, right, step, letters] = [360, 48, 20, 24];
  const shortened = (name) => ([...name].length > letters ? `${[...name].slice(0, letters - 1).join("")}…` : name);
  const left = 14 + 6.6 * Math.max(...rows.map(({ name }) => [...shortened(name)].length), 4);
  const bottom = step * rows.length;
  const most = Math.max(...rows.map((row) => row.high));
  const x = (share) => left + ((width - left - right) * share) / most;
  const row = (each, at) => {
    const y = step * (at + 0.5);
    return svg(
      "g",
      null,
      shareTitle(each),
      svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, shortened(each.name)),
      svg("line", { class: "interval", x1: x(each.low), x2: x(each.high), y1: y, y2: y }),
      svg("circle", { cx: x(each.share), cy: y, r: 3.5 }),
      svg("text", { x: width, y: y + 4, "text-anchor": "end" }, percent(each.share)),
    );
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${bottom + 20}`, class: "chart" },
    ticks(0, most, 3).map((share) => [
      svg("line", { x1: x(share), x2: x(share), y1: 0, y2: bottom }),
      svg("text", { x: x(share), y: bottom + 15, "text-anchor": "middle" }, shareTick(share)),
    ]),
    svg("line", { class: "overall", x1: x(overall), x2: x(overall), y1: 0, y2: bottom, "stroke-dasharray": "4 3" }),
    rows.map(row),
  );
}

/** The same rows from left to right. */
function timeChart(rows, overall) {
  const [width, height, left, right, top, bottom] = [360, 180, 44, 36, 8, 24];
  const most = Math.max(...rows.map((row) => row.high));
  const x = (at) => left + ((width - left - right) * at) / (rows.length - 1);
  const y = (share) => height - bottom - ((height - bottom - top) * share) / most;
  const points = (key) => rows.map((row, at) => `${x(at)},${y(row[key])}`);
  const labelStep = Math.ceil((rows.length * 8 * (rows[0].name.length + 2)) / (width - left - right));
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "chart" },
    svg("polygon", { points: [...points("high"), ...points("low").reverse()].join(" ") }),
    ticks(0, most, 4).map((share) => [
      svg("line", { x1: left, x2: width - right, y1: y(share), y2: y(share) }),
      svg("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, shareTick(share)),
    ]),
    svg("line", { class: "overall", x1: left, x2: width - right, y1: y(overall), y2: y(overall), "stroke-dasharray": "4 3" }),
    svg("polyline", { points: points("share").join(" ") }),
    rows.map((row, at) => [
      svg("circle", { cx: x(at), cy: y(row.share), r: 3 }, shareTitle(row)),
      at % labelStep === 0 && svg("text", { x: x(at), y: height - 6, "text-anchor": "middle" }, row.name),
    ]),
  );
}

