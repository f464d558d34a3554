// Added to nbgrader's page for one submission, so that it stores what was typed or says why not.
/* global $, Grade, GradeUI, getCookie */

const problems = new Map(); // by grade or comment

function report(model, problem) {
  if (problem) problems.set(model, `NOT SAVED: ${model.get("name")}. ${problem}`);
  else problems.delete(model);
  $("#failure").text([...problems.values()].join(" ")).prop("hidden", !problems.size);
}

// A field for numbers drops a comma, so that 7,5 becomes 75.
$(".score, .extra-credit").attr({ type: "text", inputmode: "decimal", autocomplete: "off" });

$(".nbgrader_cell .rendered_html pre:contains('![')").before(
  '<p class="alert alert-warning">This answer has a picture, which only <code>celltower mark</code> shows.</p>',
);

GradeUI.prototype.save = function () {
  const texts = [this.$score, this.$extra_credit].map((field) => field.val().trim().replace(",", "."));
  const [manual_score, extra_credit] = texts.map((text) => (text ? Number(text) : null));
  const most = this.model.get("max_score");
  if (texts.every((text) => /^\d*(\.\d+)?$/.test(text)) && manual_score <= most) this.model.save({ manual_score, extra_credit });
  else report(this.model, `Give a number from 0 to ${most}, like 0,5. A bonus goes into extra credit.`);
};

// This request outlasts the page, and its reply does not overwrite what is typed meanwhile.
Grade.prototype.save = Comment.prototype.save = async function (values) {
  this.set(values);
  this.set("needs_manual_grade", (this.get("manual_score") ?? this.get("auto_score")) === null);
  this.trigger("change").trigger("request");
  report(this, "");
  const request = { method: "PUT", keepalive: true, headers: { "X-CSRFToken": getCookie("_xsrf") }, body: JSON.stringify(this) };
  const response = await fetch(this.url(), request).catch(() => null);
  if (response?.ok) this.trigger("sync");
  else report(this, "Start `celltower formgrader` again, and enter it anew.");
};

addEventListener("beforeunload", (event) => {
  document.activeElement.blur(); // which saves it
  if (problems.size) event.preventDefault();
});
