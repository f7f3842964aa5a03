// For ordinary forms: a double click sends once, and a longer text stays in the browser until it has arrived.

import "./door.js";
import { keep, recall } from "./common.js";
import { keepLegible } from "./legible.js";

const DOUBLE_CLICK_MS = 3000;

const arrived = [...document.querySelectorAll("[data-arrived]")].map((text) => text.textContent);

for (const field of document.querySelectorAll("[data-draft]")) {
  const name = `letter ${field.dataset.draft}`;
  if (arrived.includes(recall(name)?.trim())) keep(name, null);
  field.value ||= recall(name) ?? "";
  field.addEventListener("input", () => keep(name, field.value || null));
}

for (const form of document.querySelectorAll("form[method=post]:not([data-download])")) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < DOUBLE_CLICK_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

keepLegible();
