// The heading and the tabs. A view is drawn each time that it is opened, from the address.

const data = JSON.parse(document.getElementById("data").textContent);
const views = data.methods
  ? [["Scores", scoresView], ["Maps", thumbnailsView]]
  : [
      data.themes.length > 0 && ["Themes", themesView],
      data.fields.length > 0 && ["Groups", groupsView],
      data.maps.length > 0 && ["Map", mapView],
      data.dimensions.length > 0 && [data.overview.hasMixes ? "Topics" : "Dimensions", dimensionsView],
      ["Method", overviewView],
    ].filter(Boolean);
const keyOf = (at) => views[at][0].toLowerCase();
const main = h("main", { role: "tabpanel", id: "panel" });
const tabs = views.map(([name], at) => {
  const onkeydown = ({ key }) => {
    const step = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
    if (step == null) return;
    const next = (step + views.length) % views.length;
    address.go({ view: keyOf(next) });
    tabs[next].focus();
  };
  const onclick = () => address.go({ view: keyOf(at) });
  return h("button", { role: "tab", id: `tab${at}`, "aria-controls": "panel", onclick, onkeydown }, name);
});

address.onchange = () => {
  const chosen = Math.max(0, views.findIndex((_, at) => keyOf(at) === address.get("view")));
  tabs.forEach((tab, at) => {
    tab.setAttribute("aria-selected", at === chosen);
    tab.tabIndex = at === chosen ? 0 : -1;
  });
  main.setAttribute("aria-labelledby", `tab${chosen}`);
  replace(main, views[chosen][1](data));
};

const subtitle = data.methods ? "Methods side by side" : data.overview.title + (data.overview.supervised ? ", supervised" : "");
document.title = data.title || subtitle;
document.body.append(
  h("header", null, h("div", null, h("h1", null, words(document.title)), h("p.note", null, subtitle)), h("div", { role: "tablist" }, tabs)),
  main,
);
address.onchange();
