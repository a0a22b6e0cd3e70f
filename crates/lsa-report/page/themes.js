// The themes by size, which the reader can rename and merge.

/** Below this stability a theme is called shaky. */
const STEADY = 0.6;

const themeName = (theme) => address.get(`name${theme.numbers[0]}`).trim() || theme.name;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The themes under the reader's names, from the largest down. `parts` are their places in the data. */
function mergedThemes(themes) {
  const byName = Map.groupBy(themes.keys(), (at) => themeName(themes[at]) || `Theme ${themes[at].numbers[0]}`);
  const merged = [...byName].map(([name, parts]) => ({ name, parts, size: sum(parts.map((at) => themes[at].size)) }));
  return merged.sort((a, b) => b.size - a.size);
}

function themesView({ overview, themes, fields }) {
  const themed = sum(themes.map((theme) => theme.size));
  const share = (size) => size / (themed || 1);
  const list = h("div.grid.themes");
  const summary = h("p.lead");

  function nameField(theme) {
    const onchange = ({ target }) => {
      const name = target.value.trim();
      address.set({ [`name${theme.numbers[0]}`]: name === theme.name ? "" : name }, { step: false });
      // The click that ended the editing must still find its button.
      setTimeout(draw, 200);
    };
    const label = `Name of theme ${theme.numbers[0]}`;
    return h("input", { value: themeName(theme), "aria-label": label, list: "names", dir: "auto", onchange });
  }

  function themeCard({ name, parts, size }, largest) {
    const own = parts.map((at) => themes[at]);
    const stability = own.length === 1 ? own[0].stability : null;
    const steadiness = stability != null && ` · ${stability < STEADY ? "shaky" : "steady"} (stability ${stability.toFixed(2)})`;
    const quote = own.flatMap((theme) => theme.quotes)[0];
    const editor = h("div.rename", { hidden: true }, own.map(nameField), h("p.note", null, "Give two themes one name to merge them."));
    const rename = () => ((editor.hidden = false), editor.firstChild.select());
    const show = () => address.go({ view: "map", kind: "", color: "", group: name, find: "", point: "" });
    return h(
      "section.card.theme",
      null,
      h("h3", null, words(name), h("span.share", null, percent(share(size)))),
      h("div.track", null, h("span.bar.positive", { style: `width:${(100 * size) / (largest || 1)}%` })),
      h("p.note", null, counted(size, "document"), steadiness, own.length > 1 && ` · merged from ${own.length}`),
      h("p.terms", { dir: "auto" }, [...new Set(own.flatMap((theme) => theme.words))].join(", ")),
      quote && h("blockquote", { dir: "auto" }, quote[1], h("cite", null, words(quote[0]))),
      h("div.actions", null, action("Show documents", show), action("Rename or merge", rename)),
      editor,
    );
  }

  function draw() {
    const merged = mergedThemes(themes);
    const without = overview.documents - themed;
    replace(
      summary,
      `${counted(themed, "document")} in ${counted(merged.length, "theme")}. `,
      without > 0 && `No theme fits another ${whole(without)} (${percent(without / overview.documents)} of all), which the shares leave out.`,
    );
    const names = h("datalist", { id: "names" }, merged.map(({ name }) => h("option", { value: name })));
    replace(list, merged.map((theme) => themeCard(theme, merged[0].size)), names);
  }

  const codebook = () => [
    ["theme", "name", "words", "documents", "example"],
    ...themes.flatMap((theme) =>
      theme.numbers.map((number, at) => [number, themeName(theme), theme.words.join(", "), at ? "" : theme.size, theme.quotes[0]?.[1]]),
    ),
  ];
  const command = overview.hasMixes ? "lsa codebook MODEL --apply codebook.csv" : "lsa fit DOCUMENTS --method plsi --codebook codebook.csv";
  draw();
  return [
    summary,
    h(
      "p.note",
      null,
      "A program found the themes from words that occur together, so read some documents before you quote a share. ",
      "Stability, from 0 to 1, says how well a theme comes back when the grouping is repeated.",
      !overview.converged && h("b.warning", null, " The fit did not converge, so read the results with care."),
    ),
    list,
    h(
      "div.grid",
      null,
      leftOutCard(overview),
      card(
        "Keep your names",
        "They are in this page's address, and not in its file. To give them to a model, download the codebook and run:",
        h("div", null, h("code", null, command)),
        h("div.actions", null, csvButton("Download the codebook", "codebook.csv", codebook)),
        fields.length === 0 && h("p.note", null, "To see the themes by group or over time, fit with --keep-field."),
      ),
    ),
  ];
}

