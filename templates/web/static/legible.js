// On a narrow screen, a figure, table or formula shrinks to fit for as long as it can be read. One that is
// wider still scrolls, and a shadow shows that.

const COMFORTABLE_PX = 11;
// To see all of a figure at once is worth more, so its smallest label may go down to this.
const SMALLEST_LABEL_PX = 8.5;
// Letters do not shrink exactly in proportion.
const SLACK = 0.97;

function fitFigure(box, svg) {
  const sizes = [...svg.querySelectorAll("text")].map((label) => Number(label.getAttribute("font-size")));
  const widthAt = (pixels) => (svg.viewBox.baseVal.width * pixels) / Math.min(...sizes);
  const fits = widthAt(SMALLEST_LABEL_PX) <= box.clientWidth;
  svg.style.minWidth = fits ? "" : `min(${widthAt(COMFORTABLE_PX)}px, ${svg.getAttribute("width")})`;
}

function fittingSize(box) {
  const least = COMFORTABLE_PX / parseFloat(getComputedStyle(box.firstElementChild).fontSize);
  return `${Math.max(least, (SLACK * box.clientWidth) / box.scrollWidth)}em`;
}

const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

// All are measured before any is changed, as a page of feedback has hundreds.
function fit() {
  const figures = [...document.querySelectorAll("figure")];
  const texts = [...document.querySelectorAll(".equation, .table")].filter((box) => !box.closest(".spoken"));
  figures.forEach((box) => fitFigure(box, box.querySelector("svg")));
  texts.forEach((box) => (box.style.fontSize = ""));
  const shrunk = texts.filter(overflows).map((box) => [box, fittingSize(box)]);
  shrunk.forEach(([box, size]) => (box.style.fontSize = size));
  const boxes = [...figures, ...texts, ...document.querySelectorAll(".widget.policy")];
  for (const [box, scrolls] of boxes.map((box) => [box, overflows(box)])) {
    box.classList.toggle("scrolls", scrolls);
    if (scrolls) box.tabIndex = 0; // so that the keyboard can scroll it
  }
}

// Also for what is put on the page later, as that changes its size.
export function keepLegible() {
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
  fit();
}
