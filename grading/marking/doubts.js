// The list of open doubts, each with the button that settles it.
/* global ask, element, $ */

async function showDoubts() {
  const doubts = await ask("doubts").catch(() => null);
  if (!doubts) return;
  $("doubts").hidden = !doubts.length;
  $("doubts").replaceChildren(element("summary", {}, `Open doubts: ${doubts.length}`), ...doubts.map(doubtRow));
}

function doubtRow(doubt) {
  const who = element("b", {}, `${doubt.assignment}, ${doubt.students.join(", ")}: `);
  const row = element("p", {}, who, `${doubt.text} ${doubt.remedy} `.replaceAll("`", ""));
  const settle = () => ask("settle", {}, [doubt.id]).then(() => location.reload(), (error) => row.append(` ${error.message}`));
  if (doubt.as_it_is) row.append(element("button", { onclick: settle }, doubt.as_it_is));
  return row;
}

showDoubts();
$("doubts").addEventListener("toggle", showDoubts);
window.addEventListener("focus", showDoubts);
