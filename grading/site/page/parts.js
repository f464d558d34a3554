// Small parts of the page: elements, texts, output, notices and questions.

import * as work from "./work.js";

export const $ = (selector) => document.querySelector(selector);
export const texts = $("#texts").dataset;

// Each word in capitals is a blank.
export const say = (name, blanks) => texts[name].replace(/\b[A-Z]{4,}\b/g, (word) => blanks[word] ?? word);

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
    if (isOurs && name === "src" && /\.svg$/i.test(file)) typePicture(node);
    if (!(isOurs && isPage(file))) Object.assign(node, { target: "_blank", rel: "noreferrer" });
  }
  return content;
}

// A browser shows no SVG that comes without its MIME type.
async function typePicture(image) {
  const text = await fetch(image.getAttribute("src")).then((response) => response.text(), () => "");
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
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
  $("#made iframe").srcdoc = html;
  $("#made a").href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  $("#made button").onclick = () => $("#made").close();
  if (!$("#made").open) $("#made").showModal();
}

// Gives what is typed for input().
export function lineFor(output) {
  const line = output.appendChild(element("input", { ariaLabel: "input()", autocapitalize: "off", spellcheck: false }));
  line.focus();
  return new Promise((resolve) => { line.onkeydown = (event) => event.key === "Enter" && resolve(line.value); });
}

export function notify(text, ...more) {
  $("#notice").replaceChildren(element("span", {}, text), ...more, element("button", { ariaLabel: texts.close }, "✕"));
  Object.assign($("#notice"), { hidden: !text, onclick: () => notify("") });
}

export function notifyWithUndo(text) {
  notify(text, element("button", { onclick: work.undo }, texts.undo));
}

// Gives the number of the choice.
export function ask(question, choices) {
  const box = element("dialog", { className: "small" }, element("p", {}, question));
  document.body.appendChild(box).showModal();
  return new Promise((resolve) => {
    box.oncancel = (event) => event.preventDefault();
    box.onclose = () => (box.returnValue ? resolve(Number(box.returnValue), box.remove()) : box.showModal());
    box.append(...choices.map((text, number) => element("button", { className: number ? "" : "main", onclick: () => box.close(number) }, text)));
  });
}
