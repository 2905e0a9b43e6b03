"use strict";

// Links and the style sheet open the details. This script only directs the eye in the diagram.
const view = document.getElementById("view");
const diagrams = [...document.querySelectorAll(".view")];
let inTable = false; // the last click was in the table of ways

// chosen returns the ids of the nodes that the open details are about.
function chosen() {
  const article = document.querySelector("article:target");
  if (!article) return [];
  return (article.dataset.nodes || article.id).split(" ").filter(Boolean);
}

// chain returns ids with all that lies to their left or right along the wires.
function chain(ids, wires) {
  const pairs = wires.map(({ dataset }) => [dataset.left, dataset.right]);
  const follow = (from, to) => {
    const seen = new Set(ids);
    for (const id of seen) {
      for (const pair of pairs) if (pair[from] === id) seen.add(pair[to]);
    }
    return [...seen];
  };
  return new Set([...follow(0, 1), ...follow(1, 0)]);
}

function cardOf(id, root) {
  return root.querySelector(`.card[data-node="${id}"]`);
}

function paint() {
  const ids = chosen();
  const diagram = diagrams[view.selectedIndex];
  for (const d of diagrams) d.hidden = d !== diagram;

  const wires = [...diagram.querySelectorAll(".wire")];
  const lit = chain(ids, wires);
  const focused = ids.some((id) => cardOf(id, diagram));
  for (const card of document.querySelectorAll(".card")) {
    card.classList.toggle("chosen", ids.includes(card.dataset.node));
    card.classList.toggle("faded", focused && diagram.contains(card) && !lit.has(card.dataset.node));
  }
  for (const wire of wires) {
    wire.classList.toggle("faded", focused && !(lit.has(wire.dataset.left) && lit.has(wire.dataset.right)));
  }
}

// navigate shows a decision in its own diagram. It shows any other node in the current
// diagram if it is there, else in the smallest that has it.
function navigate() {
  const [id] = chosen();
  const holders = diagrams.filter((d) => id && cardOf(id, d)).sort((a, b) => a.childElementCount - b.childElementCount);
  const best = holders.find((d) => d.dataset.subject === id) ?? holders.find((d) => !d.hidden) ?? holders[0];
  if (best) view.selectedIndex = diagrams.indexOf(best);
  paint();
  if (inTable) return; // the reader keeps their place in it
  const card = document.querySelector(".diagram:not([hidden]) .chosen, .cards .chosen");
  card?.scrollIntoView({ block: "center", inline: "nearest" });
}

addEventListener("click", ({ target }) => (inTable = target.closest("#ways") !== null));
view.addEventListener("change", paint);
addEventListener("hashchange", navigate);
addEventListener("load", navigate);

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const wanted = target.value.toLowerCase();
  for (const item of document.querySelectorAll("#index li")) {
    item.hidden = !item.textContent.toLowerCase().includes(wanted);
  }
});
