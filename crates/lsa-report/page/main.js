// The heading and the tabs. A view is drawn when it is first opened.

const data = JSON.parse(document.getElementById("data").textContent);
const views = data.methods
  ? [["Scores", scoresView], ["Maps", thumbnailsView]]
  : [
      ["Overview", overviewView],
      data.dimensions.length > 0 && [data.overview.hasMixes ? "Topics" : "Dimensions", dimensionsView],
      data.maps.length > 0 && ["Map", mapView],
    ].filter(Boolean);
const panels = views.map((_, at) => h("div", { role: "tabpanel", id: `panel${at}`, "aria-labelledby": `tab${at}` }));
const tabs = views.map(([name], at) => {
  const onkeydown = ({ key }) => {
    const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
    if (next != null) open((next + views.length) % views.length).focus();
  };
  return h("button", { role: "tab", id: `tab${at}`, "aria-controls": `panel${at}`, onclick: () => open(at), onkeydown }, name);
});

function open(chosen) {
  tabs.forEach((tab, at) => {
    tab.setAttribute("aria-selected", at === chosen);
    tab.tabIndex = at === chosen ? 0 : -1;
    panels[at].hidden = at !== chosen;
  });
  if (!panels[chosen].firstChild) replace(panels[chosen], views[chosen][1](data));
  return tabs[chosen];
}

const subtitle = data.methods ? "Methods side by side" : data.overview.title + (data.overview.supervised ? ", supervised" : "");
document.title = data.title || subtitle;
document.body.append(
  h("header", null, h("div", null, h("h1", null, words(document.title)), h("p.note", null, subtitle)), h("div", { role: "tablist" }, tabs)),
  h("main", null, panels),
);
open(0);
