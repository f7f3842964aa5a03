// What the pages share: posting a form, updating a part, and the browser's storage.

const PATIENCE_MS = 15000;

// Rejects when there is no answer; the error has the status if there was one.
export async function post(address, fields) {
  const response = await fetch(address, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { status: response.status });
  return response.json();
}

// Leaves alone what is there already, so that a screen reader announces only what is new.
export function fill(container, html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  const [before, after] = [[...container.children], [...fresh.content.children]];
  let same = 0;
  while (same < before.length && before[same].isEqualNode(after[same])) same += 1;
  before.slice(same).forEach((child) => child.remove());
  container.append(...after.slice(same));
}

export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A browser may refuse storage, or have none left. The pages then work without it.
export function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(`kiai ${name}`));
  } catch {
    return null;
  }
}

export function keep(storage, name, value) {
  try {
    if (value === null) window[storage].removeItem(`kiai ${name}`);
    else window[storage].setItem(`kiai ${name}`, JSON.stringify(value));
  } catch {
    // see above
  }
}
