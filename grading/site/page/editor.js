// CodeMirror. With a `key`, it saves as the student types.

import * as work from "./work.js";

export function editor(parent, source, key, options = {}) {
  const current = () => (key ? work.read(key) : null) ?? source;
  const made = CodeMirror(parent, {
    value: current(), mode: "python", indentUnit: 4, matchBrackets: true, readOnly: !key, ...options,
    extraKeys: {
      Tab: "indentMore", "Shift-Tab": "indentLess", "Ctrl-/": "toggleComment", "Cmd-/": "toggleComment",
      "Ctrl-S": () => {}, "Cmd-S": () => {}, Esc: (it) => it.getInputField().blur(), ...options.extraKeys,
    },
  });
  // A tablet's keyboard types curly quotes.
  made.on("beforeChange", (_, change) => {
    const straight = (line) => line.replace(/[“”„«»]/g, '"').replace(/[‘’‚]/g, "'");
    if (change.origin === "+input") change.update(null, null, change.text.map(straight));
  });
  if (key) {
    made.on("change", () => current() === made.getValue() || work.write(key, made.getValue()));
    made.on("focus", work.refresh);
    work.watch(made.getWrapperElement(), () => {
      if (current() === made.getValue()) return;
      const [cursor, { left, top }] = [made.getCursor(), made.getScrollInfo()];
      made.setValue(current());
      made.setCursor(cursor);
      made.scrollTo(left, top);
    });
  }
  return made;
}
