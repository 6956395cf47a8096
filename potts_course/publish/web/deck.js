// Starts reveal.js, keeps each vote's answer back, and keeps the keys for the slides.

// Each formula carries its own glyphs, so that it survives being copied into the speaker view.
window.MathJax = {
  svg: { fontCache: "none", scale: 0.92 },
  options: { enableMenu: false },
};

// A plan that takes only a deck's first slides names the last of them, and the way on is offered there.
{
  const slides = [...document.querySelectorAll(".slides > section")];
  const last = Number(new URLSearchParams(location.search).get("last"));
  if (last > 1 && slides[last]) {
    slides[last - 1].querySelector(".number").before(...document.querySelectorAll("footer a.keys"));
    slides.slice(last).forEach((slide) => slide.remove());
  }
}

const typeset = new Promise((resolve) => addEventListener("load", resolve)).then(async () => {
  await Promise.all([MathJax.startup?.promise, document.fonts.ready]);
  // The speaker view lacks the style that hides these copies for screen readers.
  document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
});

window.pottsDeck = pottsWidgets.then(async () => {
  if (location.search.includes("print-pdf")) await typeset; // on a screen the slides do not wait for their formulas
  Reveal.on("pdf-ready", () => print());
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    minScale: 0.1,
    center: false,
    hash: true, // counted from 0, as the speaker view assumes
    transition: "none",
    backgroundTransition: "none",
    controls: false,
    scrollActivationWidth: null,
    pdfMaxPagesPerSlide: 1,
    keyboardCondition(event) {
      pressPastTheEnd(event); // only here do the speaker view's keys arrive too
      // A button keeps its space bar. A key from the speaker view has no target.
      return !(event.key === " " && event.target?.matches("button, summary"));
    },
  });
  // The press that marks the right option puts the class's choice away.
  Reveal.on("fragmentshown", ({ fragment }) => fragment.parentElement.choose?.(null));
  // reveal.js counts every slide that was jumped over as shown to its end. Only a press holds a vote.
  Reveal.on("fragmentshown", ({ fragments }) => fragments.forEach((part) => part.classList.add("pressed")));
  Reveal.on("fragmenthidden", ({ fragments }) => fragments.forEach((part) => part.classList.remove("pressed")));
  Reveal.on("slidechanged", () => {
    document.querySelectorAll(".menu").forEach((menu) => (menu.open = false));
    if (Reveal.getCurrentSlide().querySelector(".answer.visible:not(.pressed)")) Reveal.navigateFragment(-1);
  });
  await typeset;
});

// A clicker cannot click "Next deck". So a press past the end lights that link, and another follows it.
// Presses that are held or hurried do not count, or skipping some slides would overshoot the deck.
let lastPress = 0;
function pressPastTheEnd({ keyCode, repeat }) {
  const [PAGE_DOWN, RIGHT, HURRIED_MS] = [34, 39, 500];
  const link = document.querySelector("footer a.keys");
  const atEnd = Reveal.isLastSlide() && !Reveal.availableFragments().next;
  const past = atEnd && [PAGE_DOWN, RIGHT].includes(keyCode) && !Reveal.isOverview() && !Reveal.isPaused();
  if (past && link?.matches(".lit") && !repeat && Date.now() - lastPress > HURRIED_MS) link.click();
  link?.classList.toggle("lit", past);
  lastPress = Date.now();
}

// reveal.js writes the slide into the address at most once a second, and Back must find the one that was left.
addEventListener(
  "click",
  ({ target }) => {
    if (target.closest("a") && Reveal.isReady()) history.replaceState(null, "", `#${Reveal.getSlidePath()}`);
  },
  true,
);

// The overview is a grid of four columns, in which a press moves by whole slides.
addEventListener(
  "keydown",
  (event) => {
    const step = { PageUp: -1, PageDown: 1, ArrowUp: -4, ArrowDown: 4, Enter: 0 }[event.key];
    if (step === undefined || event.target.matches("input") || !Reveal.isReady() || !Reveal.isOverview()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const next = Reveal.getIndices().h + step;
    if (!step) Reveal.toggleOverview(false);
    else if (Reveal.getSlide(next)) Reveal.slide(next);
  },
  true,
);

// A control that has the focus would swallow the keys that a clicker sends.
addEventListener(
  "keydown",
  (event) => {
    const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
    if (!turn || !document.activeElement.closest(".slides")) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    turn();
  },
  true,
);

// Some clickers send arrows. So a control gives the focus back, unless the keyboard put it there.
{
  let byPointer = false;
  const release = () => setTimeout(() => document.activeElement.blur());
  const keepsFocus = (element) => element.matches("input[type=text]");
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("keydown", () => (byPointer = false), true);
  addEventListener("pointerup", () => keepsFocus(document.activeElement) || release(), true);
  addEventListener("click", () => byPointer && !keepsFocus(document.activeElement) && release(), true);
  addEventListener("submit", release);
}
