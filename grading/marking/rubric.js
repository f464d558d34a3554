// The criteria of a rubric, each with its key. Ticks become a mark only all together.
/* global $, answer, element, give, question, showMark */
/* exported rubric */

const rubric = {
  draft: null, // whose it is, and its ticks

  isTouched() {
    return Boolean(answer) && this.draft?.answer === answer;
  },

  ticks() {
    return this.isTouched() ? this.draft.ticks : question.rubric.map(([name]) => Boolean(answer.met[name]));
  },

  total() {
    const sum = question.rubric.reduce((points, [, worth], place) => points + worth * this.ticks()[place], answer.tested);
    return String(Math.round(sum * 100) / 100);
  },

  toggle(number) {
    if (number >= question.rubric.length) return;
    this.draft = { answer, ticks: this.ticks().map((isMet, place) => isMet !== (place === number)) };
    $("work").focus();
    showMark();
  },

  give(moveOn) {
    this.draft = { answer, ticks: this.ticks() };
    give(this.total(), moveOn);
  },

  // What goes with this mark. One that was typed has no ticks.
  take(mark) {
    const met = this.isTouched() && mark === this.total() ? question.rubric.map(([name], place) => [name, this.ticks()[place]]) : null;
    this.draft = null;
    return met;
  },

  show() {
    const buttons = question.rubric.map(([name, points], place) => {
      const button = element("button", { onclick: () => this.toggle(place) }, element("kbd", {}, place < 10 ? (place + 1) % 10 : ""), ` ${name} (${points})`);
      return Object.assign(button, { ariaPressed: String(this.ticks()[place]) });
    });
    const done = element("button", { onclick: () => this.give(true) }, `Give ${this.total()} `, element("kbd", {}, "Enter"));
    $("rubric").replaceChildren(...buttons, ...(buttons.length ? [done] : []));
  },
};
