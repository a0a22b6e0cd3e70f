// Building elements. Strings only ever become text nodes.

function fill(element, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** `tag` may end in classes, as in "div.card.wide". */
function h(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  return fill(element, properties, children);
}

function svg(tag, properties, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  fill(element, null, children);
}

/** Users' words, which run in their own direction. */
const words = (text) => h("bdi", null, text);
const card = (title, note, ...children) =>
  h("section.card", null, h("h3", null, title), note && h("p.note", null, note), children);
const action = (label, onclick) => h("button.action", { onclick }, label);
const field = (label, control) => h("label.field", null, h("span", null, label), control);

function choice(options, onchange) {
  const select = h("select", { onchange: () => onchange(select.value) });
  select.offer = (list) => replace(select, list.map(([value, text]) => h("option", { value }, text)));
  select.offer(options);
  return select;
}

function excerpt(name, text) {
  return [h("b", null, words(name)), text && h("span.excerpt", { dir: "auto" }, text)];
}

const whole = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(Math.abs(share) < 0.001 ? 2 : 1)}%`;
const digits = (number, count = 3) =>
  Number(number.toPrecision(count)).toLocaleString("en", { maximumSignificantDigits: count });
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** The inverses of `encoded` and `packed` in page.rs. */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const unpack = (base64) => new Uint16Array(bytesOf(base64).buffer);
