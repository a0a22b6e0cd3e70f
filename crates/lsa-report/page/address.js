// What the page shows is held in its address, so that reload, Back and links work.

const address = {
  values: new URLSearchParams(location.hash.slice(1)),

  get(name) {
    return this.values.get(name) ?? "";
  },

  /** An empty value is left out. Only a `step` is one that Back undoes. */
  set(changes, { step = true } = {}) {
    const before = String(this.values);
    for (const [name, value] of Object.entries(changes)) {
      if (value === "" || value == null) this.values.delete(name);
      else this.values.set(name, value);
    }
    // In a notebook's frame the page has no address of its own.
    if (location.protocol === "about:" || String(this.values) === before) return;
    history[step ? "pushState" : "replaceState"](null, "", `#${this.values}`);
  },

  /** Sets some values, and draws the page anew. */
  go(changes) {
    this.set(changes);
    this.onchange();
    scrollTo(0, 0);
  },
};

addEventListener("popstate", () => {
  address.values = new URLSearchParams(location.hash.slice(1));
  address.onchange();
});

