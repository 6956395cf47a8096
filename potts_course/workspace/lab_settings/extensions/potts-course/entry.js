// JupyterLab asks each extension for a webpack container. Two functions are container enough, so
// there is nothing to build. This file must run in any browser, since it reports on all the others.
{
  const here = document.currentScript.src;
  const style = Object.assign(document.createElement("link"), { rel: "stylesheet" });
  style.href = new URL("style.css", here);
  document.head.append(style);

  const told = new Set();
  const lines = Object.assign(document.createElement("div"), { className: "potts-faults" });

  /** Say on the page, once, that a part has failed and what the student has lost by it. */
  const complain = (loss, error) => {
    if (told.has(loss)) return;
    told.add(loss);
    console.error(error);
    const line = document.createElement("p");
    const close = Object.assign(document.createElement("button"), { className: "potts-button" });
    close.append("Close");
    close.addEventListener("click", () => line.remove());
    line.setAttribute("role", "alert");
    line.append(
      close,
      `A part of the course has failed here. ${loss} Try a newer browser, and run ` +
        `“doctor” in place of “start”. (${error})`,
    );
    lines.append(line);
    document.body.append(lines);
  };

  let shared; // JupyterLab's own packages, by name and then by version
  const borrow = async (name) => (await Object.values(shared[name])[0].get())();

  window._JUPYTERLAB = window._JUPYTERLAB || {};
  window._JUPYTERLAB["potts-course"] = {
    init(scope) {
      shared = scope;
    },
    async get(name) {
      const plugin = await import(new URL(name, here))
        .then((module) => module.makePlugin(borrow, complain))
        .catch((error) => complain("Nothing is hidden below a prediction: do not read ahead.", error));
      return () => ({ __esModule: true, default: plugin ? [plugin] : [] });
    },
  };
}
