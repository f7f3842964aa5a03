// On a narrow screen, a figure shrinks only while its labels can be read, and scrolls from there on.

const SMALLEST_LABEL_PX = 11;

function fit() {
  for (const svg of document.querySelectorAll("figure > svg")) {
    const sizes = [...svg.querySelectorAll("text")].map((label) => Number(label.getAttribute("font-size")));
    const legible = (svg.viewBox.baseVal.width * SMALLEST_LABEL_PX) / Math.min(...sizes);
    svg.style.minWidth = `min(${legible}px, ${svg.getAttribute("width")})`;
  }
  for (const box of document.querySelectorAll("figure, .equation, :not(.spoken) > .table")) {
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("scrolls", scrolls);
    if (scrolls) box.tabIndex = 0; // so that the keyboard can scroll it
  }
}

// Also for what is put on the page later, as that changes its size.
export function keepLegible() {
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
  fit();
}
