"use strict";
const form = document.querySelector("form");
const spaced = (text) => text.toLowerCase().replaceAll("_", " ");
const toggles = [...document.querySelectorAll("article")].map((article) => ({
  article,
  text: spaced([...article.querySelectorAll("h2, .about")].map((it) => it.textContent).join(" ")),
  rules: [...article.querySelectorAll("li[data-backend]")].map((rule) => rule.dataset),
}));

function applyFilters() {
  const chosen = Object.fromEntries(new FormData(form));
  const words = spaced(chosen.search).split(/\s+/);
  const keys = ["vendor", "driver", "backend"].filter((key) => chosen[key]);
  // One rule must meet all of the filters. A `*` marks a rule that singles out no one.
  const meets = (rule) =>
    keys.every((key) => {
      const names = rule[key].split(" ");
      return names.includes(chosen[key]) && (chosen.general || !names.includes("*"));
    });
  let shown = 0;
  for (const { article, text, rules } of toggles) {
    article.hidden = !(
      ["kind", "applier"].every((key) => !chosen[key] || article.dataset[key] === chosen[key]) &&
      words.every((word) => text.includes(word)) &&
      (keys.length === 0 || rules.some(meets))
    );
    shown += !article.hidden;
  }
  form.querySelector("output").value = `${shown} of ${toggles.length} toggles`;
  document.querySelector("main > p").hidden = shown > 0;
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields change only after the reset event.
form.addEventListener("reset", () => setTimeout(applyFilters));
// A link to a toggle must lead to it, whatever the filters hide.
addEventListener("hashchange", () => {
  const target = document.querySelector("article:target");
  if (target?.hidden) {
    form.reset();
    applyFilters();
    target.scrollIntoView();
  }
});
applyFilters();
