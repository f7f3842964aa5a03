// Takes the secret out of the address bar, and hands it in if the page asks for it.

export const secret = () => /[0-9a-f]{32}/.exec(location.hash)?.[0];

function takeSecret() {
  const [given, door] = [secret(), document.querySelector("#door")];
  if (!given) return;
  history.replaceState(null, "", location.pathname);
  if (door) {
    door.elements.link.value = given;
    door.submit();
  }
}

// A new link in an old tab differs only behind the #, so the browser loads nothing by itself.
addEventListener("hashchange", () => secret() && location.reload());
takeSecret();
