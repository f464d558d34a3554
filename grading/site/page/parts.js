// What the editor and the notebooks share.

import * as work from "./work.js";

export const $ = (selector) => document.querySelector(selector);
export const texts = $("#texts").dataset;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The teacher's own HTML. Its links lead where they would from `path` in a checkout.
export function prose(html, path, isPage) {
  const { content } = element("template", { innerHTML: html });
  for (const node of content.querySelectorAll("a[href], img[src]")) {
    const name = node.localName === "a" ? "href" : "src";
    const target = new URL(node.getAttribute(name), `course://course/${path}`);
    const file = decodeURI(target.pathname.slice(1));
    const isOurs = target.protocol === "course:";
    if (isOurs) node.setAttribute(name, isPage(file) ? `#${file}` : `files${target.pathname}`);
    if (!(isOurs && isPage(file))) Object.assign(node, { target: "_blank", rel: "noreferrer" });
  }
  return content;
}

// With a `key`, it saves as the student types.
export function editor(parent, source, key, options = {}) {
  const made = CodeMirror(parent, {
    value: (key ? work.read(key) : null) ?? source,
    mode: "python", indentUnit: 4, matchBrackets: true, readOnly: !key, ...options,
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
    made.on("change", (_, change) => change.origin !== "setValue" && work.write(key, made.getValue()));
    made.on("focus", work.refresh);
    work.watch(key, (text) => {
      if (text === made.getValue()) return;
      const [cursor, { left, top }] = [made.getCursor(), made.getScrollInfo()];
      made.setValue(text);
      made.setCursor(cursor);
      made.scrollTo(left, top);
    });
  }
  return made;
}

export function show(output, kind, content) {
  if (kind === "text") {
    if (output.lastChild?.localName !== "pre") output.append(element("pre"));
    output.lastChild.append(content);
  } else if (kind === "html") {
    output.append(element("div", { innerHTML: content }));
  } else if (kind === "page") {
    output.append(element("button", { onclick: () => openPage(content) }, texts.open));
    openPage(content);
  } else {
    const data = kind === "svg" ? `svg+xml,${encodeURIComponent(content)}` : `png;base64,${content}`;
    output.append(element("img", { src: `data:image/${data}`, alt: "" }));
  }
}

function openPage(html) {
  $("dialog iframe").srcdoc = html;
  $("dialog a").href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  $("dialog button").onclick = () => $("dialog").close();
  if (!$("dialog").open) $("dialog").showModal();
}

export function notify(text) {
  Object.assign($("#notice"), { textContent: text, hidden: !text, onclick: () => notify("") });
}
