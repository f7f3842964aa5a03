// Sends the history to the server, and shows what the coach makes of it.

import { fill, names, post, recall, say } from "../common.js";
import { forget, hasAnything, history, tidy } from "./storage.js";

const coach = document.querySelector("#coach");
const status = document.querySelector("#status");
const forgetting = document.querySelector("#forget");
const forNewcomers = coach.innerHTML;

function offerOpenExam() {
  const link = coach.querySelector("#resume");
  const open = names("exam").filter((name) => !recall(name)?.isMarked);
  const [latest] = open.sort((a, b) => recall(b)?.at - recall(a)?.at);
  link.hidden = !latest;
  if (latest) link.href = `${link.closest("form").action}/${latest.split(" ")[1]}`;
}

async function show() {
  forgetting.hidden = !hasAnything();
  try {
    const { html, faded } = hasAnything() ? await post(location.pathname, history()) : { html: forNewcomers, faded: [] };
    fill(coach, html);
    tidy(faded);
    say(status, "");
  } catch {
    say(status, status.dataset.noCoach);
  }
  offerOpenExam();
}

forgetting.querySelector("button").onclick = () => {
  forget();
  forgetting.open = false;
  show();
};
addEventListener("pageshow", ({ persisted }) => persisted && show());
addEventListener("online", show);
document.addEventListener("visibilitychange", () => document.hidden || show());
show();
