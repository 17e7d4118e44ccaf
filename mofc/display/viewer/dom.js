// Small helpers for building the page.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const LARGE = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const figure = (value) => (Math.abs(value) < 1 ? SMALL : LARGE).format(value);

/** A new element. Strings among its children become text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** Gives a node the colour that stands for a plan throughout the page. */
function tinted(node, plan) {
  node.style.setProperty("--plan", `var(--plan-${plan.index})`);
  return node;
}

const planKey = (plan) => tinted(element("i", "key"), plan);
