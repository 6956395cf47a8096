// Shows slide n with all its pauses, takes each widget through all that was recorded, and lists what is wrong.
async (n) => {
  Reveal.slide(n, 0, 99);
  const [slide, scale] = [Reveal.getCurrentSlide(), Reveal.getScale()];
  const box = (element) => element.getBoundingClientRect();
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const faults = new Map(); // the first state in which each kind of fault is seen

  function inspect(state = "") {
    const fault = (kind, amount = "") => faults.has(kind) || faults.set(kind, `${kind}${amount}${state && ` (${state})`}`);
    const beyond = (kind, pixels) => pixels > 3 && fault(kind, ` by ${Math.round(pixels)} px`);
    for (const column of all(slide, ".column")) {
      const room = box(column);
      for (const part of all(column, "*:not(svg *, mjx-assistive-mml, mjx-assistive-mml *)")) {
        if (!part.checkVisibility() || !box(part).width) continue;
        const floor = part.closest(".menu") ? box(slide.firstElementChild).bottom : room.bottom;
        beyond("overflows at the bottom", (box(part).bottom - floor) / scale);
        beyond("overflows at the right", (box(part).right - room.right) / scale);
        if (part.matches("pre, .potts-widget :is(div, ul)") && !part.matches(".examples, .inputs"))
          beyond("overfills a box", Math.max(part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight));
      }
    }
    for (const part of all(slide, ".potts-graph :is(.disc, .badge)")) {
      const [inner, outer] = [box(part), box(part.closest("svg"))];
      const out = Math.max(outer.left - inner.left, outer.top - inner.top, inner.right - outer.right, inner.bottom - outer.bottom);
      if (out > 0.5) fault("has a node outside its drawing");
    }
    for (const figure of all(slide, ".potts-figure")) {
      const size = figure.getScreenCTM().a / scale;
      if (size < 0.75) fault("shrinks its figure", ` to ${Math.round(100 * size)}%`);
    }
  }

  async function eachScene(widget, address) {
    const drawing = widget.querySelector(".drawing");
    const [live, recording] = [drawing.firstChild, await pottsLoad(address)];
    for (const scene of Object.values(recording.scenes)) {
      drawing.replaceChildren();
      pottsGraph.render({ el: drawing, model: { get: () => ({ ...scene, fixed: true }), on() {} } });
      inspect(scene.question);
    }
    drawing.replaceChildren(live);
  }

  inspect();
  for (const menu of all(slide, ".menu")) {
    menu.open = true;
    inspect("with its list open");
    menu.open = false;
    const [summary, first] = [menu.firstElementChild, menu.firstElementChild.textContent];
    for (const option of all(menu, "span")) inspect((summary.textContent = option.textContent));
    summary.textContent = first;
  }
  for (const form of all(slide, ".potts-explorer")) {
    const status = form.querySelector("[role=status]");
    const first = status.textContent;
    for (const [, caption] of Object.values(await pottsLoad(form.dataset.recording))) inspect((status.textContent = caption));
    status.textContent = first;
  }
  for (const form of all(slide, ".potts-exercise")) {
    const { replies, unknown, unreadable } = JSON.parse(form.dataset.table);
    const verdict = form.querySelector(".verdict");
    for (verdict.innerHTML of [...replies.map(([, reply]) => reply), unknown, unreadable, ""]) inspect(verdict.textContent);
  }
  for (const graph of all(slide, ".potts-scenes"))
    for (const address of new Set([graph.dataset.recording, ...all(graph, "input").map((input) => input.value)]))
      await eachScene(graph, address);
  for (const round of all(slide, ".round")) {
    await eachScene(round.parentElement, round.dataset.recording); // its replies always keep their room
    round.parentElement.querySelector(".next").click();
    await pottsLoaded();
  }

  const found = [...faults.values()];
  if (all(slide, "h2").some((title) => title.offsetHeight > 90)) found.push("has a title of two lines");
  if (slide.querySelector("[data-mjx-error], [data-mml-node=mtext][fill=red]")) found.push("has a formula that MathJax cannot read");
  const copy = slide.cloneNode(true);
  all(copy, "pre, code, .potts-widget").forEach((part) => part.remove());
  if (/\$|\*\*/.test(copy.textContent)) found.push("shows a $ or ** of its source");
  return found;
}
