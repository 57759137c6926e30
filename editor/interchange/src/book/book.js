// @ts-check
// The book's search. It marks what is found where it stands, and lists it beside the page.
"use strict";

const MOST_LISTED = 200;
const field = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));
// A branch's heading only repeats its choice.
const blocks = [...document.querySelectorAll("main :is(h3, h4, p:not(.chosen, .counts, .ways), li)")];

/**
 * Without case or accents, and as long as it was, so that positions still hold.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  return text.replace(/[^]/g, (letter) => letter.normalize("NFD")[0].toLowerCase()[0]).replace(/[’‘]/g, "'");
}

/**
 * @param {Element} block
 * @param {number} start
 * @param {number} end
 * @returns {Range}
 */
function rangeIn(block, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let passed = 0, node = walker.nextNode(); node; node = walker.nextNode()) {
    const length = (node.nodeValue ?? "").length;
    if (passed <= start && start < passed + length) range.setStart(node, start - passed);
    if (passed < end && end <= passed + length) range.setEnd(node, end - passed);
    passed += length;
  }
  return range;
}

/**
 * @param {Element} block
 * @param {number} start
 * @returns {HTMLElement}
 */
function entry(block, start) {
  const link = document.createElement("a");
  const place = document.createElement("small");
  const from = Math.max(0, start - 30);
  place.textContent = block.closest("article")?.querySelector("h3, h4")?.firstChild?.textContent ?? "";
  const text = block.textContent ?? "";
  link.append(place, (from > 0 ? "…" : "") + text.slice(from, from + 100) + (from + 100 < text.length ? "…" : ""));
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    block.scrollIntoView({ block: "center" });
  });
  return link;
}

/** @type {string[] | undefined} */
let texts;
/** @type {Element[]} */
let found = [];
let next = 0;

field.hidden = false;
field.addEventListener("input", () => {
  const wanted = folded(field.value.trim());
  /** @type {Range[]} */
  const ranges = [];
  texts ??= blocks.map((block) => folded(block.textContent ?? ""));
  [found, next] = [[], 0];
  results.replaceChildren();
  texts.forEach((text, position) => {
    const start = wanted ? text.indexOf(wanted) : -1;
    if (start >= 0 && found.push(blocks[position]) <= MOST_LISTED) {
      results.append(entry(blocks[position], start));
      for (let at = start; at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
        ranges.push(rangeIn(blocks[position], at, at + wanted.length));
      }
    }
  });
  if (wanted) {
    const count = document.createElement("p");
    count.textContent = `${found.length} found` + (found.length > MOST_LISTED ? `, and the first ${MOST_LISTED} are listed` : "");
    results.prepend(count);
  }
  CSS.highlights.set("found", new Highlight(...ranges));
});
field.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && found.length > 0) found[next++ % found.length].scrollIntoView({ block: "center" });
});
