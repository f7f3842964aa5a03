import { forget, tallies } from "./progress.js";

const form = document.querySelector("form");
const button = document.querySelector("#forget");

function show() {
  const known = tallies();
  const sentence = (right, tried) => form.dataset.tally.replace("{right}", right).replace("{tried}", tried);
  const texts = new Map(known.map(([exercise, right, tried]) => [exercise, sentence(right, tried)]));
  form.querySelectorAll("[data-exercise]").forEach((x) => (x.textContent = texts.get(x.dataset.exercise) ?? ""));
  form.elements.tallies.value = known.map(([exercise, right, tried]) => `${exercise}:${right}/${tried}`).join(" ");
  button.hidden = !known.length;
}

button.onclick = () => {
  forget();
  show();
};
addEventListener("pageshow", show);
show();
