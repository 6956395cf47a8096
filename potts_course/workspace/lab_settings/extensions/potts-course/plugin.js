// Joins the parts to each notebook that is opened. Notebooks that are not the course's are left alone.
import { guardFolds, steerKeys } from "./keyboard.js";
import { sourceOf } from "./parts.js";
import { followLinks, returnToPlace } from "./place.js";
import { keepRecord } from "./record.js";
import { wakeWidgets } from "./stills.js";
import { drawVeil, veilContents } from "./veil.js";

const COURSE_IMPORT = /^from (potts_course|utils)\.(exercises|widgets) import /m;
const PROGRESS_PAGE = /(^|\/)my-progress\.md$/;

function activate(app) {
  const kept = new WeakSet(); // two views of one notebook share a context
  const refreshContents = veilContents(app);
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel, context) {
      context.ready.then(() => {
        if (!panel.content.widgets.some((cell) => COURSE_IMPORT.test(sourceOf(cell)))) return;
        if (!kept.has(context)) keepRecord(app, panel);
        kept.add(context);
        const veil = drawVeil(panel, refreshContents);
        wakeWidgets(app, panel);
        steerKeys(panel.content, veil);
        guardFolds(panel.content);
        followLinks(panel.content);
        returnToPlace(app, panel);
      });
    },
  });
  // The server rewrites this page at each save, and an open tab would not notice.
  app.shell.currentChanged?.connect((_, { newValue }) => {
    const context = newValue?.context;
    const isPage = context?.isReady && PROGRESS_PAGE.test(context.path);
    if (isPage && !context.model.dirty) context.revert();
  });
}

export default { id: "potts-course:plugin", autoStart: true, activate };
