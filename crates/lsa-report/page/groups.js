// Each theme in each group of documents, and over time.

/** A chart shows only the largest so many groups. */
const CHARTED_GROUPS = 24;

/** Wilson's 95% interval of a share. */
function interval(count, total) {
  const z = 1.959964;
  const spread = z * Math.sqrt((count * (total - count)) / total + (z * z) / 4);
  return [-spread, spread].map((side) => Math.min(1, Math.max(0, (count + (z * z) / 2 + side) / (total + z * z))));
}

function groupsView({ themes, fields }) {
  const chosen = fields.find(({ name }) => name === address.get("field")) ?? fields.find(({ groups }) => groups) ?? fields[0];
  const select = choice(fields.map(({ name }) => [name, name]), (name) => address.go({ field: name }));
  select.value = chosen.name;
  const controls = h("div.controls", null, field("Group by", select));
  if (chosen.problem) return [controls, h("p.lead", null, `This field is not shown, since ${chosen.problem}.`)];

  const all = chosen.groups.map((group) => ({ ...group, isEmpty: !group.name, name: group.name ?? "(empty)", total: sum(group.counts) }));
  const bySize = all.toSorted((a, b) => b.total - a.total);
  // The wide interval of a tiny group would flatten all the others.
  const least = Math.min(10, (bySize[all.length >> 1]?.total ?? 0) / 20);
  const largest = new Set(bySize.slice(0, CHARTED_GROUPS).filter((group) => group.total >= least));
  const filled = all.filter((group) => !group.isEmpty && group.total >= least);
  const isTime = filled.length > 3 && filled.every(({ name }) => /^(1[5-9]|20)\d\d($|s$|[- ][\dQW])/.test(name));
  const shown = isTime ? filled : all.filter((group) => largest.has(group));
  const sharesOf = ({ parts }, groups) =>
    groups.map(({ name, counts, total }) => {
      const count = sum(parts.map((at) => counts[at]));
      const [low, high] = interval(count, total);
      return { name, count, total, share: count / total, low, high };
    });

  const merged = mergedThemes(themes);
  const themed = sum(merged.map((theme) => theme.size));
  const themeCard = (theme) => {
    const overall = theme.size / themed;
    const chart = (isTime ? timeChart : intervalChart)(sharesOf(theme, shown), overall);
    return card(words(theme.name), `${percent(overall)} overall`, chart, h("div.actions", null, svgButton(theme.name, chart)));
  };
  const table = () => [
    ["name", "group", "count", "total", "share", "low", "high"],
    ...merged.flatMap((theme) => sharesOf(theme, all).map((row) => [theme.name, ...Object.values(row)])),
  ];
  const wordsRow = ({ name, total, words: list }) => [
    h("dt", null, words(name), h("span.number", null, ` ${whole(total)}`)),
    h("dd", { dir: "auto" }, list.join(", ") || "none"),
  ];
  controls.append(csvButton("Download the table", "themes-by-group.csv", table));
  return [
    controls,
    h(
      "p.note",
      null,
      `Each dot is a theme's share of one ${isTime ? "period" : "group"}'s documents, and the ${isTime ? "band" : "line"} around it is its 95% interval. `,
      "Where that covers the dashed line, which is the overall share, the difference may be chance. Each chart has its own scale. ",
      shown.length < all.length && `The charts show ${shown.length} of ${all.length} groups. The smallest${isTime ? ", and documents without a date," : ""} are only in the table.`,
    ),
    h("div.grid.themes", null, merged.filter((theme) => theme.size > 0).map(themeCard)),
    card("Words that set each group apart", "Beside each group is the number of its documents that have a theme.", h("dl.apart", null, shown.map(wordsRow))),
  ];
}

