// Keeps the room's window and reveal.js's speaker view in step. That view holds copies of the deck in two frames.
{
  const isCopy = parent !== window;
  const widgets = () => [...document.querySelectorAll(".potts-widget, a")];
  const controls = (widget) => [widget, ...widget.querySelectorAll("input, button, .node")];
  const deeds = []; // all that was done to this deck's controls, for a copy that is opened later
  let speaker; // the speaker view, as the room knows it
  let repeating = false;
  let queue = pottsDeck;

  // What is done to a control in either window is repeated in the other.
  function report(event) {
    const { type, target } = event;
    const control = target.closest(type === "click" ? `button, .node${isCopy ? ", a" : ""}` : "input");
    const widget = control?.closest(".potts-widget, a");
    if (!widget || repeating) return;
    if (control === widget) event.preventDefault(); // the room follows a link, and the copy follows the room
    const { value, checked } = control;
    const deed = { place: [widgets().indexOf(widget), controls(widget).indexOf(control)], type, value, checked };
    if (!isCopy) deeds.push(deed);
    (isCopy ? parent.opener : speaker?.length ? speaker[0] : null)?.postMessage({ pottsDeeds: [deed] }, "*");
  }
  function repeat({ place: [widget, control], type, value, checked }) {
    const target = controls(widgets()[widget])[control];
    if (!target) return;
    if (type === "input") Object.assign(target, { value, checked });
    repeating = true;
    target.dispatchEvent(new (type === "click" ? MouseEvent : Event)(type, { bubbles: true }));
    repeating = false;
  }
  addEventListener("input", report, true);
  addEventListener("click", report, true);

  // reveal.js's own plugin writes the view into a blank window, which a reload empties. Here it is a page.
  const tell = (type, parts) =>
    speaker?.postMessage(JSON.stringify({ namespace: "reveal-notes", type, state: Reveal.getState(), ...parts }), "*");
  const tellSlide = () => tell("state", { notes: Reveal.getCurrentSlide().querySelector(".notes").innerHTML });
  Reveal.on("ready", () => {
    if (isCopy) return;
    for (const event of ["slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed"]) Reveal.on(event, tellSlide);
    Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker view" }, () => {
      if (!speaker || speaker.closed) speaker = open("../_course/reveal/speaker.html", "_blank", "width=1100,height=700");
      speaker?.focus();
    });
  });

  let leaving = false;
  let inStep = !isCopy; // a new copy first waits for all that has been done
  addEventListener("message", async ({ data, source }) => {
    if (!source || !(isCopy ? source === parent.opener : source.parent?.opener === window)) return;
    if (data?.pottsRoom) {
      // The view loads its copies only once, so they must follow by themselves when the room changes deck.
      const [room, copy] = [data.pottsRoom, location].map((address) => new URL(address));
      if (room.pathname === copy.pathname || leaving) return;
      leaving = true; // or each heartbeat would start a slow load afresh
      copy.searchParams.set("last", room.searchParams.get("last") ?? "");
      return location.replace(Object.assign(copy, { pathname: room.pathname, hash: room.hash }));
    }
    if (!isCopy) speaker = source.parent;
    await pottsDeck;
    if (data?.pottsViewReady) {
      tell("connect", { url: location.href.split("#")[0] });
    } else if (data?.pottsCopyReady) {
      tellSlide();
      if (source === speaker[0]) source.postMessage({ pottsDeeds: deeds, all: true }, "*");
    } else if (data?.pottsDeeds && (inStep ||= data.all)) {
      deeds.push(...data.pottsDeeds.filter(({ place }) => place[1])); // but no link
      for (const deed of data.pottsDeeds) queue = queue.then(() => repeat(deed)).then(pottsLoaded);
    } else if (data?.includes?.('"call"')) {
      tell("return", { callId: JSON.parse(data).callId, result: {} }); // the clock waits to hear that no pace is set
    } else if (data?.includes?.('"heartbeat"')) {
      for (let k = 0; k < source.length; k++) source[k].postMessage({ pottsRoom: location.href }, "*");
    }
  });
  if (isCopy) pottsDeck.then(() => parent.opener?.postMessage({ pottsCopyReady: true }, "*"));
}
