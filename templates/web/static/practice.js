// Posts the form in the background, and puts what comes back in its place.

import { fill, keep, post, recall, say } from "./common.js";
import { record } from "./progress.js";
import { equip } from "./widgets.js";

const PAUSE_MS = 250;

const form = document.querySelector("#answers");
const status = document.querySelector("#status");
const { exercise, variant } = form.dataset;
const parts = [...form.querySelectorAll(".part")].map((box) => ({ box, id: box.dataset.part, showReading: equip(box) }));
const name = `${exercise} ${variant}`;
const earlier = recall("sessionStorage", name);
const counted = earlier?.counted ?? {};
let queue = Promise.resolve();
let timer;

const fields = () => Object.fromEntries(new FormData(form));
const remember = () => keep("sessionStorage", name, { fields: fields(), counted });

function update({ box, id, showReading }, { typed, reading, asked, verdict, help, unaided }) {
  for (const what of ["checked", "hints", "solution"]) form.elements[`${what}-${id}`].value = asked[what];
  fill(box.querySelector(".help"), help);
  if (form.elements[id].value === typed) {
    showReading(reading);
    fill(box.querySelector(".outcome"), verdict);
  }
  if (!counted[id] && unaided !== null) {
    counted[id] = true;
    record(exercise, unaided);
  }
}

// One request at a time, as each needs the hidden fields that the one before it sets.
function send(pressed = "") {
  clearTimeout(timer);
  queue = queue.then(async () => {
    try {
      const answer = await post(location.pathname, { ...fields(), do: pressed });
      parts.forEach((part) => update(part, answer.parts[part.id]));
      fill(document.querySelector("#closing"), answer.closing);
      remember();
      say(status, "");
    } catch {
      say(status, status.dataset.offline);
    }
  });
}

form.addEventListener("input", () => {
  remember();
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const pressed = event.submitter.value;
  const part = document.activeElement.closest(".part");
  send(pressed === "check" && part ? `check ${part.dataset.part}` : pressed);
});
addEventListener("online", () => send());

if (earlier) {
  for (const [field, value] of Object.entries(earlier.fields)) {
    if (form.elements[field]) form.elements[field].value = value;
  }
  send();
}
