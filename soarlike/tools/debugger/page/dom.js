"use strict";
// Builds the page's elements. A string always goes in as a text node, so it is never markup.

const $ = (id) => document.getElementById(id);
const isLive = document.body.classList.contains("live");

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  const present = children.flat(Infinity).filter((it) => it || it === 0);
  node.replaceChildren();
  for (const child of present) node.append(child);
  return node;
}

/** `what` is a tag and its classes, as in "div.row.added". */
function h(what, attributes = {}, ...children) {
  const [tag, ...classes] = what.split(".");
  return build(document.createElement(tag), { class: classes.join(" "), ...attributes }, children);
}

function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const span = (kind, ...children) => h(`span.${kind}`, {}, ...children);
const nothing = (text) => h("p.nothing", {}, text);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const signed = (x, digits) => (x > 0 ? "+" : "") + number(x, digits);

function number(x, digits = 4) {
  if (x === null) return "∞";
  const rounded = Math.abs(x) < 1e-9 ? 0 : Number(x.toPrecision(digits));
  const isTiny = rounded !== 0 && Math.abs(rounded) < 1e-3;
  return (isTiny ? rounded.toExponential(1) : String(rounded)).replace("-", "−");
}

/** A name that may wrap after each of its stars. */
const breakable = (name) => name.split(/(?<=\*)/).map((part) => [part, h("wbr")]);

/** Draws a panel anew, and keeps the focus on the control with the same key. */
function redraw(panel, ...children) {
  const key = panel.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = panel.scrollTop;
  fill(panel, children);
  panel.scrollTop = scrolled;
  const again = key && [...panel.querySelectorAll("[data-key]")].find((it) => it.dataset.key === key);
  if (again) again.focus({ preventScroll: true });
}

/** Something that asks a question on the command line. A replay has no one to ask. */
function asking(what, command, ...children) {
  if (!isLive) return h(`span.${what}`, {}, children);
  const click = () => give(command);
  return h(`button.plain.${what}`, { click, title: command, "data-key": command }, children);
}
